import { getOrInsert } from "../../../support/groups.js";
import { isInstalled, isLibFile, ts } from "../../typescript.js";
import { isPlainObject, nativeKindOfType } from "../kinds.js";
import { declarationsOf, heritageOf, isInPackage, keyName, symbolAt, valueParameters } from "../symbols.js";
import {
  INDEX_KEY,
  isBlank,
  isLiteralLeaf,
  type Leaf,
  type LeafSource,
  leafAt,
  NO_BINDINGS,
  passesThrough,
  type Route,
  through,
  unfollowedAt,
  unwrapType,
  type WrittenType,
} from "./leaf.js";
import { overriddenBy } from "./overridden.js";
import { isReplaced, lookupIn, routesOf } from "./property-routes.js";

const MAX_COMBINATIONS = 256;

const memberIndexes = new WeakMap<ts.Node, Map<string | undefined, ts.Declaration>>();

/** The members of an interface, a class or an object literal by name. Its index signature is under `INDEX_KEY`. */
export function membersOf(declaration: ts.Node): ReadonlyMap<string | undefined, ts.Declaration> {
  return getOrInsert(memberIndexes, declaration, () => {
    const members: readonly ts.NamedDeclaration[] = ts.isObjectLiteralExpression(declaration)
      ? declaration.properties
      : ((declaration as ts.InterfaceDeclaration).members?.toReversed() ?? []);
    return new Map(
      members.map((member) => [ts.isIndexSignatureDeclaration(member) ? INDEX_KEY : keyName(member), member]),
    );
  });
}

/** An intersection, distributed over the unions in it as the checker does. */
export function intersected({ node, bindings }: Pick<Leaf, "node" | "bindings">, parts: WrittenType[]): WrittenType {
  if (parts.length <= 1) return parts[0] ?? [];
  if (parts.reduce((count, part) => count * part.length, 1) > MAX_COMBINATIONS)
    return [unfollowedAt(node, () => parts.flat())];
  let combinations: Leaf[][] = [[]];
  for (const part of parts) combinations = combinations.flatMap((before) => part.map((leaf) => [...before, leaf]));
  return combinations.map((leaves) => leafAt(node, bindings, { parts: leaves }));
}

/** The items that pass the test, or all of them if none does. */
function preferring<T>(items: T[], test: (item: T) => boolean): T[] {
  const passed = items.length > 1 ? items.filter(test) : items;
  return passed.length > 0 ? passed : items;
}

/** The type arguments in a chain of calls, such as `Email` in `text().$type<Email>().notNull()`. */
function typeArgumentsIn(node: ts.Node): ts.TypeNode[] {
  if (ts.isPropertyAccessExpression(node)) return typeArgumentsIn(node.expression);
  return ts.isCallExpression(node) ? [...(node.typeArguments ?? []), ...typeArgumentsIn(node.expression)] : [];
}

/** Follows a written type to how its properties, elements and keys are written. */
export class WrittenMembers {
  private readonly declarations = new Map<ts.Node, ts.Node[]>();
  private readonly builders = new Map<ts.Node, boolean>();

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly written: LeafSource,
  ) {}

  /** A property of any of `owners`, whose type is `type`. If the syntax has no such property, the checker's declarations are used. */
  property(node: ts.Node, owners: WrittenType, key: string, type: ts.Type | undefined): WrittenType {
    return owners.length === 0
      ? this.fromChecker(type ? routesOf(this.checker, type, key) : [])
      : owners.flatMap((owner) => {
          const own = type && !type.isUnion() ? type : this.written.concreteType(owner);
          const routes = own ? routesOf(this.checker, own, key) : [];
          const found = this.along(owner, key, routes);
          const { branches } = owner;
          if (!found.every(isBlank))
            return branches
              ? found.map((leaf) => ({ ...leaf, branches: [...branches, ...(leaf.branches ?? [])] }))
              : found;
          const known = this.fromChecker(routes);
          return known.length > 0 ? known : [unfollowedAt(node, owner.unfollowed)];
        });
  }

  /** The property that the checker found by `routes`. */
  along(owner: Leaf | undefined, key: string, routes: readonly Route[]): WrittenType {
    const unwrapped = routes.find(
      (route) =>
        route.mappings.some(isInPackage) &&
        route.mappings.every((mapping) => isInstalled(mapping.getSourceFile().fileName)) &&
        route.declarations.some((declaration) => this.isBuilder(declaration)),
    );
    if (unwrapped?.declarations[0]) return this.built(unwrapped.declarations[0]);
    return owner ? this.member(owner, routes[0]?.key ?? key, routes) : [];
  }

  private fromChecker(routes: readonly Route[]): WrittenType {
    const [first, ...others] = new Set(routes.flatMap((route) => (isReplaced(route) ? [] : route.declarations)));
    if (!first) return [];
    const isMapped = routes.some(({ mappings }) => mappings.length > 0);
    const found = isMapped && this.isBuilder(first) ? this.built(first) : this.declaredBy(first, NO_BINDINGS);
    // A mapped type may have changed the value, so it is not taken to be exactly the declared one.
    return through(others, isMapped ? [...found, ...through([first], [unfollowedAt(first)])] : found);
  }

  /** `routes` tell which member of an intersection, or which base, a property really comes from. */
  member(leaf: Leaf, key: string, routes: readonly Route[] = []): WrittenType {
    const { written } = this;
    const { node, bindings } = leaf;
    if (leaf.parts) return intersected(leaf, this.suppliedBy(leaf.parts, key, routes));
    if (ts.isArrayTypeNode(node)) return written.of(node.elementType, bindings);
    if (ts.isTupleTypeNode(node) || leaf.firstParameter !== undefined) {
      const elements = this.elementsOf(leaf);
      return key === INDEX_KEY ? elements.flat() : (elements[Number(key)] ?? []);
    }
    if (ts.isMappedTypeNode(node)) return this.mapped(leaf, node, key, routes);
    if (ts.isInterfaceDeclaration(node) && (node.name.text === "Array" || node.name.text === "ReadonlyArray"))
      return written.argumentsOf(leaf)[0] ?? [];
    const found = this.ownMember(leaf, key);
    if (found) return this.declaredBy(found, bindings);
    return written.withinLimits(() => this.suppliedBy(this.basesOf(leaf), key, routes)[0] ?? []);
  }

  /** How the keys of a record are written, also behind `Partial`, an intersection or a base. */
  indexKeysOf(leaf: Leaf): WrittenType {
    const { written } = this;
    const { node, bindings } = leaf;
    const ofFirst = (leaves: WrittenType): WrittenType =>
      written.withinLimits(() => leaves.map((one) => this.indexKeysOf(one)).find(({ length }) => length > 0) ?? []);
    if (ts.isMappedTypeNode(node)) {
      return written.keysOf(leaf).flatMap((key) => {
        const isKeyOf = ts.isTypeOperatorNode(key.node) && key.node.operator === ts.SyntaxKind.KeyOfKeyword;
        return isKeyOf ? ofFirst(written.of((key.node as ts.TypeOperatorNode).type, key.bindings)) : [key];
      });
    }
    const signature = this.ownMember(leaf, INDEX_KEY) as ts.IndexSignatureDeclaration | undefined;
    if (signature) return written.annotation(signature.parameters[0], bindings);
    return ofFirst(leaf.parts ?? this.basesOf(leaf));
  }

  /** The elements of a tuple or of a list of parameters. A spread tuple is flattened, and a rest counts as one. */
  private elementsOf({ node, bindings, firstParameter }: Leaf): WrittenType[] {
    const { written } = this;
    const elements: readonly ts.Node[] = ts.isTupleTypeNode(node)
      ? node.elements
      : valueParameters(node as ts.SignatureDeclaration).slice(firstParameter);
    return elements.flatMap((element): readonly WrittenType[] => {
      const isNamed = ts.isNamedTupleMember(element) || ts.isParameter(element);
      if (isNamed ? !element.dotDotDotToken : !ts.isRestTypeNode(element))
        return [isNamed ? this.declaredBy(element, bindings) : written.of(element as ts.TypeNode, bindings)];
      const { type } = element as ts.RestTypeNode;
      const [spread] = type ? written.of(type, bindings) : [];
      if (!spread) return [[]];
      return ts.isTupleTypeNode(spread.node) || spread.firstParameter !== undefined
        ? written.withinLimits(() => this.elementsOf(spread))
        : [this.member(spread, INDEX_KEY)];
    });
  }

  /** The value of a member, which passes through that member and through those that it overrides. */
  declaredBy(member: ts.Declaration, bindings: Leaf["bindings"]): WrittenType {
    const { written } = this;
    const hasType = ts.isIndexSignatureDeclaration(member) || ts.isNamedTupleMember(member);
    const found = hasType ? written.of(member.type, bindings) : written.values.declared(member, bindings);
    const { inherited, hidden } = overriddenBy(this.checker, member);
    const leaves = through([member, ...inherited], found.length > 0 ? found : [unfollowedAt(member)]);
    if (hidden.length === 0) return leaves;
    const unfollowed = (): WrittenType => through(hidden, [unfollowedAt(member)]);
    return leaves.map((leaf) => ({ ...leaf, unfollowed }));
  }

  private ownMember(leaf: Leaf, key: string): ts.Declaration | undefined {
    for (const declaration of this.mergedDeclarations(leaf)) {
      const found = membersOf(declaration).get(key);
      if (found) return found;
    }
    return undefined;
  }

  /** What an interface or a class extends, or what an object literal spreads. The one that wins comes first. */
  private basesOf(leaf: Leaf): WrittenType {
    const { node, bindings } = leaf;
    if (ts.isObjectLiteralExpression(node)) {
      const spreads = node.properties.filter(ts.isSpreadAssignment).toReversed();
      return spreads.flatMap(({ expression }) => this.written.values.of(expression, bindings));
    }
    return this.mergedDeclarations(leaf)
      .flatMap(heritageOf)
      .flatMap((clause) => this.written.of(clause, bindings));
  }

  private mergedDeclarations({ node }: Leaf): ts.Node[] {
    const name = ts.isInterfaceDeclaration(node) || ts.isClassLike(node) ? node.name : undefined;
    return name ? getOrInsert(this.declarations, node, () => declarationsOf(symbolAt(this.checker, name))) : [node];
  }

  /** The member as each owner has it. Syntax alone would find `id` in both halves of `Omit<A, "id"> & B`. */
  private suppliedBy(owners: WrittenType, key: string, routes: readonly Route[]): WrittenType[] {
    let offers = owners
      .map((owner) => ({ owner, found: this.member(owner, key, routes) }))
      .filter(({ found }) => found.length > 0);
    offers = preferring(offers, ({ found }) => !found.every(isBlank));
    if (routes.length === 0 || offers.length < 2) return offers.map(({ found }) => found);
    const onRoute = new Set<ts.Node>(routes.flatMap(({ declarations, mappings }) => [...declarations, ...mappings]));
    const isOffRoute = ({ names: [first] }: Leaf): boolean =>
      first !== undefined && keyName(first) === key && !onRoute.has(first);
    const mayHaveKey = (type: ts.Type | undefined): boolean =>
      !type || type.getProperty(key) !== undefined || type.getStringIndexType() !== undefined;
    offers = preferring(offers, ({ owner }) => !ts.isMappedTypeNode(owner.node) || onRoute.has(owner.node));
    if (routes.every(({ declarations }) => declarations.length > 0))
      offers = preferring(offers, ({ found }) => !found.some(isOffRoute));
    return preferring(offers, ({ owner }) => mayHaveKey(this.written.concreteType(owner))).map(({ found }) => found);
  }

  private mapped(leaf: Leaf, node: ts.MappedTypeNode, key: string, routes: readonly Route[]): WrittenType {
    const { checker, written } = this;
    const parameter = checker.getSymbolAtLocation(node.typeParameter.name);
    if (!parameter || !node.type) return [];
    const keyLeaf = leafAt(node.typeParameter, leaf.bindings, { key, routes, isFallback: true });
    const bindings = new Map(leaf.bindings).set(parameter, () => [keyLeaf]);
    const lookup = lookupIn(node);
    const source = lookup === unwrapType(node.type) ? undefined : this.sourceOf(leaf, key, routes);
    if (!source) return written.of(node.type, bindings);
    if (this.isBuilder(source)) {
      // The user's own mapping may put literals in the value's place, such as the direction to sort by.
      const literals = isInPackage(node) ? [] : written.of(node.type, bindings).filter(isLiteralLeaf);
      return [...literals.filter((literal) => !passesThrough(literal, source)), ...this.built(source)];
    }

    // `T[K]["value"]` unwraps a column, and `Json<T[K]>` may turn a Date into text. Each is still the same value.
    const found = written.of(node.type, bindings);
    const declared = checker.getNonNullableType(checker.getTypeAtLocation(source));
    if (nativeKindOfType(declared)) return found.every(isLiteralLeaf) ? found : through([source], found);
    const isReplacement = (one: Leaf): boolean =>
      isLiteralLeaf(one) && ts.findAncestor(one.node, (outer) => outer === node) !== undefined;
    if (!isPlainObject(checker, declared)) return found;
    return found.flatMap((one) => (isReplacement(one) ? one : through([source], [one])));
  }

  /** The declaration that a mapped type's property is made from, found by its key alone. */
  private sourceOf(leaf: Leaf, key: string, routes: readonly Route[]): ts.Declaration | undefined {
    const known = routes[0]?.declarations[0];
    if (known && this.isBuilder(known)) return known;
    const { node, bindings, parts } = leaf;
    const own = ts.isMappedTypeNode(node) || parts ? undefined : this.ownMember(leaf, key);
    if (own) return own;
    const lookup = ts.isMappedTypeNode(node) ? lookupIn(node) : undefined;
    const owners = lookup ? this.written.of(lookup.objectType, bindings) : (parts ?? this.basesOf(leaf));
    return this.written.withinLimits(() => owners.flatMap((owner) => this.sourceOf(owner, key, routes) ?? []))[0];
  }

  /** Whether it is like `email: text().notNull()`: an object with methods that stands for a value of another type. */
  private isBuilder(declaration: ts.Declaration): boolean {
    if (!ts.isPropertyAssignment(declaration) && !ts.isShorthandPropertyAssignment(declaration)) return false;
    return getOrInsert(this.builders, declaration, () =>
      this.hasOwnMethods(this.checker.getTypeAtLocation(declaration)),
    );
  }

  private hasOwnMethods(type: ts.Type): boolean {
    const isMethod = (node: ts.Node): boolean =>
      (ts.isMethodSignature(node) || ts.isMethodDeclaration(node)) && !isLibFile(node.getSourceFile().fileName);
    return (
      isPlainObject(this.checker, type) && type.getProperties().some(({ declarations }) => declarations?.some(isMethod))
    );
  }

  /** A library's types for building a value are not followed. What the user wrote in them is its type arguments. */
  private built(builder: ts.Declaration): WrittenType {
    const { initializer = builder } = builder as ts.PropertyAssignment;
    const given = typeArgumentsIn(initializer).flatMap((argument) => this.written.of(argument));
    return through([builder], [...given, unfollowedAt(builder, given.length > 0 ? () => given : undefined)]);
  }
}

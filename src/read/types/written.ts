// The checker says what a type is, but forgets how it was written: aliases of primitives with their comments and tags,
// and the order of a union. This follows the syntax alongside it to recover those, and never decides a type itself.

import { memoized } from "../../support/memoize.js";
import { internals, ts } from "../typescript.js";
import { Conditionals } from "./conditional.js";
import {
  type Bindings,
  INDEX_KEY,
  innerTypeOf,
  type Leaf,
  lazy,
  leafAt,
  NO_BINDINGS,
  type WrittenType,
} from "./leaf.js";
import { aliasBody, declarationsOf, heritageOf, keyName, referencedName, symbolAt } from "./symbols.js";

const MAX_SYNTAX_STEPS = 5000;
const MAX_SYNTAX_DEPTH = 60;
const MAX_COMBINATIONS = 256;

function isRestElement(node: ts.Node): node is ts.RestTypeNode | ts.NamedTupleMember {
  return ts.isRestTypeNode(node) || (ts.isNamedTupleMember(node) && node.dotDotDotToken !== undefined);
}

const memberIndexes = new WeakMap<ts.Node, Map<string | undefined, ts.Node>>();

/** The first member of that name, or with `ANY_KEY` the first index signature. */
function memberNamed(declaration: ts.Node, key: string): ts.Node | undefined {
  const index = memoized(memberIndexes, declaration, () => {
    const members = (declaration as ts.InterfaceDeclaration).members?.toReversed() ?? [];
    return new Map(
      members.map((member) => [ts.isIndexSignatureDeclaration(member) ? INDEX_KEY : keyName(member), member]),
    );
  });
  return index.get(key);
}

export class WrittenTypes {
  private steps = 0;
  private depth = 0;

  private readonly conditionals: Conditionals;
  private readonly known = new Map<ts.TypeNode, WrittenType>();
  private readonly declarations = new Map<ts.Node, ts.Node[]>();

  constructor(private readonly checker: ts.TypeChecker) {
    this.conditionals = new Conditionals(checker, this);
  }

  /** The annotation of a parameter or property. */
  annotation(declaration: ts.Node | undefined, bindings: Bindings = NO_BINDINGS): WrittenType {
    const node = declaration && internals.getEffectiveTypeAnnotationNode(declaration);
    if (node) return this.of(node, bindings);
    const getter = declaration && ts.isGetAccessor(declaration) ? declaration.type : undefined;
    return getter ? this.of(getter, bindings) : [];
  }

  of(node: ts.TypeNode, bindings: Bindings = NO_BINDINGS): WrittenType {
    // Most types are a keyword such as `string`, with nothing to follow.
    if (ts.isToken(node)) return [leafAt(node, bindings, { equivalentNodes: [node] })];
    if (this.depth > 0) return this.follow(node, bindings);
    this.steps = 0;
    if (bindings.size > 0) return this.follow(node, bindings);
    return memoized(this.known, node, () => this.follow(node, bindings));
  }

  private follow(node: ts.TypeNode, bindings: Bindings): WrittenType {
    const leaves = this.withinLimits(() => this.unfold(node, bindings));
    if (leaves.length === 0) return [leafAt(node, bindings, { equivalentNodes: [node], isFallback: true })];
    const isEquivalent = (leaf: Leaf): boolean => leaves.length === 1 || leaf.isFallback === true;
    return leaves.map((leaf) =>
      isEquivalent(leaf) ? { ...leaf, equivalentNodes: [...leaf.equivalentNodes, node] } : leaf,
    );
  }

  /** The type arguments of a reference to a generic interface, such as `Map<K, V>`. */
  argumentsOf({ node, bindings }: Leaf): WrittenType[] {
    return this.parametersOf(node).map(([symbol]) => (symbol && bindings.get(symbol)?.()) ?? []);
  }

  /** The type arguments of a leaf, its elements, or the members of its intersection. */
  componentsOf(leaf: Leaf): WrittenType[] {
    if (leaf.parts) return leaf.parts.map((part) => [part]);
    if (ts.isArrayTypeNode(leaf.node) || ts.isTupleTypeNode(leaf.node)) return [this.member(leaf, INDEX_KEY)];
    return [...leaf.bindings.values()].map((argument) => argument());
  }

  /** How a property, or with `ANY_KEY` an element or a record's value, is written. */
  member(leaf: Leaf, key: string): WrittenType {
    const { node, bindings } = leaf;
    if (leaf.parts) {
      const found = leaf.parts.map((part) => this.member(part, key)).filter((written) => written.length > 0);
      return found.length > 1 ? this.combine(node, bindings, found) : (found[0] ?? []);
    }
    if (ts.isArrayTypeNode(node)) return this.of(node.elementType, bindings);
    if (ts.isTupleTypeNode(node)) {
      const elements = this.elementsOf(leaf);
      return key === INDEX_KEY ? elements.flat() : (elements[Number(key)] ?? []);
    }
    if (ts.isMappedTypeNode(node)) {
      const parameter = this.checker.getSymbolAtLocation(node.typeParameter.name);
      if (!parameter || !node.type) return [];
      const withKey = new Map(bindings).set(parameter, () => [
        leafAt(node.typeParameter, bindings, { key, isFallback: true }),
      ]);
      return this.of(node.type, withKey);
    }
    if (ts.isInterfaceDeclaration(node) && (node.name.text === "Array" || node.name.text === "ReadonlyArray"))
      return this.argumentsOf(leaf)[0] ?? [];
    const declarations = this.mergedDeclarations(leaf);
    for (const declaration of declarations) {
      const found = memberNamed(declaration, key);
      if (found)
        return ts.isIndexSignatureDeclaration(found) ? this.of(found.type, bindings) : this.annotation(found, bindings);
    }
    for (const base of declarations.flatMap(heritageOf).flatMap((clause) => this.of(clause, bindings))) {
      const inherited = this.withinLimits(() => this.member(base, key));
      if (inherited.length > 0) return inherited;
    }
    return [];
  }

  /** How the keys of a record are written. */
  keysOf(leaf: Leaf): WrittenType {
    const { node, bindings } = leaf;
    if (ts.isMappedTypeNode(node)) {
      const { constraint } = node.typeParameter;
      return constraint && !node.nameType ? this.of(constraint, bindings) : [];
    }
    const members = this.mergedDeclarations(leaf).flatMap((part) => (part as ts.InterfaceDeclaration).members ?? []);
    return this.annotation(members.find(ts.isIndexSignatureDeclaration)?.parameters[0], bindings);
  }

  /** The elements of a tuple. A spread tuple is flattened, and a rest element counts as one. */
  elementsOf({ node, bindings }: Leaf): WrittenType[] {
    if (!ts.isTupleTypeNode(node)) return [];
    return node.elements.flatMap((element): readonly WrittenType[] => {
      if (!isRestElement(element)) return [this.of(ts.isNamedTupleMember(element) ? element.type : element, bindings)];
      const [spread] = this.of(element.type, bindings);
      if (!spread) return [[]];
      return ts.isTupleTypeNode(spread.node)
        ? this.withinLimits(() => this.elementsOf(spread))
        : [this.member(spread, INDEX_KEY)];
    });
  }

  /** Runs one step within the depth and step limits, so that circular declarations cannot hang the reader. */
  private withinLimits<T>(follow: () => readonly T[]): readonly T[] {
    if (++this.steps >= MAX_SYNTAX_STEPS || this.depth >= MAX_SYNTAX_DEPTH) return [];
    this.depth++;
    const result = follow();
    this.depth--;
    return result;
  }

  private mergedDeclarations({ node }: Leaf): ts.Node[] {
    const name = ts.isInterfaceDeclaration(node) || ts.isClassLike(node) ? node.name : undefined;
    return name ? memoized(this.declarations, node, () => declarationsOf(symbolAt(this.checker, name))) : [node];
  }

  private parametersOf(declaration: ts.Node): [ts.Symbol | undefined, ts.TypeParameterDeclaration][] {
    const parameters = (declaration as ts.InterfaceDeclaration).typeParameters ?? [];
    return parameters.map((parameter) => [this.checker.getSymbolAtLocation(parameter.name), parameter]);
  }

  private unfold(node: ts.TypeNode, bindings: Bindings): WrittenType {
    const inner = innerTypeOf(node);
    if (inner) return this.of(inner, bindings);
    if (ts.isUnionTypeNode(node)) return node.types.flatMap((member) => this.of(member, bindings));
    if (ts.isIntersectionTypeNode(node)) {
      const parts = node.types.filter((part) => !ts.isTypeLiteralNode(part) || part.members.length > 0);
      const written = parts.map((part) => this.of(part, bindings));
      return this.combine(node, bindings, written);
    }
    if (ts.isConditionalTypeNode(node)) return this.conditionals.follow(node, bindings);
    if (ts.isIndexedAccessTypeNode(node)) return this.indexed(node, bindings);
    const name = ts.isTypeQueryNode(node) ? undefined : referencedName(node);
    return name ? this.reference(node as ts.NodeWithTypeArguments, name, bindings) : [leafAt(node, bindings)];
  }

  private reference(node: ts.NodeWithTypeArguments, name: ts.Node, bindings: Bindings): WrittenType {
    const symbol = symbolAt(this.checker, name);
    if (symbol && symbol.flags & ts.SymbolFlags.TypeParameter) return bindings.get(symbol)?.() ?? [];
    const declaration = declarationsOf(symbol).find(
      (found) =>
        aliasBody(found) || ts.isInterfaceDeclaration(found) || ts.isClassLike(found) || ts.isEnumDeclaration(found),
    );
    if (!declaration) return [leafAt(node, bindings)];
    const inside = new Map<ts.Symbol, () => WrittenType>();
    for (const [index, [parameter, { default: fallback }]] of this.parametersOf(declaration).entries()) {
      const argument = node.typeArguments?.[index];
      const given = argument ?? fallback;
      if (!parameter || !given) continue;
      const written = lazy(() => this.of(given, argument ? bindings : inside));
      inside.set(parameter, written);
    }
    const body = aliasBody(declaration);
    if (!body) return [leafAt(declaration, inside, { names: [declaration] })];
    return this.of(body, inside).map((leaf) => ({ ...leaf, names: [declaration, ...leaf.names] }));
  }

  /** An intersection, distributed over the unions in it as the checker does. */
  private combine(node: ts.Node, bindings: Bindings, parts: WrittenType[]): WrittenType {
    if (parts.length <= 1) return parts[0] ?? [];
    if (parts.reduce((count, part) => count * part.length, 1) > MAX_COMBINATIONS) return [];
    let combinations: Leaf[][] = [[]];
    for (const part of parts) combinations = combinations.flatMap((before) => part.map((leaf) => [...before, leaf]));
    return combinations.map((leaves) => leafAt(node, bindings, { parts: leaves }));
  }

  private indexed(node: ts.IndexedAccessTypeNode, bindings: Bindings): WrittenType {
    const keys = this.of(node.indexType, bindings).map(({ node: index, key }) => {
      if (index.kind === ts.SyntaxKind.NumberKeyword || index.kind === ts.SyntaxKind.StringKeyword) return INDEX_KEY;
      return ts.isLiteralTypeNode(index) && ts.isLiteralExpression(index.literal) ? index.literal.text : key;
    });
    const found = this.of(node.objectType, bindings).flatMap((leaf) =>
      keys.map((key) => (key === undefined ? [] : this.member(leaf, key))),
    );
    const isComplete = found.every((written) => written.length > 0);
    return isComplete ? found.flat() : [...found.flat(), leafAt(node, bindings, { isFallback: true })];
  }
}

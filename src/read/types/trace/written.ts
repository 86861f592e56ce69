// The checker says what a type is, but forgets how it was written: aliases of primitives with their comments and tags,
// and the order of a union. This walk follows the syntax alongside it and records every declaration that a value's type
// passes through. Where it cannot go on, it records what it left behind.

import { getOrInsert } from "../../../support/groups.js";
import { internals, isLibFile, ts } from "../../typescript.js";
import { aliasBody, declarationsOf, isNamedType, keyName, referencedName, symbolAt } from "../symbols.js";
import { Conditionals } from "./conditional.js";
import { Inference } from "./infer.js";
import {
  argumentAt,
  type Bindings,
  INDEX_KEY,
  innerTypeOf,
  isListLeaf,
  type Leaf,
  type LeafSource,
  lazy,
  leafAt,
  NO_BINDINGS,
  type Route,
  through,
  unfollowedAt,
  type WrittenType,
} from "./leaf.js";
import { intersected, WrittenMembers } from "./written-members.js";
import { WrittenValues } from "./written-values.js";

const MAX_SYNTAX_STEPS = 5000;
const MAX_SYNTAX_DEPTH = 100;

export class WrittenTypes implements LeafSource {
  private steps = 0;
  private depth = 0;

  readonly members: WrittenMembers;
  readonly values: WrittenValues;
  private readonly inference: Inference;
  private readonly conditionals: Conditionals;
  private readonly known = new Map<ts.TypeNode, WrittenType>();
  private readonly generic = new Map<ts.Node, boolean>();

  constructor(private readonly checker: ts.TypeChecker) {
    this.inference = new Inference(checker, this);
    this.members = new WrittenMembers(checker, this);
    this.values = new WrittenValues(checker, this, this.inference);
    this.conditionals = new Conditionals(checker, this, this.inference);
  }

  /** The annotation of a parameter or property. */
  annotation(declaration: ts.Node | undefined, bindings: Bindings = NO_BINDINGS): WrittenType {
    const node = declaration && internals.getEffectiveTypeAnnotationNode(declaration);
    if (node) return this.of(node, bindings);
    const getter = declaration && ts.isGetAccessor(declaration) ? declaration.type : undefined;
    return getter ? this.of(getter, bindings) : [];
  }

  of(node: ts.TypeNode, bindings: Bindings = NO_BINDINGS): WrittenType {
    // Most types are a keyword such as `string` or a literal, with nothing to follow.
    if (ts.isToken(node) || ts.isLiteralTypeNode(node)) return [leafAt(node, NO_BINDINGS, { equivalentNodes: [node] })];
    if (this.depth > 0 || bindings.size > 0) return this.follow(node, bindings);
    return getOrInsert(this.known, node, () => this.follow(node, bindings));
  }

  /** How a property, or with `INDEX_KEY` an element or a record's value, is written. */
  member(leaf: Leaf, key: string, routes?: readonly Route[]): WrittenType {
    return this.members.member(leaf, key, routes);
  }

  property(node: ts.Node, owners: WrittenType, key: string, type: ts.Type | undefined): WrittenType {
    return this.members.property(node, owners, key, type);
  }

  /** The type arguments of a reference to a generic interface, such as `Map<K, V>`. */
  argumentsOf({ node, bindings }: Leaf): WrittenType[] {
    return this.typeParametersOf(node).map(([symbol]) => (symbol && bindings.get(symbol)?.()) ?? []);
  }

  /** The type arguments of a leaf, its elements, or the members of its intersection. */
  componentsOf(leaf: Leaf): WrittenType[] {
    if (leaf.parts) return leaf.parts.map((part) => [part]);
    if (ts.isArrayTypeNode(leaf.node) || ts.isTupleTypeNode(leaf.node) || leaf.firstParameter !== undefined)
      return [this.member(leaf, INDEX_KEY)];
    return [...leaf.bindings.values()].map((argument) => argument());
  }

  /** How the keys of a mapped type are written. */
  keysOf({ node, bindings }: Leaf): WrittenType {
    const constraint = ts.isMappedTypeNode(node) && !node.nameType ? node.typeParameter.constraint : undefined;
    return constraint ? this.of(constraint, bindings) : [];
  }

  awaited(written: WrittenType): WrittenType {
    return written.flatMap((leaf) => {
      const value = this.withinLimits(() => this.awaited(this.inference.typeArgument(leaf, "Promise", 0)));
      return value.length > 0 ? value : [leaf];
    });
  }

  concreteType(leaf: Leaf): ts.Type | undefined {
    const node = leaf.isFallback ? undefined : leaf.equivalentNodes.find((equivalent) => !this.isGeneric(equivalent));
    return node && this.checker.getTypeFromTypeNode(node);
  }

  isGeneric(node: ts.Node): boolean {
    if (ts.isInferTypeNode(node) || ts.isThisTypeNode(node)) return true;
    if (ts.isToken(node)) return false;
    return getOrInsert(this.generic, node, () => {
      const symbol = ts.isTypeReferenceNode(node) ? symbolAt(this.checker, node.typeName) : undefined;
      if (symbol && symbol.flags & ts.SymbolFlags.TypeParameter) return true;
      return node.forEachChild((child) => this.isGeneric(child)) === true;
    });
  }

  withinLimits<T>(follow: () => readonly T[]): readonly T[] {
    if (this.depth === 0) this.steps = 0;
    this.steps++;
    if (this.isAtLimit) return [];
    this.depth++;
    const result = follow();
    this.depth--;
    return result;
  }

  private get isAtLimit(): boolean {
    return this.steps >= MAX_SYNTAX_STEPS || this.depth >= MAX_SYNTAX_DEPTH;
  }

  private follow(node: ts.TypeNode, bindings: Bindings): WrittenType {
    let leaves = this.withinLimits(() => this.unfold(node, bindings));
    if (leaves.length === 0) {
      // `LostLimits` later walks what a limit cut off. A generic type may expand for ever, so its arguments are listed too.
      const given = this.isAtLimit && this.isGeneric(node) ? [...bindings.values()] : [];
      const unfollowed = this.isAtLimit
        ? () => [...this.of(node), ...given.flatMap((argument) => argument())]
        : undefined;
      return [leafAt(node, bindings, { equivalentNodes: [node], isFallback: true, unfollowed })];
    }
    // The step limit was reached: merge the unread members into one placeholder.
    const isCutOff = (leaf: Leaf): boolean => leaf.isFallback === true && leaf.names.length === 0;
    const cutOff = this.isAtLimit ? leaves.filter(isCutOff) : [];
    const last = cutOff.at(-1);
    if (last && cutOff.length > 1) {
      const unfollowed = lazy(() => cutOff.flatMap((leaf) => leaf.unfollowed?.() ?? []));
      leaves = [...leaves.filter((leaf) => !isCutOff(leaf)), { ...last, unfollowed }];
    }
    const isEquivalent = (leaf: Leaf): boolean => leaves.length === 1 || leaf.isFallback === true;
    return leaves.map((leaf) =>
      isEquivalent(leaf) ? { ...leaf, equivalentNodes: [...leaf.equivalentNodes, node] } : leaf,
    );
  }

  private typeParametersOf(declaration: ts.Node): [ts.Symbol | undefined, ts.TypeParameterDeclaration][] {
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
      return intersected({ node, bindings }, written);
    }
    if (ts.isConditionalTypeNode(node)) return this.conditionals.follow(node, bindings);
    if (ts.isIndexedAccessTypeNode(node)) return this.indexed(node, bindings);
    if (ts.isMappedTypeNode(node)) return this.mapped(node, bindings);
    if (ts.isTypeQueryNode(node)) return this.typeQuery(node, bindings);
    if (ts.isTemplateLiteralTypeNode(node)) {
      const unfollowed = (): WrittenType => node.templateSpans.flatMap(({ type }) => this.of(type, bindings));
      return [leafAt(node, bindings, { unfollowed })];
    }
    const name = referencedName(node);
    return name ? this.reference(node as ts.NodeWithTypeArguments, name, bindings) : [leafAt(node, bindings)];
  }

  private reference(node: ts.NodeWithTypeArguments, name: ts.Node, bindings: Bindings): WrittenType {
    const symbol = symbolAt(this.checker, name);
    if (symbol && symbol.flags & ts.SymbolFlags.TypeParameter) return bindings.get(symbol)?.() ?? [];
    const declaration = declarationsOf(symbol).find(isNamedType);
    if (!declaration) return [leafAt(node, bindings)];
    const inside = new Map<ts.Symbol, () => WrittenType>();
    for (const [index, [parameter, { default: fallback }]] of this.typeParametersOf(declaration).entries()) {
      const argument = node.typeArguments?.[index];
      const given = argument ?? fallback;
      if (!parameter || !given) continue;
      const outer = argument ? bindings : new Map(inside);
      const named =
        outer.size > 0 && ts.isTypeReferenceNode(given) ? symbolAt(this.checker, given.typeName) : undefined;
      // Inside a function or a class, `typeof` may lead to a type parameter too.
      const isInCode = (around: ts.Node): boolean => ts.isFunctionLike(around) || ts.isClassLike(around);
      const used = outer.size > 0 && (this.isGeneric(given) || ts.findAncestor(given, isInCode)) ? outer : NO_BINDINGS;
      // A parameter that is only passed on stays the same argument, which lets a recursive type be seen to repeat.
      inside.set(parameter, (named && outer.get(named)) ?? argumentAt(given, used, () => this.of(given, used)));
    }
    const body = aliasBody(declaration);
    if (!body) return [leafAt(declaration, inside, { names: [declaration] })];
    const [first] = inside.values();
    const builtIn = first && isLibFile(declaration.getSourceFile().fileName) ? keyName(declaration) : undefined;
    if (first && builtIn === "Awaited") return this.awaited(first());
    if (first && builtIn === "NoInfer") return first();
    // The compiler itself works out `Uppercase<T>` and its kin.
    if (body.kind === ts.SyntaxKind.IntrinsicKeyword) return [leafAt(node, bindings, { unfollowed: first })];
    return this.of(body, inside).map((leaf) => ({ ...leaf, names: [declaration, ...leaf.names] }));
  }

  /** `{ [K in keyof T]: ... }` leaves a primitive as it is, and a list is still that list. */
  private mapped(node: ts.MappedTypeNode, bindings: Bindings): WrittenType {
    const leaf = leafAt(node, bindings);
    const { constraint } = node.typeParameter;
    const operand = constraint && ts.isTypeOperatorNode(constraint) && !node.nameType ? constraint.type : undefined;
    const symbol = operand && ts.isTypeReferenceNode(operand) ? symbolAt(this.checker, operand.typeName) : undefined;
    const subjects = (symbol && bindings.get(symbol)?.()) ?? [];
    const isPrimitive = ({ node, parts }: Leaf): boolean =>
      parts?.some(isPrimitive) ??
      (ts.isToken(node) || ts.isLiteralTypeNode(node) || ts.isTemplateLiteralTypeNode(node));
    const primitives = subjects.filter(isPrimitive);
    const [only, ...others] = subjects.filter((subject) => !isPrimitive(subject));
    if (!only) return primitives.length > 0 ? primitives : [leaf];
    if (others.length === 0 && (isListLeaf(only) || keyName(only.node as ts.NamedDeclaration) === "Date"))
      leaf.names = only.names;
    if (only.isFallback && only.unfollowed) leaf.unfollowed = only.unfollowed;
    return [leaf, ...primitives];
  }

  private typeQuery(node: ts.TypeQueryNode, bindings: Bindings): WrittenType {
    const found = this.values.of(node.exprName, bindings);
    const variable = symbolAt(this.checker, node.exprName)?.valueDeclaration;
    const own = variable && (ts.isVariableDeclaration(variable) || ts.isParameter(variable)) ? [variable] : [];
    if (found.length > 1 || (found[0] && !found[0].isFallback)) return through(own, found);
    // The value's type is written nowhere, so this node is the nearest thing to it.
    return through(own, [leafAt(node, bindings, { names: found[0]?.names ?? [], unfollowed: found[0]?.unfollowed })]);
  }

  private indexed(node: ts.IndexedAccessTypeNode, bindings: Bindings): WrittenType {
    const owners = this.of(node.objectType, bindings);
    const type = this.isGeneric(node.objectType) ? undefined : this.checker.getTypeFromTypeNode(node.objectType);
    return this.of(node.indexType, bindings).flatMap(({ node: index, key, routes }) => {
      if (ts.isLiteralTypeNode(index) && ts.isLiteralExpression(index.literal))
        return this.property(node, owners, index.literal.text, type);
      const isAny = index.kind === ts.SyntaxKind.NumberKeyword || index.kind === ts.SyntaxKind.StringKeyword;
      const known = isAny ? INDEX_KEY : key;
      if (known === undefined) return [unfollowedAt(node, () => owners)];
      return owners.flatMap((owner) => {
        const found = this.member(owner, known, routes);
        return found.length > 0 ? found : [unfollowedAt(node, owner.unfollowed)];
      });
    });
  }
}

import { getOrInsert } from "../../../support/groups.js";
import { ts } from "../../typescript.js";

/** The type arguments in force, by type parameter. */
export type Bindings = ReadonlyMap<ts.Symbol, () => WrittenType>;

/** How a type came by a property. For `Partial<Pick<Album, "title">>`: `Album.title`, through two mapped types. */
export interface Route {
  /** Empty where the checker loses track of them, as it does when keys are remapped. */
  declarations: ts.Declaration[];
  /** The key before any renaming. */
  key: string;
  /** Outermost first. */
  mappings: ts.MappedTypeNode[];
}

/** One alternative of a type as written. Given `type Id = string | number`, `Id | null` has three leaves. */
export interface Leaf {
  /** The type node left once aliases are followed, or the declaration of an interface, class or enum. */
  node: ts.Node;
  bindings: Bindings;
  /**
   * The declarations that it passes through, outermost first: named types, and also properties (`T["id"]`), variables
   * (`typeof x`) and parameters. Its limits and its description are taken from these.
   */
  names: ts.Declaration[];
  /** Type nodes that denote exactly this alternative. If it could not be followed, nodes that include it. */
  equivalentNodes: ts.TypeNode[];
  /** The members of an intersection. */
  parts?: Leaf[];
  /** The key that a mapped type's parameter stands for. */
  key?: string;
  /** With `key`: how the mapped type came by that property, according to the checker. */
  routes?: readonly Route[];
  /** It stands for the parameters of the function at `node` from this one on, as a tuple. */
  firstParameter?: number;
  /** What it is made from in a way that the walk cannot follow. A limit in there is reported if it does not arrive. */
  unfollowed?: (() => WrittenType) | undefined;
  /** It is the type of an expression, such as a parameter's initializer. */
  isOfValue?: true;
  /** The syntax could not be followed further, so this leaf may cover several alternatives. */
  isFallback?: true;
  /** The branches that it came from, of conditional types whose condition could not be evaluated. */
  branches?: ts.TypeNode[];
}

/** A type as written in the source: the list of its alternatives. */
export type WrittenType = readonly Leaf[];

/** The walk over values, as the other parts of the walk call it. */
export interface ValueSource {
  /** The type of an expression. Empty if it is written nowhere, as for `1 + 1`. */
  of(value: ts.Node, bindings?: Bindings): WrittenType;
  /** A declaration's annotation, or else the type of its initializer. */
  declared(declaration: ts.Node | undefined, bindings?: Bindings): WrittenType;
  /** What a function returns. */
  resultOf(leaf: Leaf): WrittenType;
}

/** `WrittenTypes`, as the parts of the walk call back into it. */
export interface LeafSource {
  values: ValueSource;
  of(node: ts.TypeNode, bindings?: Bindings): WrittenType;
  annotation(declaration: ts.Node | undefined, bindings?: Bindings): WrittenType;
  member(leaf: Leaf, key: string, routes?: readonly Route[]): WrittenType;
  property(node: ts.Node, owners: WrittenType, key: string, type: ts.Type | undefined): WrittenType;
  argumentsOf(leaf: Leaf): WrittenType[];
  keysOf(leaf: Leaf): WrittenType;
  awaited(written: WrittenType): WrittenType;
  /** The checker's type for a leaf. Undefined if it depends on a type parameter. */
  concreteType(leaf: Leaf): ts.Type | undefined;
  /** Whether the syntax names a type parameter. */
  isGeneric(node: ts.Node): boolean;
  /** Runs one step within the depth and step limits, so that circular declarations cannot hang the reader. */
  withinLimits<T>(follow: () => readonly T[]): readonly T[];
}

export const NO_BINDINGS: Bindings = new Map();
/** The key that stands for any element of an array or value of a record. */
export const INDEX_KEY = "\0";

export function leafAt(node: ts.Node, bindings: Bindings, details?: Partial<Leaf>): Leaf {
  return { node, bindings, names: [], equivalentNodes: [], ...details };
}

/** The leaf for a place where the walk stops, with what it leaves behind. */
export function unfollowedAt(node: ts.Node, unfollowed?: () => WrittenType): Leaf {
  return leafAt(node, NO_BINDINGS, { isFallback: true, unfollowed });
}

/** Whether the leaf tells nothing about its value. */
export function isBlank({ isFallback, names, unfollowed }: Leaf): boolean {
  return isFallback === true && names.length === 0 && !unfollowed;
}

export function isLiteralLeaf({ node }: Leaf): boolean {
  return ts.isLiteralTypeNode(node) || node.kind === ts.SyntaxKind.BooleanKeyword;
}

export function isListLeaf({ node }: Leaf): boolean {
  const isNamed = ts.isInterfaceDeclaration(node) && /^(?:Readonly)?Array$/.test(node.name.text);
  return isNamed || ts.isArrayTypeNode(node) || ts.isTupleTypeNode(node);
}

/** Records that a type was reached through these declarations. */
export function through(declarations: readonly ts.Declaration[], written: WrittenType): WrittenType {
  if (declarations.length === 0) return written;
  return written.map((leaf) => ({
    ...leaf,
    names: [...declarations, ...leaf.names.filter((name) => !declarations.includes(name))],
  }));
}

export function passesThrough({ names, parts }: Leaf, declaration: ts.Declaration): boolean {
  return names.includes(declaration) || parts?.some((part) => passesThrough(part, declaration)) === true;
}

/** Takes out the declarations whose comments the caller applies itself. */
export function without(declarations: readonly ts.Node[], written: WrittenType): WrittenType {
  if (declarations.length === 0) return written;
  return written.map((leaf) => {
    const rest = { ...leaf, names: leaf.names.filter((name) => !declarations.includes(name)) };
    if (leaf.parts) rest.parts = [...without(declarations, leaf.parts)];
    return rest;
  });
}

export function lazy(compute: () => WrittenType): () => WrittenType {
  let value: WrittenType | undefined;
  return () => {
    if (value) return value;
    // A type that needs itself gets nothing the second time.
    value = [];
    value = compute();
    return value;
  };
}

const numbers = new WeakMap<object, number>();
const origins = new WeakMap<() => WrittenType, Pick<Leaf, "node" | "bindings">>();
let lastNumber = 0;

/** Records that a type argument is `node`, under these bindings. */
export function argumentAt(node: ts.Node, bindings: Bindings, compute: () => WrittenType): () => WrittenType {
  const argument = lazy(compute);
  origins.set(argument, { node, bindings });
  return argument;
}

/** The same for two leaves that are the same syntax, with the same arguments. */
export function originOf({ node, bindings }: Pick<Leaf, "node" | "bindings">): string {
  const numberOf = (key: object): number => getOrInsert(numbers, key, () => ++lastNumber);
  const given = [...bindings.values()].map((argument) => {
    const origin = origins.get(argument);
    return origin ? originOf(origin) : numberOf(argument);
  });
  return `${numberOf(node)}(${given})`;
}

/** The type inside parentheses, `readonly` and the like. */
export function innerTypeOf(node: ts.Node): ts.TypeNode | undefined {
  if (ts.isTypeOperatorNode(node)) return node.operator === ts.SyntaxKind.ReadonlyKeyword ? node.type : undefined;
  const wraps =
    ts.isParenthesizedTypeNode(node) ||
    ts.isJSDocTypeExpression(node) ||
    ts.isJSDocOptionalType(node) ||
    ts.isJSDocNullableType(node) ||
    ts.isOptionalTypeNode(node);
  return wraps ? node.type : undefined;
}

export function unwrapType(node: ts.TypeNode): ts.TypeNode {
  const inner = innerTypeOf(node);
  return inner ? unwrapType(inner) : node;
}

/** Where a type argument is written, whatever its own type parameters stand for. */
export function syntaxOf(argument: () => WrittenType): object {
  return origins.get(argument)?.node ?? argument;
}

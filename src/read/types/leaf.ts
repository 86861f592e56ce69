import { ts } from "../typescript.js";

/** The type arguments in force, by type parameter. */
export type Bindings = ReadonlyMap<ts.Symbol, () => WrittenType>;

/** One alternative of a type as written. Given `type Id = string | number`, `Id | null` has three leaves. */
export interface Leaf {
  /** The type node left once aliases are followed, or the declaration of an interface, class or enum. */
  node: ts.Node;
  bindings: Bindings;
  /** The named types that it was reached through, outermost first. */
  names: ts.Declaration[];
  /** Type nodes that denote exactly this alternative. If it could not be followed, nodes that include it. */
  equivalentNodes: ts.TypeNode[];
  /** The members of an intersection. */
  parts?: Leaf[];
  /** The key that a mapped type's parameter stands for. */
  key?: string;
  /** The syntax could not be followed further, so this leaf may cover several alternatives. */
  isFallback?: true;
  /** The branches that it came from, of conditional types whose condition could not be evaluated. */
  branches?: ts.TypeNode[];
}

/** A type as written in the source: the list of its alternatives. */
export type WrittenType = readonly Leaf[];

export const NO_BINDINGS: Bindings = new Map();
/** The key that stands for any element of an array or value of a record. */
export const INDEX_KEY = "\0";

export function leafAt(node: ts.Node, bindings: Bindings, details?: Partial<Leaf>): Leaf {
  return { node, bindings, names: [], equivalentNodes: [], ...details };
}

export function lazy(compute: () => WrittenType): () => WrittenType {
  let value: WrittenType | undefined;
  return () => {
    value ??= compute();
    return value;
  };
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

import { ts } from "../typescript.js";

/** The type arguments in force, by type parameter. */
export type Bindings = ReadonlyMap<ts.Symbol, () => Written>;

/** One alternative of a type as written, with every alias and union on the way to it unfolded. */
export interface Leaf {
  /** The syntax that it ends in, or the declaration of an interface, class or enum. */
  node: ts.Node;
  bindings: Bindings;
  /** The named types that it was reached through, outermost first. */
  names: ts.Declaration[];
  /** Nodes on the way that stand for this leaf alone, or for a stand-in, at least for it. */
  spellings: ts.TypeNode[];
  /** The members of an intersection. */
  parts?: Leaf[];
  /** The key that a mapped type's parameter stands for. */
  key?: string;
  /** Stands for whatever could not be followed. */
  standIn?: true;
  /** The branches of undecided conditional types that it lies in. */
  branches?: ts.TypeNode[];
}

export type Written = readonly Leaf[];

export const NO_BINDINGS: Bindings = new Map();
/** The key that stands for any element of an array or value of a record. */
export const ANY_KEY = "\0";

export function lazy(compute: () => Written): () => Written {
  let value: Written | undefined;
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

export function unwrapped(node: ts.TypeNode): ts.TypeNode {
  const inner = innerTypeOf(node);
  return inner ? unwrapped(inner) : node;
}

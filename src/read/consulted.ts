// In a library every type may lead to every file, yet reading a tool looks inside only a few. Reading is
// synchronous, so this notes which. For any other marked file, the cache then looks only at its signatures.
import { hash } from "node:crypto";
import { internals, isJavaScript, ts } from "./typescript.js";

let consulted: Set<string> | undefined;

/** Call this before using a file's comments, its positions or the body of a function with a written return type. */
export function consult(file: ts.SourceFile): void {
  consulted?.add(file.fileName);
}

/** Adds to `files` each file that `action` consults. */
export function recordingInto<Result>(files: Set<string>, action: () => Result): Result {
  consulted = files;
  try {
    return action();
  } finally {
    consulted = undefined;
  }
}

/** A digest of a file without its tools' comments and the bodies that no type is inferred from. */
export function signaturesDigest(file: ts.SourceFile, tools: readonly ts.Node[]): string {
  // In JavaScript the comments are the signatures.
  const cuts = (isJavaScript(file.fileName) ? [] : tools).flatMap((node) => {
    const code = ts.isFunctionLike(node) ? node : (node as ts.VariableDeclaration).initializer;
    const isTyped = code && ts.isFunctionLike(code) && internals.getEffectiveReturnTypeNode(code);
    const body = isTyped && (code as ts.FunctionLikeDeclaration).body;
    const host = ts.isVariableDeclaration(node) ? node.parent.parent : node;
    const comments = ts.getLeadingCommentRanges(file.text, host.pos) ?? [];
    return [...comments.filter(({ pos }) => file.text.startsWith("/**", pos)), ...(body ? [body] : [])];
  });
  let [text, from] = ["", 0];
  for (const { pos, end } of cuts.sort((a, b) => a.pos - b.pos)) {
    text += `${file.text.slice(from, pos)}\0`;
    from = Math.max(from, end);
  }
  return hash("sha1", text + file.text.slice(from), "base64");
}

import { ts } from "../typescript.js";

/** The names under which the global scope is itself a value. */
export const GLOBAL_OBJECTS: ReadonlySet<string> = new Set(["globalThis", "global", "window", "self"]);

/**
 * The globals that a bare use of the global object is about: `typeof globalThis extends { onmessage: any }` asks for
 * those beside it. Undefined if the object is passed on, so that any of them may be meant.
 */
export function globalsAskedOf(identifier: ts.Identifier): string[] | undefined {
  const { parent } = identifier;
  const isQuestion = (node: ts.Node): boolean =>
    ts.isConditionalTypeNode(node) ||
    ts.isIndexedAccessTypeNode(node) ||
    (node === parent && ts.isElementAccessExpression(node));
  const question = ts.findAncestor(identifier, isQuestion);
  if (question) return question.getText().match(/[\w$]+(?=\??:|["'])/g) ?? [];
  const declared = ts.findAncestor(identifier, ts.isVariableDeclaration)?.name;
  const namesAnother = declared !== undefined && ts.isIdentifier(declared) && GLOBAL_OBJECTS.has(declared.text);
  return namesAnother || ts.isAssertionExpression(parent) || ts.isTypeOfExpression(parent) ? [] : undefined;
}

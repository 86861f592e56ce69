import { ts } from "../typescript.js";

/** The names under which the global scope is itself a value. */
export const GLOBAL_OBJECTS: ReadonlySet<string> = new Set(["globalThis", "global", "window", "self"]);

function isGlobalObject(node: ts.Node | undefined): boolean {
  return node !== undefined && ts.isIdentifier(node) && GLOBAL_OBJECTS.has(node.text);
}

/** Whether no declaration can get its type from this use, as in `if (self)`, `self.globalThis = self` or `patch(self);`. */
function isDeadEnd(use: ts.Node): boolean {
  const { parent } = use;
  if (ts.isBinaryExpression(parent)) {
    const operator = parent.operatorToken.kind;
    const isComparison =
      operator >= ts.SyntaxKind.LessThanToken && operator <= ts.SyntaxKind.ExclamationEqualsEqualsToken;
    if (isComparison || operator === ts.SyntaxKind.InKeyword || operator === ts.SyntaxKind.InstanceOfKeyword)
      return true;
    const isAssignment = operator >= ts.SyntaxKind.FirstAssignment && operator <= ts.SyntaxKind.LastAssignment;
    // Any other variable or property may take the type of what is assigned to it.
    if (isAssignment && !isGlobalObject((parent.left as ts.PropertyAccessExpression).expression ?? parent.left))
      return false;
  }
  if (ts.isVariableDeclaration(parent)) return parent.type !== undefined;
  if (ts.isAssertionExpression(parent) || ts.isTypeOfExpression(parent) || ts.isPrefixUnaryExpression(parent))
    return true;
  return (
    ts.isExpressionStatement(parent) ||
    ts.isIfStatement(parent) ||
    (ts.isExpression(parent) && !ts.isFunctionLike(parent) && isDeadEnd(parent))
  );
}

/**
 * For `typeof globalThis extends { onmessage: any }`, returns `["onmessage"]`. Undefined if the global object is passed
 * on, as in `const all = globalThis`, so that any global may be meant.
 */
export function globalsAskedOf(identifier: ts.Identifier): string[] | undefined {
  const { parent } = identifier;
  const isQuestion = (node: ts.Node): boolean =>
    ts.isConditionalTypeNode(node) ||
    ts.isIndexedAccessTypeNode(node) ||
    (node === parent && ts.isElementAccessExpression(node));
  const question = ts.findAncestor(identifier, isQuestion);
  if (question) return question.getText().match(/[\w$]+(?=\??:|["'])/g) ?? [];
  const isAlias = isGlobalObject(ts.findAncestor(identifier, ts.isVariableDeclaration)?.name);
  return isAlias || isDeadEnd(identifier) ? [] : undefined;
}

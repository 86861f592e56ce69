// Statements at the top of a file that declare nothing, and yet change types.

import { getOrInsert, groupBy } from "../../support/groups.js";
import { mentions } from "../project/scan.js";
import { isJavaScript, ts } from "../typescript.js";

interface TopLevel {
  /** Conditions, loops and bare calls. */
  steps: ts.Statement[];
  /** `name.key = value`, by name. */
  assignments: Map<string | undefined, ts.Statement[]>;
}

const { SyntaxKind } = ts;
const topLevels = new WeakMap<ts.SourceFile, TopLevel>();

/** A statement that runs code and declares nothing, such as an `if`, a loop or a call. */
export function isStep({ kind }: ts.Node): boolean {
  return kind === SyntaxKind.Block || (kind > SyntaxKind.VariableStatement && kind <= SyntaxKind.LastStatement);
}

function assignedOwner(statement: ts.Statement): string | undefined {
  const change = ts.isExpressionStatement(statement) ? statement.expression : undefined;
  // In JavaScript, `Object.defineProperty(name, ...)` adds a property too.
  const defines = change && ts.isCallExpression(change) && change.expression.getText() === "Object.defineProperty";
  let owner = defines ? change.arguments[0] : change && ts.isBinaryExpression(change) ? change.left : undefined;
  while (owner && (ts.isPropertyAccessExpression(owner) || ts.isElementAccessExpression(owner)))
    owner = owner.expression;
  return owner && ts.isIdentifier(owner) ? owner.text : undefined;
}

function topLevelOf(file: ts.SourceFile): TopLevel {
  return getOrInsert(topLevels, file, () => {
    const steps = file.statements.filter(isStep);
    return { steps, assignments: groupBy(steps, assignedOwner) };
  });
}

/** The statements that give properties to a function or, in JavaScript, to anything. */
export function assignmentsTo(declaration: ts.Node, name: string): ts.Statement[] {
  const file = declaration.getSourceFile();
  const value = (declaration as ts.VariableDeclaration).initializer ?? declaration;
  return ts.isFunctionLike(value) || isJavaScript(file.fileName) ? (topLevelOf(file).assignments.get(name) ?? []) : [];
}

/** `assert(ok)` narrows whatever `ok` was worked out from. */
function mayAssert(call: ts.Expression): boolean {
  const isCondition = (node: ts.Node): boolean =>
    ts.isIdentifier(node) ||
    ts.isBinaryExpression(node) ||
    ts.isPrefixUnaryExpression(node) ||
    ts.isParenthesizedExpression(node);
  return ts.isCallExpression(call) && call.arguments.some(isCondition);
}

/** The earlier statements that may narrow a value where it is used, as `if (!region) process.exit(1)` does. */
export function guardsBefore(value: ts.Identifier, file: ts.SourceFile): ts.Statement[] {
  const { steps } = topLevelOf(file);
  // No narrowing reaches into a function declaration or a class.
  if (steps.length === 0 || ts.findAncestor(value, (node) => ts.isFunctionDeclaration(node) || ts.isClassLike(node)))
    return [];
  const mayGuard = (step: ts.Statement): boolean =>
    !ts.isExpressionStatement(step) || mayAssert(step.expression) || mentions(step.getText(), value.text);
  return steps.filter((step) => step.end <= value.pos && mayGuard(step));
}

import type { Location } from "../../model/tool.js";
import { fitsFormat } from "../../schema/formats.js";
import { getOwn, isObject, type Json, type JsonObject, setOwn } from "../../support/json.js";
import { editableLocationOf } from "../location.js";
import { ts } from "../typescript.js";
import { isPlatformSymbol, literalValue } from "./kinds.js";
import { keyName, memberValue, symbolAt } from "./symbols.js";

const { SyntaxKind } = ts;

const ARITHMETIC: ReadonlyMap<ts.SyntaxKind, (a: number, b: number) => number> = new Map([
  [SyntaxKind.PlusToken, (a: number, b: number) => a + b],
  [SyntaxKind.MinusToken, (a, b) => a - b],
  [SyntaxKind.AsteriskToken, (a, b) => a * b],
  [SyntaxKind.SlashToken, (a, b) => a / b],
  [SyntaxKind.PercentToken, (a, b) => a % b],
  [SyntaxKind.AsteriskAsteriskToken, (a, b) => a ** b],
  [SyntaxKind.LessThanLessThanToken, (a, b) => a << b],
  [SyntaxKind.BarToken, (a, b) => a | b],
]);

const BUILT_IN_NUMBERS: Readonly<Record<string, number>> = {
  "Number.MAX_SAFE_INTEGER": Number.MAX_SAFE_INTEGER,
  "Number.MIN_SAFE_INTEGER": Number.MIN_SAFE_INTEGER,
};

function isWrapper(node: ts.Node): node is ts.AsExpression {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node)
  );
}

function isFreeze(node: ts.Node): node is ts.CallExpression {
  return ts.isCallExpression(node) && node.expression.getText() === "Object.freeze";
}

/** Whether the source says that the array or object is never changed. */
function isFrozen(declaration: ts.VariableDeclaration | ts.PropertyDeclaration): boolean {
  if (declaration.type && /^readonly/i.test(declaration.type.getText())) return true;
  let node: ts.Node | undefined = declaration.initializer;
  for (; node && isWrapper(node); node = node.expression)
    if (node.type && ts.isConstTypeReference(node.type)) return true;
  return node !== undefined && isFreeze(node);
}

/** Works out an initializer's value, in its JSON form, without running it. Undefined means that it is not constant. */
export function constantOf(checker: ts.TypeChecker, start: ts.Expression): Json | undefined {
  const evaluate = (node: ts.Node | undefined, around: ts.Node[]): Json | undefined => {
    if (!node || around.includes(node)) return undefined;
    const inner = (child: ts.Node | undefined): Json | undefined => evaluate(child, [...around, node]);
    if (isWrapper(node)) return inner(node.expression);
    if (isFreeze(node)) return inner(node.arguments[0]);
    if (ts.isStringLiteralLike(node)) return node.text;
    if (ts.isNumericLiteral(node)) return finite(Number(node.text));
    if (ts.isBigIntLiteral(node)) return BigInt(node.text.slice(0, -1)).toString();
    if (node.kind === SyntaxKind.NullKeyword) return null;
    if (node.kind === SyntaxKind.TrueKeyword || node.kind === SyntaxKind.FalseKeyword)
      return node.kind === SyntaxKind.TrueKeyword;
    if (ts.isPrefixUnaryExpression(node)) return evaluateUnary(node, inner(node.operand));
    if (ts.isBinaryExpression(node)) {
      const isBigInt = (checker.getTypeAtLocation(node).flags & ts.TypeFlags.BigIntLike) !== 0;
      return isBigInt ? undefined : evaluateBinary(node.operatorToken.kind, inner(node.left), inner(node.right));
    }
    if (ts.isTemplateExpression(node)) {
      const parts = node.templateSpans.flatMap((span) => [inner(span.expression), span.literal.text]);
      return parts.every((part) => part !== undefined && typeof part !== "object")
        ? node.head.text + parts.join("")
        : undefined;
    }
    if (ts.isArrayLiteralExpression(node)) return evaluateArray(node, inner);
    if (ts.isObjectLiteralExpression(node)) return evaluateObject(node, inner);
    if (ts.isNewExpression(node)) {
      const symbol = symbolAt(checker, node.expression);
      return symbol && isPlatformSymbol(symbol)
        ? evaluateNew(symbol.name, (node.arguments ?? []).map(inner))
        : undefined;
    }
    return ts.isIdentifier(node) || ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)
      ? evaluateName(checker, node, inner)
      : undefined;
  };
  return evaluate(start, []);
}

type Evaluate = (node: ts.Node | undefined) => Json | undefined;

function finite(value: number): number | undefined {
  // Adding zero turns -0, which JSON cannot show, into 0.
  return Number.isFinite(value) ? value + 0 : undefined;
}

function evaluateUnary(node: ts.PrefixUnaryExpression, operand: Json | undefined): Json | undefined {
  if (node.operator === SyntaxKind.MinusToken && ts.isBigIntLiteral(node.operand)) return `-${operand}`;
  if (node.operator === SyntaxKind.ExclamationToken && typeof operand === "boolean") return !operand;
  if (typeof operand !== "number") return undefined;
  if (node.operator === SyntaxKind.MinusToken) return finite(-operand);
  return node.operator === SyntaxKind.PlusToken ? operand : undefined;
}

function evaluateBinary(operator: ts.SyntaxKind, left: Json | undefined, right: Json | undefined): Json | undefined {
  if (typeof left === "number" && typeof right === "number")
    return finite(ARITHMETIC.get(operator)?.(left, right) ?? Number.NaN);
  const joins =
    operator === SyntaxKind.PlusToken && [left, right].every((side) => /^(string|number)$/.test(typeof side));
  return joins ? `${left}${right}` : undefined;
}

function evaluateArray(node: ts.ArrayLiteralExpression, evaluate: Evaluate): Json | undefined {
  const items: Json[] = [];
  for (const element of node.elements) {
    const isSpread = ts.isSpreadElement(element);
    const value = evaluate(isSpread ? element.expression : element);
    if (value === undefined || (isSpread && !Array.isArray(value))) return undefined;
    items.push(...(isSpread && Array.isArray(value) ? value : [value]));
  }
  return items;
}

function evaluateObject(node: ts.ObjectLiteralExpression, evaluate: Evaluate): Json | undefined {
  const result: JsonObject = {};
  for (const member of node.properties) {
    if (ts.isSpreadAssignment(member)) {
      const spread = evaluate(member.expression);
      if (!isObject(spread)) return undefined;
      for (const [key, value] of Object.entries(spread)) setOwn(result, key, value);
      continue;
    }
    const key = ts.isComputedPropertyName(member.name) ? evaluate(member.name.expression) : keyName(member);
    const value = evaluate(memberValue(member));
    if (key === undefined || typeof key === "object" || value === undefined) return undefined;
    setOwn(result, String(key), value);
  }
  return result;
}

function evaluateNew(name: string, values: (Json | undefined)[]): Json | undefined {
  const [first] = values;
  if (values.length > 1 || (values.length === 1 && first === undefined)) return undefined;
  if (name === "URL") return typeof first === "string" && URL.canParse(first) ? new URL(first).href : undefined;
  if (name === "Date") {
    // Only timestamps and ISO dates are accepted: other text would be parsed in the machine's time zone.
    const isExact =
      typeof first === "number" ||
      (typeof first === "string" && ["date", "date-time"].some((format) => fitsFormat(first, format)));
    return isExact ? (new Date(first).toJSON() ?? undefined) : undefined;
  }
  const items = first ?? [];
  if (!Array.isArray(items)) return undefined;
  if (name === "Set") return [...new Set(items)];
  const isEntry = (item: Json): item is [string, Json] =>
    Array.isArray(item) && typeof item[0] === "string" && item.length === 2;
  return name === "Map" && items.every(isEntry) ? Object.fromEntries(items) : undefined;
}

/** A constant, an enum member, or a member of a constant. A value that code could change is not followed. */
function evaluateName(
  checker: ts.TypeChecker,
  node: ts.Identifier | ts.AccessExpression,
  evaluate: Evaluate,
): Json | undefined {
  const declaration = symbolAt(checker, node)?.valueDeclaration;
  if (declaration && ts.isEnumMember(declaration)) return checker.getConstantValue(declaration);
  if (declaration && (ts.isVariableDeclaration(declaration) || ts.isPropertyDeclaration(declaration))) {
    const isConstant = ts.isVariableDeclaration(declaration)
      ? (ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const) !== 0
      : (~ts.getCombinedModifierFlags(declaration) & (ts.ModifierFlags.Static | ts.ModifierFlags.Readonly)) === 0;
    if (!isConstant) return undefined;
    const value = declaration.initializer
      ? evaluate(declaration.initializer)
      : literalValue(checker.getTypeAtLocation(declaration));
    const isBuilt = declaration.initializer !== undefined && ts.isNewExpression(declaration.initializer);
    return (typeof value !== "object" && !isBuilt) || value === null || isFrozen(declaration) ? value : undefined;
  }
  if (ts.isIdentifier(node)) return undefined;
  const owner = evaluate(node.expression);
  const key = ts.isPropertyAccessExpression(node) ? node.name.text : evaluate(node.argumentExpression);
  if (typeof owner === "object" && owner !== null) return getOwn(owner as JsonObject, String(key));
  return getOwn(BUILT_IN_NUMBERS, node.getText());
}

/** A default, with the place where it is written. */
export interface DefaultValue {
  value: Json;
  at: Location;
}

export function defaultValueOf(
  checker: ts.TypeChecker,
  initializer: ts.Expression | undefined,
): DefaultValue | undefined {
  if (!initializer) return undefined;
  const [value, at] = [constantOf(checker, initializer), editableLocationOf(initializer)];
  return value !== undefined && at ? { value, at } : undefined;
}

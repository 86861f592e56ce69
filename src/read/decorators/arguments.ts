import type { Json } from "../../support/json.js";
import { unwrapExpression } from "../tools/export-path.js";
import { constantOf } from "../types/constant.js";
import type { Services } from "../types/context.js";
import { keyName, memberValue, symbolAt } from "../types/symbols.js";
import { ts } from "../typescript.js";

/** Stands for an argument whose value is only known when the program runs. */
export const NOT_CONSTANT: unique symbol = Symbol("not constant");

/** An argument of a decorator. An object may be known in part, as `{ each: true, message: () => "..." }` is. */
export type Argument = Json | RegExp | undefined | typeof NOT_CONSTANT | Argument[] | { [key: string]: Argument };

export function isOptions(value: Argument): value is { [key: string]: Argument } {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof RegExp);
}

function regExpArgument(source: Argument, flags: Argument = ""): Argument {
  try {
    return typeof source === "string" && typeof flags === "string" ? new RegExp(source, flags) : NOT_CONSTANT;
  } catch {
    return NOT_CONSTANT;
  }
}

function objectOf(node: ts.ObjectLiteralExpression, inner: (node: ts.Expression | undefined) => Argument): Argument {
  const entries: [string, Argument][] = [];
  for (const member of node.properties) {
    const key = keyName(member);
    const spread = ts.isSpreadAssignment(member) ? inner(member.expression) : undefined;
    if (isOptions(spread)) entries.push(...Object.entries(spread));
    else if (key === undefined) return NOT_CONSTANT;
    else entries.push([key, inner(memberValue(member))]);
  }
  return Object.fromEntries(entries);
}

function isFixed(node: ts.Declaration): node is ts.VariableDeclaration {
  if (ts.isVariableDeclaration(node)) return (ts.getCombinedNodeFlags(node) & ts.NodeFlags.Const) !== 0;
  return ts.isPropertyDeclaration(node) && (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Readonly) !== 0;
}

/**
 * Works out an argument without running it. Unlike a default, it may be an array or an object that is not frozen: a
 * decorator is given its arguments once, as the module loads.
 */
export function argumentOf(services: Services, written: ts.Expression | undefined, around: ts.Node[] = []): Argument {
  if (!written || around.includes(written)) return NOT_CONSTANT;
  const { checker } = services;
  const inner = (part: ts.Expression | undefined): Argument => argumentOf(services, part, [...around, written]);
  const node = unwrapExpression(written);
  if (ts.isFunctionLike(node)) return NOT_CONSTANT;
  if (ts.isIdentifier(node) && node.text === "undefined") return undefined;
  if (ts.isObjectLiteralExpression(node)) return objectOf(node, inner);
  if (ts.isArrayLiteralExpression(node))
    return node.elements.flatMap((item) => (ts.isSpreadElement(item) ? inner(item.expression) : [inner(item)]));
  if (ts.isRegularExpressionLiteral(node)) {
    const end = node.text.lastIndexOf("/");
    return regExpArgument(node.text.slice(1, end), node.text.slice(end + 1));
  }
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    const callee = node.expression.getText();
    const given = /^(?:RegExp|Object\.(?:values|keys))$/.test(callee) ? (node.arguments ?? []).map(inner) : [];
    const [first] = given;
    if (callee === "RegExp") return regExpArgument(first, given[1]);
    if (isOptions(first)) return callee === "Object.keys" ? Object.keys(first) : Object.values(first);
  }
  const constant = constantOf(checker, node);
  if (constant !== undefined) return constant;
  const isName = ts.isIdentifier(node) || ts.isPropertyAccessExpression(node);
  const declaration = isName ? symbolAt(checker, node)?.valueDeclaration : undefined;
  if (declaration && ts.isEnumDeclaration(declaration)) {
    const values = declaration.members.map((member) => [
      keyName(member),
      checker.getConstantValue(member) ?? NOT_CONSTANT,
    ]);
    return Object.fromEntries(values);
  }
  if (declaration && isFixed(declaration) && declaration.initializer) return inner(declaration.initializer);
  const owner = ts.isPropertyAccessExpression(node) ? inner(node.expression) : undefined;
  if (isOptions(owner) && ts.isPropertyAccessExpression(node)) return owner[node.name.text];
  // Only what stands on a field itself is sure to be loaded, and not what a wrapper or a class's decorator names.
  const host = ts.findAncestor(node, ts.isDecorator)?.parent;
  if (!host || ts.isClassLike(host)) services.requestWiderLoad();
  return NOT_CONSTANT;
}

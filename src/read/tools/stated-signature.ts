// What a module states about a handler's parameters. A fresh module must compile and run under every compiler and
// setting, so the types are only an outline, and whatever is in doubt is left out.
import type { ParameterBinding, SourceTool } from "../../model/tool.js";
import type { Services } from "../types/context.js";
import { hasFlag, intersectionParts, isPlainObject, unionMembers } from "../types/kinds.js";
import { isDeclaredIn, isNonPublic, keyName } from "../types/symbols.js";
import { isJavaScript, isLibFile, isSymbolKeyed, ts } from "../typescript.js";
import { exportedBy, exportPathOf, unwrapExpression } from "./export-path.js";
import type { Signature, SignatureParameter } from "./signature.js";

const { TypeFlags } = ts;

const PRIMITIVES: [ts.TypeFlags, string][] = [
  [TypeFlags.StringLike, "string"],
  [TypeFlags.NumberLike, "number"],
  [TypeFlags.BooleanLike, "boolean"],
  [TypeFlags.BigIntLike, "bigint"],
  [TypeFlags.Null, "null"],
  [TypeFlags.Undefined, "undefined"],
];

function objectOutline(checker: ts.TypeChecker, type: ts.Type): string {
  const properties = type.getProperties().filter((one) => !isSymbolKeyed(one) && !one.declarations?.some(isNonPublic));
  // The library's members differ from one compiler to the next.
  const isPlain = (one: ts.Symbol): boolean => /^[A-Za-z_$][\w$]*$/.test(one.name) && !isDeclaredIn(one, isLibFile);
  if (properties.length === 0 || !properties.every(isPlain)) return "object";
  const members = properties.map((one) => {
    const mark = one.flags & ts.SymbolFlags.Optional ? "?" : "";
    return `${one.name}${mark}: ${typeOutline(checker, checker.getTypeOfSymbol(one), false, mark !== "")}`;
  });
  return `{ ${members.sort().join("; ")} }`;
}

/** A wider type that needs no import. With `isDeep`, it includes a list's items or an object's properties. */
function typeOutline(checker: ts.TypeChecker, type: ts.Type, isDeep: boolean, isOptional = false): string {
  const members = unionMembers(checker, type);
  const objects = members.filter((member) => hasFlag(member, TypeFlags.Object | TypeFlags.Intersection));
  const texts = members.map((member) => {
    const parts = intersectionParts(member);
    const primitive = PRIMITIVES.find(([flags]) => parts.some((part) => hasFlag(part, flags)));
    if (primitive) return primitive[1];
    if (!parts.every((part) => hasFlag(part, TypeFlags.Object))) return "unknown";
    const item = checker.isArrayType(member) && member.getNumberIndexType();
    if (item) return `readonly ${(isDeep ? typeOutline(checker, item, false) : "unknown").replace(/.* .*/, "($&)")}[]`;
    return isDeep && objects.length === 1 && isPlainObject(checker, member) ? objectOutline(checker, member) : "object";
  });
  if (texts.length === 0 || texts.includes("unknown")) return "unknown";
  return [...new Set(isOptional ? [...texts, "undefined"] : texts)].sort().join(" | ");
}

/** Whether `typeof` the exported path is the type that was read, rather than that of a subclass or an interface. */
function isSeenAsRead(node: ts.Node, { handler }: Pick<SourceTool, "handler">): boolean {
  if (ts.isClassLike(node.parent)) return exportPathOf(node.parent) !== undefined;
  if (ts.isExportAssignment(node)) return !ts.isAssertionExpression(node.expression);
  if (!ts.isObjectLiteralExpression(node.parent)) return !handler.service;
  const hasType = (outer: ts.Node): boolean => !ts.isSatisfiesExpression(outer) && !!(outer as ts.AsExpression).type;
  // A factory may pass its object through a local of another type, and a spread may replace a member.
  const isLocal = (outer: ts.Node): boolean =>
    ts.isVariableDeclaration(outer) && ts.findAncestor(outer, ts.isFunctionLike) !== undefined;
  return (
    !ts.findAncestor(node.parent, (outer) => hasType(outer) || isLocal(outer)) &&
    !node.parent.properties.some(ts.isSpreadAssignment)
  );
}

function elementOf({ checker, laxNulls }: Services, parameter: SignatureParameter, isChecked: boolean): string {
  const { type, optional, rest, declaration } = parameter;
  if (rest) return "...unknown[]";
  // Without strictNullChecks, the user's compiler makes other properties of a type such as `z.infer<...>`.
  const text = isChecked ? typeOutline(checker, type, !laxNulls, optional || !!declaration?.initializer) : "unknown";
  return optional ? `${text.replace(/.* .*/, "($&)")}?` : text;
}

/** The function itself, if the mark is on it rather than on a wrapper, an alias or an overload. */
function ownFunction(node: ts.Node): ts.FunctionLikeDeclaration | undefined {
  if (ts.isBindingElement(node)) return undefined;
  const held = exportedBy(node)?.value ?? (node as ts.VariableDeclaration).initializer;
  const value = (held ? unwrapExpression(held) : node) as ts.FunctionLikeDeclaration;
  return ts.isFunctionLike(value) && value.body ? value : undefined;
}

export function statedSignature(
  services: Services,
  node: ts.Node,
  { parameters, declaration }: Signature,
  tool: Pick<SourceTool, "binding" | "handler">,
): Pick<SourceTool, "parameterNames" | "signature"> {
  const { checker } = services;
  const own = ownFunction(node);
  const names = own?.parameters.map((one) => keyName(one) ?? "").filter((name) => name !== "this") ?? [];
  const parameterNames = names.some(Boolean) && { parameterNames: names };

  const name = (declaration as ts.FunctionDeclaration).name;
  const overloads = (name && checker.getSymbolAtLocation(name)?.declarations?.filter(ts.isFunctionLike)) ?? [];
  const spread = parameters[tool.binding.parameters.findIndex(({ kind }) => kind === "spread")];
  if (overloads.length > 1 || spread?.isGeneric) return { ...parameterNames, signature: { hasOtherTypes: true } };

  // In JavaScript any parameter may count as optional, and so may a last one of type `void`.
  const isLoose = ({ type, typed, rest }: SignatureParameter): boolean =>
    !typed ||
    isJavaScript(typed.getSourceFile().fileName) ||
    (rest && !checker.isArrayType(type)) ||
    unionMembers(checker, type).some((member) => hasFlag(member, TypeFlags.Void));
  const isScript = isJavaScript(tool.handler.file);
  if (isScript || !isSeenAsRead(node, tool) || parameters.some(isLoose)) return { ...parameterNames };
  const isSent = (binding: ParameterBinding | undefined): boolean =>
    binding?.kind === "named" || binding?.kind === "spread";
  const types = parameters.map((parameter, position) =>
    elementOf(services, parameter, isSent(tool.binding.parameters[position]) && !parameter.isGeneric),
  );
  return { ...parameterNames, signature: { types } };
}

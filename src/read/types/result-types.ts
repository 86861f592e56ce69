import { EFFECT_BRAND, isObservable, type MemberTests, pendingWork } from "../../model/pending.js";
import type { ResultForm } from "../../model/tool.js";
import { CONTENT_LABEL } from "../../schema/schema.js";
import { isLibFile, isSymbolKeyed, ts } from "../typescript.js";
import { type ReadContext, type Services, unsupported } from "./context.js";
import type { Draft, Site } from "./draft.js";
import { hasFlag, isAbsent, isAnyOrUnknown, isCallable, isList, literalValue, unionMembers } from "./kinds.js";
import { isDeclaredIn } from "./symbols.js";

const isMcpSdk = (file: string): boolean => file.includes("/@modelcontextprotocol/");

/** The name of the type in toolgen that declares a property. */
function ownerOf({ isToolgen }: Services, type: ts.Type, key: string): string | undefined {
  const declaration = type.getProperty(key)?.declarations?.find((node) => isToolgen(node.getSourceFile().fileName));
  const isNamedType = (node: ts.Node): node is ts.InterfaceDeclaration | ts.TypeAliasDeclaration =>
    ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
  return ts.findAncestor(declaration, isNamedType)?.name.text;
}

/** The names of the constants that hold these symbols, which is how the checker knows them. */
const SYMBOL_CONSTANTS = new Map([
  ["Symbol.iterator", "iterator"],
  ["Symbol.asyncIterator", "asyncIterator"],
  [EFFECT_BRAND, "EffectTypeId"],
]);

function membersOfType(checker: ts.TypeChecker, type: ts.Type): MemberTests {
  const find = (name: string): ts.Symbol | undefined => {
    const constant = SYMBOL_CONSTANTS.get(name);
    return constant
      ? type.getProperties().find((one) => isSymbolKeyed(one) && one.name.startsWith(`__@${constant}@`))
      : type.getProperty(name);
  };
  const hasMethod = (name: string): boolean => {
    const property = find(name);
    return property !== undefined && isCallable(checker.getTypeOfSymbol(property));
  };
  return { has: (name) => find(name) !== undefined, hasMethod };
}

export const isObservableType = (checker: ts.TypeChecker, type: ts.Type): boolean =>
  isObservable(membersOfType(checker, type));

/** What kind of work a value of this type still has to do. Undefined for data. */
export function pendingWorkOf(checker: ts.TypeChecker, type: ts.Type): string | undefined {
  if (!hasFlag(type, ts.TypeFlags.Object | ts.TypeFlags.Intersection) || isList(checker, type)) return undefined;
  return isCallable(type) ? "a function" : pendingWork(membersOfType(checker, type));
}

/** `Error`, or any type that extends it. */
export function isErrorObject(type: ts.Type): boolean {
  const isInherited = (key: string): boolean => isDeclaredIn(type.getProperty(key), isLibFile);
  return (
    !!type.getProperty("name") &&
    !!type.getProperty("message") &&
    (isInherited("stack") || (!!type.getProperty("stack") && isInherited("cause")))
  );
}

/** The keys of each kind of MCP content block. The first is required. */
const BLOCK_KEYS = new Map([
  ["text", ["text"]],
  ["image", ["data", "mimeType"]],
  ["audio", ["data", "mimeType"]],
  ["resource", ["resource"]],
  ["resource_link", ["uri", "name", "title", "description", "mimeType", "size", "icons"]],
]);

const presentTypes = (checker: ts.TypeChecker, property: ts.Symbol): ts.Type[] =>
  unionMembers(checker, checker.getTypeOfSymbol(property)).filter((one) => !isAbsent(one));

const presentKeys = (checker: ts.TypeChecker, type: ts.Type): string[] =>
  type.getProperties().flatMap((property) => (presentTypes(checker, property).length > 0 ? property.name : []));

/** Whether the type looks like a content block. With `isExact`, it may have no other fields, since those would be lost. */
function hasBlockShape(checker: ts.TypeChecker, block: ts.Type, isExact: boolean): boolean {
  const kind = block.getProperty("type");
  // Without `as const`, a block's `type` is inferred as any string.
  const { initializer } = (kind?.valueDeclaration ?? {}) as Partial<ts.PropertyAssignment>;
  const kinds =
    kind && unionMembers(checker, initializer ? checker.getTypeAtLocation(initializer) : checker.getTypeOfSymbol(kind));
  const shapes = [...BLOCK_KEYS].flatMap(([name, keys]) =>
    kinds?.some((one) => hasFlag(one, ts.TypeFlags.String) || literalValue(one) === name) ? [keys] : [],
  );
  const allowed = ["type", "annotations", "_meta", ...shapes.flat()];
  const keys = presentKeys(checker, block);
  return (
    shapes.some(([needed = ""]) => keys.includes(needed)) && (!isExact || keys.every((key) => allowed.includes(key)))
  );
}

/** Whether a type of the user's own is MCP's result. With other fields and no `isError` it is data, such as a message. */
function hasMcpShape(checker: ts.TypeChecker, type: ts.Type): boolean {
  const content = type.getProperty("content");
  if (!content) return false;
  const keys = presentKeys(checker, type);
  const isMarked = keys.includes("isError") || keys.includes("structuredContent");
  if (!keys.includes("isError") && keys.some((key) => !["content", "structuredContent", "_meta"].includes(key)))
    return false;
  const lists = presentTypes(checker, content);
  if (lists.length === 0 || !lists.every((list) => isList(checker, list) || isAnyOrUnknown(list))) return false;
  const blocks = lists
    .flatMap((list) => unionMembers(checker, list.getNumberIndexType() ?? list))
    .filter((one) => !isAnyOrUnknown(one) && !isAbsent(one));
  if (blocks.length === 0) return isMarked;
  return isMarked
    ? blocks.some((block) => hasBlockShape(checker, block, false))
    : blocks.every((block) => hasBlockShape(checker, block, true));
}

/**
 * Which of the types that are no plain data this is. It goes by where the properties were declared, so an alias or a
 * subtype counts, and a type of the user's with the same fields does not.
 */
export function formOfType(context: Services, type: ts.Type): ResultForm | undefined {
  if (!hasFlag(type, ts.TypeFlags.Object | ts.TypeFlags.Intersection)) return undefined;
  const isFromSdk = (key: string): boolean => isDeclaredIn(type.getProperty(key), isMcpSdk);
  if (ownerOf(context, type, "blocks") === "ToolContent") return "content";
  if (ownerOf(context, type, "kind") === "ToolResult") return "result";
  if (ownerOf(context, type, "type") === "ContentBlock" || (isFromSdk("type") && isFromSdk("annotations")))
    return "blocks";
  if (isFromSdk("resultType") && isFromSdk("inputRequests")) return "input";
  if (isFromSdk("contents")) return "contents";
  // The `tool_result` block of a sampling message has the same fields, and a `type`.
  const isCallToolResult = type.getProperty("content") && (isFromSdk("isError") || isFromSdk("structuredContent"));
  return isCallToolResult && !isFromSdk("type") ? "mcp" : undefined;
}

/** Like `formOfType`, but a type of the user's with the shape of MCP's result counts too. */
export function formOrShapeOf(context: Services, type: ts.Type): ResultForm | undefined {
  return formOfType(context, type) ?? (hasMcpShape(context.checker, type) ? "mcp" : undefined);
}

/** The schema of a part of a result that is no plain data. Content is sent beside the data, which holds its label. */
export function readEmbedded(context: ReadContext, type: ts.Type, site: Site): Draft | undefined {
  const form = context.side === "output" ? formOfType(context, type) : undefined;
  if (form === "result") return unsupported(context, site, "is a ToolResult", "call toolResult on the whole result");
  return form === "content" ? { type: "string", pattern: CONTENT_LABEL } : undefined;
}

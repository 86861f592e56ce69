import type { ResultForm } from "../../model/tool.js";
import { CONTENT_LABEL } from "../../schema/schema.js";
import { ts } from "../typescript.js";
import { type ReadContext, unsupported } from "./context.js";
import type { Draft, Site } from "./draft.js";
import { hasFlag } from "./kinds.js";
import { isDeclaredIn } from "./symbols.js";

const isMcpSdk = (file: string): boolean => file.includes("/@modelcontextprotocol/");

/** The name of the type in toolgen that declares a property. */
function ownerOf({ isToolgen }: ReadContext, type: ts.Type, key: string): string | undefined {
  const declaration = type.getProperty(key)?.declarations?.find((node) => isToolgen(node.getSourceFile().fileName));
  const isNamedType = (node: ts.Node): node is ts.InterfaceDeclaration | ts.TypeAliasDeclaration =>
    ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
  return ts.findAncestor(declaration, isNamedType)?.name.text;
}

/**
 * Which of the types that are no plain data this is. It goes by where the properties were declared, so an alias or a
 * subtype counts, and a type of the user's with the same fields does not.
 */
export function formOfType(context: ReadContext, type: ts.Type): ResultForm | undefined {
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

/** The schema of a part of a result that is no plain data. Content is sent beside the data, which holds its label. */
export function readEmbedded(context: ReadContext, type: ts.Type, site: Site): Draft | undefined {
  const form = context.side === "output" ? formOfType(context, type) : undefined;
  if (form === "result") return unsupported(context, site, "is a ToolResult", "call toolResult on the whole result");
  return form === "content" ? { type: "string", pattern: CONTENT_LABEL } : undefined;
}

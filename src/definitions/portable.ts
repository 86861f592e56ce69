import type { JsonNode } from "../disk/jsonc.js";
import type { Report } from "../model/finding.js";
import type { Tool } from "../model/tool.js";
import type { Schema } from "../schema/schema.js";
import { jsonTypeFor } from "../schema/types.js";
import { mapChildren } from "../schema/walk.js";
import { type Definitions, type Entry, readDefinitions } from "./read-definitions.js";

export interface Written {
  tool: Tool;
  entry: Entry;
  /** The members of the entry that are no part of a tool, such as `cache_control`. */
  extras: JsonNode[];
}

function withJsonTypes(schema: Schema): Schema {
  const copy = mapChildren(schema, withJsonTypes);
  const rename = (name: unknown): unknown => jsonTypeFor(name) ?? name;
  if (copy.type !== undefined)
    copy.type = (Array.isArray(copy.type) ? copy.type.map(rename) : rename(copy.type)) as Schema["type"];
  return copy;
}

function extrasOf({ node: entry, parts }: Entry): JsonNode[] {
  const read = new Set(Object.values(parts));
  const holders = new Set<JsonNode>();
  for (const part of read) for (let at = part.parent; at; at = at.parent) holders.add(at);
  const saysNothing = ({ key, value }: JsonNode): boolean =>
    value === null || (key === "type" && (value === "function" || value === "custom"));
  const within = (node: JsonNode): JsonNode[] => {
    if (read.has(node) || saysNothing(node)) return [];
    return node === entry || holders.has(node) ? [...(node.members?.values() ?? [])].flatMap(within) : [node];
  };
  return within(entry);
}

/** Reads definitions for use outside their envelope: Python's type names become JSON Schema's; extra keys are listed. */
export function readPortably(
  source: Uint8Array | string,
  file: string,
): Pick<Definitions, "reports" | "builtIns" | "text"> & { written: Written[] } {
  const { tools, entries, reports, builtIns, text } = readDefinitions(source, file);
  const written = entries.map((entry, index): Written => {
    const tool = tools[index] as Tool;
    const schemas = { input: withJsonTypes(tool.input), ...(tool.output && { output: withJsonTypes(tool.output) }) };
    return { tool: { ...tool, ...schemas }, entry, extras: extrasOf(entry) };
  });
  return { written, reports, builtIns, text };
}

/** Whether a report means that a definition, or a part of one, was left unread. */
export function isUnread({ rule }: Report): boolean {
  return rule === "unknown-shape" || rule === "invalid-schema";
}

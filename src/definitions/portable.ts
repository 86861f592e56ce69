import type { JsonNode } from "../disk/jsonc.js";
import type { Report } from "../model/finding.js";
import type { Schema } from "../schema/schema.js";
import { jsonTypeFor } from "../schema/types.js";
import { mapChildren } from "../schema/walk.js";
import { type Definitions, type Entry, readDefinitions } from "./read-definitions.js";

function withJsonTypes(schema: Schema): Schema {
  const copy = mapChildren(schema, withJsonTypes);
  const rename = (name: unknown): unknown => jsonTypeFor(name) ?? name;
  if (copy.type !== undefined)
    copy.type = (Array.isArray(copy.type) ? copy.type.map(rename) : rename(copy.type)) as Schema["type"];
  return copy;
}

/** The members of an entry that are no part of a tool, such as `cache_control`. */
export function extrasOf({ node: entry, parts }: Entry): JsonNode[] {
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

/** Reads definitions for use outside their envelope, so Python's type names become JSON Schema's. */
export function readPortably(source: Uint8Array | string, file: string): Definitions {
  const read = readDefinitions(source, file);
  for (const tool of read.tools) {
    tool.input = withJsonTypes(tool.input);
    if (tool.output) tool.output = withJsonTypes(tool.output);
  }
  return read;
}

/** Whether a report means that a definition, or a part of one, was left unread. */
export function isUnread({ rule }: Report): boolean {
  return rule === "unknown-shape" || rule === "invalid-schema";
}

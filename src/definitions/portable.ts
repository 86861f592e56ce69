import type { Report } from "../model/finding.js";
import type { Schema } from "../schema/schema.js";
import { jsonTypeFor } from "../schema/types.js";
import { mapChildren } from "../schema/walk.js";
import { groupBy } from "../support/groups.js";
import type { JsonNode } from "../syntax/jsonc.js";
import { type Definitions, type Entry, readDefinitions } from "./read-definitions.js";
import { contentKey, firstPositions } from "./repeats.js";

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

export interface PortableDefinitions extends Definitions {
  /** `entries`, and those that repeat one of them in another envelope or with other extras. */
  variants: Entry[];
}

function partsKey({ parts, openApi }: Entry): string {
  const keys = Object.entries(parts).map(([part, node]) => `${part} ${contentKey(node)}`);
  return `${openApi === true} ${keys.sort()}`;
}

/**
 * Reads definitions for use outside their envelope and their request. So a tool that several requests offer
 * counts once, and Python's type names become JSON Schema's.
 */
export function readPortably(source: Uint8Array | string, file: string): PortableDefinitions {
  const read = readDefinitions(source, file);
  const variants = [...groupBy(read.entries, ({ identity }) => identity).values()].map(([first]) => first as Entry);
  const keys = new Map(variants.map((entry) => [entry.identity, entry.bare ? "" : partsKey(entry)]));
  const firsts = firstPositions(read.entries, ({ identity }) => keys.get(identity) || `${identity}`);
  const entries = read.entries.filter((_, at) => firsts[at] === at);
  const tools = entries.map(({ tool }) => tool);
  for (const tool of tools) {
    tool.input = withJsonTypes(tool.input);
    if (tool.output) tool.output = withJsonTypes(tool.output);
  }
  return { ...read, entries, tools, variants };
}

/** Whether a report means that a definition, a part of one or a page of them was left unread. */
export function isUnread({ rule }: Report): boolean {
  return rule === "unknown-shape" || rule === "invalid-schema" || rule === "partial-list";
}

// Where a user's library gives the verdict, the keywords that were read from it only tell the model what to send.
import { getOrInsert } from "../support/groups.js";
import { isConstraint, partition } from "./keywords.js";
import type { Schema } from "./schema.js";
import { mapChildren, schemaNodes } from "./walk.js";

/** What leads to other nodes, and so to unknown keys. */
const STRUCTURE = ["$ref", "anyOf", "properties", "additionalProperties", "patternProperties", "items", "prefixItems"];
const JSON_TYPES = ["null", "boolean", "number", "string", "array", "object"] as const;

/** A union's member keeps its type, or it would take the values of the others. */
function loosen(node: Schema, isMember: boolean): Schema {
  const whole = mapChildren(node, (child, { keyword }) => loosen(child, keyword === "anyOf"));
  const own = node["x-toolgen-enforces"];
  if (!own) return whole;
  const kept = [...STRUCTURE, ...own, ...(isMember ? ["type"] : [])];
  const [loose] = partition(whole, (keyword) => kept.includes(keyword) || !isConstraint(keyword));
  const others = JSON_TYPES.filter((type) => !node.anyOf?.some((member) => member.type === type));
  return loose.anyOf ? { ...loose, anyOf: [...loose.anyOf, ...others.map((type) => ({ type }))] } : loose;
}

const enforcedParts = new WeakMap<Schema, Schema>();

/** What toolgen itself holds a value to. Without a library behind any part, it is `root` itself. */
export function enforcedPart(root: Schema): Schema {
  return getOrInsert(enforcedParts, root, () =>
    schemaNodes(root).some(({ schema }) => schema["x-toolgen-enforces"]) ? loosen(root, false) : root,
  );
}

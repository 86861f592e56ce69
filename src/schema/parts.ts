import { getOrInsert } from "../support/groups.js";
import { isObject } from "../support/json.js";
import { targetOf } from "./members.js";
import type { Schema } from "./schema.js";

/** Bounds the search through `$ref` and combinators, which hand-written schemas may chain without end. */
export const MOST_PARTS = 200;

export function schemasIn(list: unknown): Schema[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

const knownBranches = new WeakMap<Schema, readonly Schema[]>();

/** The members of a union, other than null. Cached, since many properties may refer to one large union. */
export function branchesOf(schema: Schema): readonly Schema[] {
  if (schema.anyOf === undefined && schema.oneOf === undefined) return [];
  return getOrInsert(knownBranches, schema, () =>
    [...schemasIn(schema.anyOf), ...schemasIn(schema.oneOf)].filter((branch) => branch.type !== "null"),
  );
}

/** A schema and every schema that it applies to the same value, through `$ref` and combinators. */
export function partsOf(schema: Schema, root: Schema): Schema[] {
  const parts = new Set([schema]);
  for (const part of parts) {
    const members = Array.isArray(part.allOf) ? schemasIn(part.allOf.slice(0, MOST_PARTS)) : [];
    for (const next of [targetOf(part, root), ...members, ...branchesOf(part).slice(0, MOST_PARTS)]) {
      if (next) parts.add(next);
      if (parts.size >= MOST_PARTS) return [...parts];
    }
  }
  return [...parts];
}

import { isConstraint } from "./keywords.js";
import type { Schema } from "./schema.js";
import { mapChildren } from "./walk.js";

/** One of our schemas for a reader of draft 7, which spells tuples and definitions in another way. */
export function toDraft07(schema: Schema): Schema {
  const { $defs, $ref, prefixItems, ...rest } = mapChildren(schema, toDraft07);
  const older: Record<string, unknown> = rest;
  if (prefixItems) Object.assign(older, { items: prefixItems }, rest.items && { additionalItems: rest.items });
  if ($ref !== undefined) {
    const reference = { $ref: $ref.replace("#/$defs/", "#/definitions/") };
    // Draft 7 ignores whatever stands beside a `$ref`.
    const hasLimits = Object.keys(older).some(isConstraint);
    Object.assign(older, hasLimits ? { allOf: [reference] } : reference);
  }
  if ($defs) older.definitions = $defs;
  return older;
}

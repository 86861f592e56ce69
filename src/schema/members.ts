import { getOwn, isObject } from "../support/json.js";
import { resolveRef } from "./pointer.js";
import type { Schema } from "./schema.js";
import { matchesPattern } from "./value-rules.js";

export function propertiesOf(schema: Schema): Record<string, Schema> {
  return isObject(schema.properties) ? schema.properties : {};
}

export function requiredOf(schema: Schema): string[] {
  return Array.isArray(schema.required) ? schema.required.filter((key) => typeof key === "string") : [];
}

/** Every schema that an object's key must fit. Empty if the schema does not declare the key. */
export function schemasForKey(schema: Schema, key: string): Schema[] {
  const declared = getOwn(propertiesOf(schema), key);
  const found = declared === undefined ? [] : [declared];
  if (isObject(schema.patternProperties)) {
    for (const [pattern, member] of Object.entries(schema.patternProperties)) {
      if (matchesPattern(key, pattern)) found.push(member);
    }
  }
  return found.length === 0 && isObject(schema.additionalProperties) ? [schema.additionalProperties] : found;
}

/** The schema of an array's item, in the tuple forms of 2020-12 and of draft 7. */
export function schemaForItem(schema: Schema, index: number): Schema | undefined {
  if (Array.isArray(schema.items)) return schema.items[index] ?? schema.additionalItems;
  return (Array.isArray(schema.prefixItems) ? schema.prefixItems[index] : undefined) ?? schema.items;
}

const targets = new WeakMap<Schema, Map<unknown, Schema | undefined>>();

/** `resolveRef`, remembered, since a walk over a value meets the same reference again and again. */
export function targetOf({ $ref }: Schema, root: Schema): Schema | undefined {
  if ($ref === undefined) return undefined;
  let known = targets.get(root);
  if (!known) {
    known = new Map();
    targets.set(root, known);
  }
  if (!known.has($ref)) known.set($ref, resolveRef(root, $ref));
  return known.get($ref);
}

/** Longer than any real chain of aliases, so only a circle reaches it. */
const LONGEST_CHAIN = 64;

/** The schema at the end of a chain of `$ref`s. Keywords beside them are not carried along. */
export function shapeOf(schema: Schema, root: Schema): Schema {
  let shape = schema;
  for (let hops = 0; shape.$ref !== undefined && hops < LONGEST_CHAIN; hops++) shape = targetOf(shape, root) ?? {};
  return shape;
}

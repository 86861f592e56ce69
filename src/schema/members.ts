import { getOrInsert, innerMap } from "../support/groups.js";
import { getOwn, isObject } from "../support/json.js";
import { modernise } from "./modernise.js";
import { matchesPattern } from "./patterns.js";
import { resolveRef } from "./pointer.js";
import type { Schema } from "./schema.js";

export function propertiesOf(schema: Schema): Record<string, Schema> {
  return isObject(schema.properties) ? schema.properties : {};
}

export function requiredOf(schema: Schema): string[] {
  return Array.isArray(schema.required) ? schema.required.filter((key) => typeof key === "string") : [];
}

/** Every schema that the value under a key must fit. Empty if the schema does not declare the key. */
export function schemasForKey(schema: Schema, key: string, matches: typeof matchesPattern = matchesPattern): Schema[] {
  const declared = getOwn(propertiesOf(schema), key);
  const found = declared === undefined ? [] : [declared];
  if (isObject(schema.patternProperties)) {
    for (const [pattern, member] of Object.entries(schema.patternProperties)) {
      if (matches(key, pattern)) found.push(member);
    }
  }
  return found.length === 0 && isObject(schema.additionalProperties) ? [schema.additionalProperties] : found;
}

/** Whether it is an object of named properties and nothing else. A record's keys are data, so none is ever dropped. */
export function isClosed(schema: Schema): boolean {
  return (
    schema.additionalProperties === false &&
    !!schema.properties &&
    !schema.patternProperties &&
    !schema["x-toolgen-native"]
  );
}

/** The schema of an array's item. */
export function schemaForItem(schema: Schema, index: number): Schema | undefined {
  return (Array.isArray(schema.prefixItems) ? schema.prefixItems[index] : undefined) ?? schema.items;
}

const refTargets = new WeakMap<Schema, Map<unknown, Schema | undefined>>();

/** `resolveRef`, cached, since a walk over a value meets the same reference again and again. */
export function targetOf({ $ref }: Schema, root: Schema): Schema | undefined {
  return $ref === undefined ? undefined : getOrInsert(innerMap(refTargets, root), $ref, () => resolveRef(root, $ref));
}

/** Longer than any real chain of aliases, so only a circle reaches it. */
const MOST_HOPS = 64;

/** The modernised schema at the end of a chain of `$ref`s. Keywords beside them are not carried along. */
export function shapeOf(schema: Schema, root: Schema): Schema {
  let shape = modernise(schema);
  for (let hops = 0; shape.$ref !== undefined && hops < MOST_HOPS; hops++)
    shape = modernise(targetOf(shape, root) ?? {});
  return shape;
}

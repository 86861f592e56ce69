import type { Schema } from "../../schema/schema.js";
import type { Visit } from "../../schema/walk.js";
import { isObject, keysOf } from "../../support/json.js";
import { TUPLE_REST } from "./marks.js";

function closedKeys(schema: unknown): string[] {
  return isObject(schema) && schema.additionalProperties === false ? keysOf(schema.properties) : [];
}

const isEntry = (schema: unknown): boolean => closedKeys(schema).join() === "key,value";

/** Whether a published array is the strict encoding of a record. */
export function isEntryList({ items }: Schema): boolean {
  return isObject(items) && (Array.isArray(items.anyOf) ? items.anyOf : [items]).every(isEntry);
}

/** Whether a published object is a record's entry, a tuple or a wrapper. Its keys are then no names of the author's. */
export function hasEncodedKeys({ schema, keyword }: Visit): boolean {
  const keys = closedKeys(schema);
  if (keys.length === 0) return false;
  if ((keyword === "items" || keyword === "anyOf") && isEntry(schema)) return true;
  if (keyword === "anyOf" && keys.length === 1 && /^(?:value$|as_)/.test(keys.join())) return true;
  return keys.every((key, at) => key === String(at) || (key === TUPLE_REST && at > 0 && at === keys.length - 1));
}

import type { Schema } from "../../schema/schema.js";
import { getOwn, isObject, type Json, setOwn } from "../../support/json.js";
import { Checker } from "../../validate/check-value.js";
import { type ValuePlace, ValueWalk } from "../../validate/map-value.js";
import { defaultOf, encodingOf, OMITTABLE, TUPLE_REST } from "./marks.js";

/** With every key that strict mode requires, in the schema's order, and the unlisted ones under `other_properties`. */
function withEveryKey(object: Record<string, unknown>, { properties = {} }: Schema): Record<string, unknown> {
  const extras = Object.keys(properties).find((key) => encodingOf(properties[key] as Schema) === "extras");
  const others = Object.entries(object).filter(([key]) => key === extras || !Object.hasOwn(properties, key));
  const result: Record<string, unknown> = extras === undefined ? Object.fromEntries(others) : {};
  for (const [key, property] of Object.entries(properties)) {
    const value = key === extras ? Object.fromEntries(others) : getOwn(object, key);
    if (value !== undefined || property[OMITTABLE] || defaultOf(property) === null) setOwn(result, key, value);
  }
  return result;
}

/** The value in the form that its node has in strict mode, one level deep. Undefined if it is of another kind. */
function reshape(value: unknown, shape: Schema): unknown {
  const keys = Object.keys(shape.properties ?? {});
  switch (encodingOf(shape)) {
    case "json":
      return JSON.stringify(value);
    case "wrapper":
      return { [keys[0] ?? ""]: value };
    case "tuple": {
      if (!Array.isArray(value)) return undefined;
      if (!keys.includes(TUPLE_REST)) return { ...value };
      return { ...value.slice(0, keys.length - 1), [TUPLE_REST]: value.slice(keys.length - 1) };
    }
    case "entries":
    case "extras":
      return isObject(value) ? Object.entries(value).map(([key, member]) => ({ key, value: member })) : undefined;
    default:
      return value;
  }
}

function encodePlace(value: unknown, place: ValuePlace, walk: ValueWalk): unknown {
  const { parts, shape, path } = place;
  if (value === undefined) return null;
  const reshaped = reshape(value, shape);
  // There null would mean that the value was left out.
  const isLost = reshaped === null && parts.some((part) => part[OMITTABLE]);
  if (reshaped === undefined || isLost || shape.anyOf) return walk.fault(path, "kind", "has no strict encoding");
  return walk.members(isObject(reshaped) ? withEveryKey(reshaped, shape) : reshaped, place);
}

/** A value as a model would write it for a node of a strict encoding; undefined if it is no value of that node. */
export function toStrictValue(value: Json, node: Schema, root: Schema): Json | undefined {
  const walk = new ValueWalk(new Checker(root), encodePlace, "result");
  const encoded = walk.map(value, [node], undefined) as Json;
  return walk.issues().length === 0 && walk.checker.allows(encoded, node) ? encoded : undefined;
}

import type { Schema } from "../../schema/schema.js";
import { getOwn, isObject, parseOrUndefined, setOwn } from "../../support/json.js";
import { encodingOf, OMITTABLE, TUPLE_REST } from "../../targets/strict/marks.js";
import { Checker } from "../../validate/check-value.js";
import { type Issue, type Path, valueText } from "../../validate/issue.js";
import { mapValue, type ValuePlace, type ValueWalk } from "../../validate/map-value.js";
import { parseArguments } from "./json-text.js";
import { NO_LIMITS, UnreadableValue } from "./limits.js";

type Members = Record<string, unknown>;

function readJsonText(text: string, path: Path, walk: ValueWalk): unknown {
  try {
    // The caller checks the size and depth of the whole value afterwards.
    return parseArguments(text, NO_LIMITS);
  } catch (error) {
    if (!(error instanceof UnreadableValue)) throw error;
    const advice = "write the value as JSON inside the string, with quotes if it is a string itself";
    const isJson = parseOrUndefined(text) !== undefined;
    walk.fault(path, "json", isJson ? error.message : `got ${valueText(text)}, which is not JSON text; ${advice}`);
    return text;
  }
}

function addEntries(object: Members, entries: unknown, { properties }: Schema, list: Path, walk: ValueWalk): Members {
  for (const [index, { key, value }] of (entries as { key: string; value: unknown }[]).entries()) {
    const path = { parent: { parent: list, key: index }, key: "key" };
    const property = getOwn(properties, key);
    if (property !== undefined && encodingOf(property) !== "extras")
      walk.fault(path, "listed", `${valueText(key)} has a property of its own; set it there`);
    else if (Object.hasOwn(object, key))
      walk.fault(path, "repeated", `${valueText(key)} is repeated; use each key once`);
    else setOwn(object, key, value);
  }
  return object;
}

function readTuple(object: Members, { shape: { properties = {} }, path }: ValuePlace, walk: ValueWalk): unknown[] {
  const positions = Object.keys(properties).filter((key) => key !== TUPLE_REST);
  const rest = (object[TUPLE_REST] ?? []) as unknown[];
  const given = positions.filter((key) => Object.hasOwn(object, key));
  const needed = rest.length > 0 ? positions.length : Number(given.at(-1) ?? -1) + 1;
  const gap = positions.slice(0, needed).find((key) => !Object.hasOwn(object, key));
  const message = "left out, but a later position is set; give it a value, or leave out all that follow";
  if (gap !== undefined) walk.fault({ parent: path, key: gap }, "gap", message);
  return given.map((key) => object[key]).concat(rest);
}

function decodePlace(sent: unknown, place: ValuePlace, walk: ValueWalk): unknown {
  const { shape, path } = place;
  const encoding = encodingOf(shape);
  if (typeof sent === "string" && encoding === "json") return readJsonText(sent, path, walk);
  const value = walk.members(sent, place);
  if (!isObject(sent))
    return Array.isArray(sent) && encoding === "entries" ? addEntries({}, value, {}, path, walk) : value;
  const object: Members = {};
  for (const [key, member] of Object.entries(value as Members)) {
    const property = getOwn(shape.properties, key) ?? {};
    if (encodingOf(property) === "extras") addEntries(object, member, shape, { parent: path, key }, walk);
    else if (sent[key] !== null || !property[OMITTABLE]) setOwn(object, key, member);
  }
  if (encoding === "wrapper") return Object.values(object)[0];
  return encoding === "tuple" ? readTuple(object, place, walk) : object;
}

/**
 * Turns arguments that fit a strict encoding back into the value that they stand for. Issues are those that no schema
 * can catch, such as a repeated key, and their paths are in the encoding that the model saw.
 */
export function fromStrict(value: unknown, strictSchema: Schema): { value: unknown; issues: Issue[] } {
  return mapValue(value, new Checker(strictSchema), decodePlace);
}

import { propertiesOf } from "../../schema/members.js";
import type { Schema } from "../../schema/schema.js";
import { walkSchema } from "../../schema/walk.js";
import { getOrInsert } from "../../support/groups.js";
import { isContainer, isObject, type Json, setOwn } from "../../support/json.js";
import type { Checker } from "../../validate/check-value.js";
import { mapValue, type ValuePlace, type ValueWalk, type Visitor } from "../../validate/map-value.js";
import { UnreadableValue } from "./limits.js";
import { reviveText } from "./natives.js";

/** A visitor that adds the defaults that `applies` to, and passes each finished value through `finish`. */
export function defaulting(applies: (holder: Schema) => boolean, finish: Visitor = (value) => value): Visitor {
  /** The defaults being built. One that would contain itself is applied once only. */
  const applying = new Set<Json>();

  function defaultAt({ parts, path }: ValuePlace, walk: ValueWalk): unknown {
    const holder = parts.find((part) => part.default !== undefined);
    const value = holder && applies(holder) ? holder.default : undefined;
    if (value === undefined || applying.has(value)) return undefined;
    applying.add(value);
    // A copy, so that a handler which changes it harms no other use.
    const built = walk.map(isContainer(value) ? structuredClone(value) : value, parts, path);
    applying.delete(value);
    return built;
  }

  return (sent, place, walk) => {
    if (sent === undefined) return defaultAt(place, walk);
    if (!isContainer(sent)) return finish(sent, place, walk);
    const value = walk.members(sent, place) as Record<string, unknown>;
    for (const part of place.parts) {
      const listed = (isObject(value) ? propertiesOf(part) : (part.prefixItems ?? [])) as Record<string, Schema>;
      for (const key in listed) {
        const added = Object.hasOwn(value, key) ? undefined : walk.map(undefined, [listed[key]], place.path);
        if (added !== undefined) setOwn(value, key, added);
      }
    }
    return finish(value, place, walk);
  };
}

function toNative(value: unknown, { shape, path }: ValuePlace, { checker }: ValueWalk): unknown {
  const kind = shape["x-toolgen-native"];
  // The user's library may know what to make of it.
  if (kind && shape["x-toolgen-enforces"] && !checker.fits(value, shape)) return value;
  if (typeof value === "string") return reviveText(value, kind);
  if (kind === "Map" && isObject(value)) return new Map(Object.entries(value));
  if (kind === "Set" && Array.isArray(value)) {
    const set = new Set(value);
    if (set.size === value.length) return set;
    throw new UnreadableValue(path, "got one value written in two ways; use each item once");
  }
  // Whoever parsed the JSON may already have rounded it.
  if (shape.type === "integer" && Number.isInteger(value) && !Number.isSafeInteger(value))
    throw new UnreadableValue(path, `too large to hold exactly; use an integer within ±${Number.MAX_SAFE_INTEGER}`);
  return value;
}

const plainSchemas = new WeakMap<Schema, boolean>();

/** Whether the handler takes the JSON as it is, with no default to add and no native value to make. */
function isPlain(root: Schema): boolean {
  return getOrInsert(plainSchemas, root, () => {
    let plain = true;
    walkSchema(root, "", ({ schema }) => {
      if (schema.default !== undefined || schema["x-toolgen-native"] !== undefined) plain = false;
    });
    return plain;
  });
}

function holdsHugeNumber(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === "object" && value !== null && Object.values(value).some(holdsHugeNumber);
}

/** A schema or a class applies its own defaults. */
const isOurs = (holder: Schema): boolean => !holder["x-toolgen-schema-default"];

export const reviving = (): Visitor => defaulting(isOurs, toNative);

/** Turns valid arguments into what the handler declares, with defaults and native values. It may give `value` back. */
export function revive(value: unknown, checker: Checker): Record<string, unknown> {
  const isReady = isPlain(checker.root) && !holdsHugeNumber(value);
  return (isReady ? value : mapValue(value, checker, reviving()).value) as Record<string, unknown>;
}

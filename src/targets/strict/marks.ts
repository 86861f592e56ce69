import { resolveRef } from "../../schema/pointer.js";
import type { Schema } from "../../schema/schema.js";
import type { Json } from "../../support/json.js";

/**
 * What a node of a strict encoding stands for.
 * - `entries`: a list of `{ key, value }` is a record. `extras`: the same, for the other keys of the object around it.
 * - `tuple`: an object is an array, with positions as keys and the remaining items under `rest`.
 * - `json`: a string is the JSON text of a value.
 * - `wrapper`: an object is the value of its only property.
 */
export type Encoding = "entries" | "extras" | "tuple" | "json" | "wrapper";

export const ENCODING = "x-toolgen-spelling";
/** On a property whose last alternative, null, means that it was left out. */
export const OMITTABLE = "x-toolgen-optional";
/** The pointer of the node in the definition that this one came from. */
export const ORIGIN = "x-toolgen-origin";
/** Sentences for the description. */
export const NOTES = "x-toolgen-notes";
/** `default` and `examples` as they were before the node was encoded. */
export const DEFAULT = "x-toolgen-default";
export const EXAMPLES = "x-toolgen-examples";
/** On a union that was a `oneOf`. */
export const EXCLUSIVE = "x-toolgen-exclusive";

export const TUPLE_REST = "rest";

export function encodingOf(node: Schema): Encoding | undefined {
  return node[ENCODING] as Encoding | undefined;
}

export function originOf(node: Schema): string | undefined {
  return node[ORIGIN] as string | undefined;
}

export function notesOf(node: Schema): string[] {
  return (node[NOTES] as string[] | undefined) ?? [];
}

export function defaultOf(node: Schema): Json | undefined {
  return node[DEFAULT] as Json | undefined;
}

/** The plain alternatives that a node stands for, through unions and references. */
export function alternativesOf(node: Schema, root: Schema, seen: Set<Schema> = new Set()): Schema[] {
  if (seen.has(node)) return [];
  seen.add(node);
  if (node.anyOf !== undefined) return node.anyOf.flatMap((member) => alternativesOf(member, root, seen));
  const target = resolveRef(root, node.$ref);
  return target === undefined ? [node] : alternativesOf(target, root, seen);
}

export function acceptsNull(node: Schema, root: Schema): boolean {
  return alternativesOf(node, root).some(({ type }) => type === "null");
}

export function closedObject(properties: Record<string, Schema>): Schema {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

export function wrapper(key: string, inner: Schema): Schema {
  return { ...closedObject({ [key]: inner }), [ENCODING]: "wrapper", [ORIGIN]: originOf(inner) };
}

/** `name`, or `name_2` and so on if that is taken. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let candidate = name;
  for (let count = 2; isTaken(candidate); count++) candidate = `${name}_${count}`;
  return candidate;
}

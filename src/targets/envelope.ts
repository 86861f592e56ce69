import { getOwn, isObject, type JsonObject } from "../support/json.js";

export type KeyPath = readonly string[];

export type Part =
  "name" | "title" | "description" | "input" | "output" | "annotations" | "icons" | "_meta" | "examples" | "strict";

/** Where a provider keeps each part of a definition. */
export interface Envelope {
  /** Whether an entry of a tool list is in this envelope. */
  recognises(entry: Record<string, unknown>): boolean;
  /** Keys that every definition starts with. */
  constants?: JsonObject;
  /** What an export writes, in this order. A part that is missing here is not exported. */
  paths: { name: KeyPath; description: KeyPath; input: KeyPath } & { [part in Part]?: KeyPath };
  /** Further places where hand-written definitions keep a part. Exports never write them. */
  alsoRead?: { [part in Part]?: readonly KeyPath[] };
  /** Keys that only this provider has. A tool sets one with `@meta {"vendor/key": ...}`. */
  ownKeys?: readonly string[];
  vendor?: string;
  /** The definitions are listed together under this key of a single entry. */
  group?: string;
  /** `strict` is written even when it is false. */
  explicitStrict?: true;
  /** The provider turns strict mode on where `strict` is left out. */
  strictByDefault?: true;
  /** A definition may leave its input schema out. */
  optionalInput?: true;
}

/** A schema as an export holds it. */
export type ObjectSchema = JsonObject & {
  type: "object";
  properties?: Record<string, JsonObject>;
  required?: string[];
};

export function readPath(entry: unknown, path: KeyPath): unknown {
  let node = entry;
  for (const key of path) node = isObject(node) ? getOwn(node, key) : undefined;
  return node;
}

/** One definition in the envelope, sharing no object with `parts`. */
export function wrap(envelope: Envelope, parts: { [part in Part]?: unknown }): JsonObject {
  const entry: JsonObject = { ...envelope.constants };
  for (const [part, path] of Object.entries(envelope.paths)) {
    const value = parts[part as Part];
    if (value === undefined) continue;
    for (const at of path.keys()) {
      const [holder, key] = [readPath(entry, path.slice(0, at)) as JsonObject, path[at] as string];
      holder[key] ??= at === path.length - 1 ? JSON.parse(JSON.stringify(value)) : {};
    }
  }
  return entry;
}

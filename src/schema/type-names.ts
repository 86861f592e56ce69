import { isSchemaType, type SchemaType } from "./schema.js";

const FOREIGN_NAMES = new Map<string, SchemaType>([
  ["str", "string"],
  ["float", "number"],
  ["double", "number"],
  ["int", "integer"],
  ["long", "integer"],
  ["bool", "boolean"],
  ["none", "null"],
  ["nonetype", "null"],
  ["list", "array"],
  ["tuple", "array"],
  ["dict", "object"],
]);

/** The JSON Schema type that a Python name or another capitalisation plainly means. */
export function jsonTypeFor(name: unknown): string | undefined {
  if (typeof name !== "string") return undefined;
  const lower = name.toLowerCase();
  return isSchemaType(lower) ? lower : FOREIGN_NAMES.get(lower);
}

import { getOrInsert } from "../support/groups.js";
import { canonicalText, isContainer, isText, type Json } from "../support/json.js";
import { COMBINATORS, hasAnyKeyword } from "./keywords.js";
import { isSchemaType, type JsonType, type Schema, type SchemaType } from "./schema.js";

export function jsonTypeOf(value: unknown): JsonType {
  return value === null ? "null" : Array.isArray(value) ? "array" : (typeof value as JsonType);
}

/** An integer is a number in JSON. */
export function asJsonType(type: SchemaType): JsonType {
  return type === "integer" ? "number" : type;
}

export function hasType(value: unknown, type: unknown): boolean {
  if (type === "integer") return Number.isInteger(value);
  return type === "number" ? Number.isFinite(value) : type === jsonTypeOf(value);
}

/** The types that `type` names, in any capitalisation. Empty if it is missing or names something that is no type. */
export function typesOf({ type }: Schema): SchemaType[] {
  const names = (Array.isArray(type) ? type : [type]).map((name) => isText(name) && name.toLowerCase());
  return names.every(isSchemaType) ? names : [];
}

/** Whether `type` lets in any value of this JSON type. */
export function allowsType(schema: Schema, type: JsonType): boolean {
  const types = typesOf(schema);
  return types.length === 0 || types.some((name) => asJsonType(name) === type);
}

export function isIntegerOnly(schema: Schema): boolean {
  return typesOf(schema).includes("integer") && !typesOf(schema).includes("number");
}

function isSameJson(a: unknown, b: unknown): boolean {
  return a === b || (isContainer(a) && isContainer(b) && canonicalText(a) === canonicalText(b));
}

/** The values that `const` and `enum` allow. Undefined if the schema has neither. */
export function literalsOf({ const: only, enum: listed }: Schema): Json[] | undefined {
  if (!Array.isArray(listed)) return only === undefined ? undefined : [only];
  return only === undefined ? listed : listed.filter((value) => isSameJson(value, only));
}

/** The literals that all the schemas allow. Undefined if none of them lists any. */
export function commonLiterals(schemas: readonly Schema[]): Json[] | undefined {
  const [first, ...others] = schemas.map(literalsOf).filter((values) => values !== undefined);
  const allowed = others.map((values) => new Set(values.map(canonicalText)));
  return first?.filter((value) => allowed.every((texts) => texts.has(canonicalText(value))));
}

const literalSets = new WeakMap<readonly Json[], Set<unknown>>();
/** Up to this length, searching a list is quicker than indexing it. */
const SHORT_LIST = 32;

function isListed(value: unknown, literals: readonly Json[]): boolean {
  if (literals.length <= SHORT_LIST || isContainer(value))
    return literals.some((literal) => isSameJson(value, literal));
  return getOrInsert(literalSets, literals, () => new Set(literals)).has(value);
}

/** Whether `type`, `const` and `enum` allow the value. */
export function fitsKind(value: unknown, schema: Schema): boolean {
  const types = hasType(value, schema.type) ? [] : typesOf(schema);
  if (types.length > 0 && !types.some((type) => hasType(value, type))) return false;
  const literals = literalsOf(schema);
  return literals === undefined || isListed(value, literals);
}

/** Whether a schema says what kind of value it takes, itself or through other schemas. */
export function declaresType(schema: Schema): boolean {
  return hasAnyKeyword(schema, ["type", "enum", "const", "$ref", "$dynamicRef", ...COMBINATORS]);
}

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

import { isObject, type Json } from "../support/json.js";

export const SCHEMA_TYPES = ["string", "number", "integer", "boolean", "null", "array", "object"] as const;
export type SchemaType = (typeof SCHEMA_TYPES)[number];
export type JsonType = Exclude<SchemaType, "integer">;

/** A JavaScript value that travels as JSON and reaches the handler as the real thing. */
export interface ClassUse {
  /** The class's name among the tool's imports. */
  name: string;
  /** For a type that is only made from the class, as `Partial<User>` is: the fields that it has kept. */
  keys?: string[];
  /** The fields whose initializers must not apply. */
  unfilled?: string[];
}

export type NativeKind = "Date" | "URL" | "bigint" | "Set" | "Map" | "Uint8Array" | "Buffer";

/**
 * JSON Schema 2020-12. A schema read from someone's JSON may hold anything in any key, so code that
 * sees such schemas checks a value's shape before using it.
 */
export interface Schema {
  type?: SchemaType | SchemaType[];
  title?: string;
  description?: string;
  default?: Json;
  examples?: Json[];
  deprecated?: boolean;
  const?: Json;
  enum?: Json[];

  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;

  minLength?: number;
  maxLength?: number;
  pattern?: string;
  format?: string;
  contentEncoding?: string;

  prefixItems?: Schema[];
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;

  properties?: Record<string, Schema>;
  required?: string[];
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  propertyNames?: Schema;

  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  not?: Schema;
  $ref?: string;
  $defs?: Record<string, Schema>;

  /** Private: never exported. */
  "x-toolgen-native"?: NativeKind;
  /** Private: the keys that a result's index signature must not let through. */
  "x-toolgen-omit"?: string[];
  /** Private: a result keeps the keys that this object does not name. */
  "x-toolgen-open"?: true;
  /** Private: `default` is that of a `@schema`, which applies it itself. */
  "x-toolgen-schema-default"?: true;
  /** Private: where this object is left out, the code computes one. */
  "x-toolgen-computed-default"?: true;
  /** Private: a user's library judges this value, and toolgen enforces only these keywords. */
  "x-toolgen-enforces"?: string[];
  /** Private: the handler gets an instance, which class-validator has judged. */
  "x-toolgen-class"?: ClassUse;
  /** Private, on the root of arguments: `"unknownKeys": "strip"`. */
  "x-toolgen-strip"?: true;
  [keyword: string]: unknown;
}

/** `true` allows every value, and `false` none. */
export type Subschema = Schema | boolean;

export const isSchemaType = (name: unknown): name is SchemaType => SCHEMA_TYPES.includes(name as SchemaType);
export const isSchema = (value: unknown): boolean => typeof value === "boolean" || isObject(value);

export function isDefinitions(keyword: string | undefined): boolean {
  return keyword === "$defs" || keyword === "definitions";
}

/** Whether a key is one of toolgen's own notes on a node, which are removed from every export. */
export function isPrivate(keyword: string): boolean {
  return keyword.startsWith("x-toolgen-");
}

/** Allows every value. It is one shared object, so that caches keyed by schema can hit. */
export const ANYTHING: Schema = {};

/** The `pattern` of a result's string that stands for a `ToolContent`, which is sent beside the data. */
export const CONTENT_LABEL = "^\\[content \\d+\\]$";

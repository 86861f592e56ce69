import { isMultipleOf } from "../support/decimal.js";
import { canonicalText, isObject } from "../support/json.js";
import { fitsFormat, isBase64, parseDateTime } from "./formats.js";
import { firstRepeat } from "./repeats.js";
import { isSchemaType, type Schema } from "./schema.js";

export type JsonType = "string" | "number" | "boolean" | "null" | "array" | "object";

export function jsonTypeOf(value: unknown): JsonType {
  return value === null ? "null" : Array.isArray(value) ? "array" : (typeof value as JsonType);
}

/** The types that a schema names, in any provider's spelling. Undefined if it names none, or one that is no type. */
export function typesOf({ type, nullable }: Schema): string[] | undefined {
  if (type === undefined) return undefined;
  const names = (Array.isArray(type) ? type : [type]).map((name) => typeof name === "string" && name.toLowerCase());
  if (names.length === 0 || !names.every(isSchemaType)) {
    return undefined;
  }
  return nullable === true ? [...names, "null"] : names;
}

function hasType(value: unknown, name: unknown): boolean {
  if (name === "integer") return Number.isInteger(value);
  return name === "number" ? Number.isFinite(value) : name === jsonTypeOf(value);
}

function isSame(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === "object" && typeof b === "object" && canonicalText(a) === canonicalText(b));
}

/** Whether `type`, `const` and `enum` allow the value. */
export function fitsKind(value: unknown, schema: Schema): boolean {
  if (!hasType(value, schema.type) && typesOf(schema)?.some((name) => hasType(value, name)) === false) return false;
  if (schema.const !== undefined && !isSame(value, schema.const)) return false;
  if (!Array.isArray(schema.enum) || (value === null && schema.nullable === true)) return true;
  return schema.enum.some((member) => isSame(value, member));
}

const patterns = new Map<string, RegExp | undefined>();

function compilePattern(source: string): RegExp | undefined {
  for (const flags of ["u", ""]) {
    try {
      return new RegExp(source, flags);
    } catch {
      // Hand-written patterns often use escapes that only the older syntax takes.
    }
  }
  return undefined;
}

/** Undefined for a pattern that does not compile. */
export function matchesPattern(text: string, source: string): boolean | undefined {
  if (!patterns.has(source)) patterns.set(source, compilePattern(source));
  return patterns.get(source)?.test(text);
}

/** What JSON Schema counts: a string's code points, an array's items, an object's keys. */
export function sizeOf(value: unknown): number {
  if (typeof value !== "string") return Array.isArray(value) ? value.length : Object.keys(value as object).length;
  let size = 0;
  for (const _ of value) size++;
  return size;
}

/** Whether a value keeps to one keyword. A malformed limit allows everything. */
type Rule<Value> = (value: Value, limit: unknown, schema: Schema) => boolean;

function bound<Value>(holds: (value: Value, limit: number, schema: Schema) => boolean): Rule<Value> {
  return (value, limit, schema) => typeof limit !== "number" || holds(value, limit, schema);
}

const atLeast = bound<unknown>((value, limit) => sizeOf(value) >= limit);
const atMost = bound<unknown>((value, limit) => sizeOf(value) <= limit);
const format: Rule<string | number> = (value, name) => typeof name !== "string" || fitsFormat(value, name);

const NUMBER_RULES: Record<string, Rule<number>> = {
  // In draft 4 and OpenAPI 3.0, the exclusive keywords are flags on the plain ones.
  minimum: bound((value, limit, schema) =>
    (schema.exclusiveMinimum as unknown) === true ? value > limit : value >= limit,
  ),
  maximum: bound((value, limit, schema) =>
    (schema.exclusiveMaximum as unknown) === true ? value < limit : value <= limit,
  ),
  exclusiveMinimum: bound((value, limit) => value > limit),
  exclusiveMaximum: bound((value, limit) => value < limit),
  multipleOf: bound((value, step) => step <= 0 || isMultipleOf(value, step)),
  format,
};

const STRING_RULES: Record<string, Rule<string>> = {
  minLength: atLeast,
  maxLength: atMost,
  pattern: (value, source) => typeof source !== "string" || matchesPattern(value, source) !== false,
  format,
  contentEncoding: (value, encoding) => encoding !== "base64" || isBase64(value),
  "x-toolgen-native": (value, kind) => {
    // Text of the wrong format is the format rule's to report.
    if (kind === "URL") return URL.canParse(value) || !fitsFormat(value, "uri");
    return kind !== "Date" || !Number.isNaN(parseDateTime(value).getTime()) || !fitsFormat(value, "date-time");
  },
};

const ARRAY_RULES: Record<string, Rule<unknown[]>> = {
  minItems: atLeast,
  maxItems: atMost,
  uniqueItems: (value, unique) => unique !== true || firstRepeat(value) < 0,
};

const OBJECT_RULES: Record<string, Rule<object>> = { minProperties: atLeast, maxProperties: atMost };

function broken<Value>(rules: Record<string, Rule<Value>>, value: Value, schema: Schema): string[] {
  const keywords: string[] = [];
  for (const keyword in schema) {
    if (Object.hasOwn(rules, keyword) && !rules[keyword]?.(value, schema[keyword], schema)) keywords.push(keyword);
  }
  return keywords;
}

/** The constraint keywords that the value itself breaks, whatever its members hold. */
export function brokenConstraints(value: unknown, schema: Schema): string[] {
  if (typeof value === "string") return broken(STRING_RULES, value, schema);
  if (typeof value === "number") return broken(NUMBER_RULES, value, schema);
  if (Array.isArray(value)) return broken(ARRAY_RULES, value, schema);
  return isObject(value) ? broken(OBJECT_RULES, value, schema) : [];
}

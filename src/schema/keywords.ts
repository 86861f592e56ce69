import { isBoolean, isNumber, isObject, isText, setOwn } from "../support/json.js";
import { compilePattern } from "./patterns.js";
import { isSchema, isSchemaType, type JsonType, type Schema } from "./schema.js";

/** What the value of a keyword must look like. */
interface Form {
  /** Completes "must be ...". */
  wanted: string;
  /** Whether the value has a meaning in some draft. */
  isUsable(value: unknown): boolean;
  /** What the 2020-12 meta-schema asks on top of that. */
  isExact?(value: unknown): boolean;
}

export interface Keyword {
  /**
   * - `constraint` narrows what a value may be. `bookkeeping` only organises the document.
   * - `wording` is prose or an example. A `note` may change what a call does, as `default` can.
   */
  role: "constraint" | "bookkeeping" | "wording" | "note";
  form?: Form;
  /** Values of other types always pass it. */
  type?: JsonType;
  /** How it holds subschemas. */
  holds?: "one" | "list" | "map";
  /** It is about the value itself and not a member, and either combines schemas or makes them conditional. */
  logic?: "combinator" | "condition";
  limit?: "lower" | "upper";
  /** It says what kind of value this is, or which members it has. */
  isStructural?: true;
  /** It describes the content of a string, which no validator checks. */
  isAdvisory?: true;
}

const isNames = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const isNameSet = (value: unknown): boolean =>
  isNames(value) && new Set(value as string[]).size === (value as string[]).length;
const isFilled = (value: unknown): boolean => Array.isArray(value) && value.length > 0;

const STRING: Form = { wanted: "a string", isUsable: isText };
const FLAG: Form = { wanted: "true or false", isUsable: isBoolean };
const ARRAY: Form = { wanted: "an array", isUsable: Array.isArray };
const BOUND: Form = { wanted: "a number", isUsable: isNumber, isExact: Number.isFinite };
const BOUND_OR_FLAG: Form = { ...BOUND, isUsable: (value) => isNumber(value) || isBoolean(value) };
const STEP: Form = { wanted: "a number above 0", isUsable: (value) => isNumber(value) && value > 0 };
const COUNT: Form = {
  wanted: "a whole number, 0 or more",
  isUsable: isNumber,
  isExact: (value) => Number.isInteger(value) && Number(value) >= 0,
};
const TYPES: Form = {
  wanted: "a type",
  isUsable: (value) => isFilled([value].flat()) && [value].flat().every(isSchemaType),
};
const NAME_LIST: Form = { wanted: "an array of different property names", isUsable: isNames, isExact: isNameSet };
const NAME_LISTS: Form = {
  wanted: "an object of arrays of names",
  isUsable: (value) => isObject(value) && Object.values(value).every(isNameSet),
};
const SCHEMA: Form = { wanted: "a schema", isUsable: isSchema };
const SCHEMA_OR_FALSE: Form = { ...SCHEMA, wanted: "a schema or false" };
const SCHEMA_OR_TUPLE: Form = { ...SCHEMA, isUsable: (value) => [value].flat().every(isSchema), isExact: isSchema };
const SCHEMA_LIST: Form = { wanted: "an array of one or more schemas", isUsable: Array.isArray, isExact: isFilled };
const SCHEMA_MAP: Form = { wanted: "an object of schemas", isUsable: isObject };

/** Keywords with one meaning share a row. The role is `constraint` unless the row gives another. */
const TABLE: [keywords: string, meaning: Partial<Keyword>][] = [
  ["type", { form: TYPES, isStructural: true }],
  ["enum", { form: ARRAY, isStructural: true }],
  ["const", { isStructural: true }],
  ["format $ref $dynamicRef", { form: STRING }],
  ["$recursiveRef", {}],
  ["anyOf oneOf allOf", { form: SCHEMA_LIST, holds: "list", logic: "combinator", isStructural: true }],
  ["not if then else", { form: SCHEMA, holds: "one", logic: "condition" }],

  ["minimum", { type: "number", form: BOUND, limit: "lower" }],
  ["maximum", { type: "number", form: BOUND, limit: "upper" }],
  ["exclusiveMinimum", { type: "number", form: BOUND_OR_FLAG, limit: "lower" }],
  ["exclusiveMaximum", { type: "number", form: BOUND_OR_FLAG, limit: "upper" }],
  ["multipleOf", { type: "number", form: STEP }],

  ["minLength", { type: "string", form: COUNT, limit: "lower" }],
  ["maxLength", { type: "string", form: COUNT, limit: "upper" }],
  ["pattern contentEncoding", { type: "string", form: STRING }],
  ["contentMediaType", { type: "string", form: STRING, isAdvisory: true }],
  ["contentSchema", { type: "string", form: SCHEMA, isAdvisory: true }],

  ["items", { type: "array", form: SCHEMA_OR_TUPLE, holds: "one", isStructural: true }],
  ["prefixItems", { type: "array", form: SCHEMA_LIST, holds: "list", isStructural: true }],
  ["additionalItems", { type: "array", holds: "one", isStructural: true }],
  ["contains unevaluatedItems", { type: "array", form: SCHEMA, holds: "one" }],
  ["minContains maxContains", { type: "array", form: COUNT }],
  ["minItems", { type: "array", form: COUNT, limit: "lower" }],
  ["maxItems", { type: "array", form: COUNT, limit: "upper" }],
  ["uniqueItems", { type: "array", form: FLAG }],

  ["properties patternProperties", { type: "object", form: SCHEMA_MAP, holds: "map", isStructural: true }],
  ["required", { type: "object", form: NAME_LIST, isStructural: true }],
  ["additionalProperties", { type: "object", form: SCHEMA_OR_FALSE, holds: "one", isStructural: true }],
  ["propertyNames unevaluatedProperties", { type: "object", form: SCHEMA_OR_FALSE, holds: "one" }],
  ["minProperties", { type: "object", form: COUNT, limit: "lower" }],
  ["maxProperties", { type: "object", form: COUNT, limit: "upper" }],
  ["dependentRequired", { type: "object", form: NAME_LISTS, logic: "condition" }],
  ["dependentSchemas", { type: "object", form: SCHEMA_MAP, holds: "map", logic: "condition" }],
  ["dependencies", { type: "object", logic: "condition" }],

  ["$defs definitions", { role: "bookkeeping", form: SCHEMA_MAP, holds: "map" }],
  ["$schema $id $anchor $dynamicAnchor", { role: "bookkeeping", form: STRING }],
  // `modernise` turns it into constraints.
  ["nullable", { role: "bookkeeping", isStructural: true }],
  ["title description $comment", { role: "wording", form: STRING }],
  ["examples", { role: "wording", form: ARRAY }],
  ["example", { role: "wording" }],
  ["deprecated readOnly writeOnly", { role: "note", form: FLAG }],
];

const MEANING_BY_KEYWORD = new Map<string, Keyword>(
  TABLE.flatMap(([keywords, meaning]) =>
    keywords.split(" ").map((name) => [name, { role: "constraint", ...meaning }] as const),
  ),
);
const PLAIN_NOTE: Keyword = { role: "note" };

/** Any key that the table lacks, such as `default` or a vendor's own, is a note that may hold anything. */
export function keywordInfo(keyword: string): Keyword {
  return MEANING_BY_KEYWORD.get(keyword) ?? PLAIN_NOTE;
}

export function keywordsWhere(test: (meaning: Keyword) => unknown): string[] {
  return [...MEANING_BY_KEYWORD.keys()].filter((keyword) => test(keywordInfo(keyword)));
}

export const COMBINATORS: readonly string[] = keywordsWhere(({ logic }) => logic === "combinator");
export const LIMITS: Readonly<Record<"lower" | "upper", readonly string[]>> = {
  lower: keywordsWhere(({ limit }) => limit === "lower"),
  upper: keywordsWhere(({ limit }) => limit === "upper"),
};
export const CONDITIONS: readonly string[] = keywordsWhere(({ logic }) => logic === "condition");

export function isConstraint(keyword: string): boolean {
  return keywordInfo(keyword).role === "constraint";
}

export function hasAnyKeyword(schema: Schema, keywords: readonly string[]): boolean {
  return keywords.some((keyword) => schema[keyword] !== undefined);
}

/** Whether a keyword's value means something: it has a usable form, its members are schemas and its patterns compile. */
export function isWellFormed(keyword: string, value: unknown): boolean {
  const { form, holds } = keywordInfo(keyword);
  if (form?.isUsable(value) === false) return false;
  if ((holds === "list" || holds === "map") && !Object.values(value as object).every(isSchema)) return false;
  const patterns =
    keyword === "patternProperties" ? Object.keys(value as object) : keyword === "pattern" ? [value] : [];
  return patterns.every((source) => compilePattern(String(source)) instanceof RegExp);
}

/** A keyword that is not well formed, or that offers a choice among nothing. */
export function findMalformed(schema: Schema): string | undefined {
  return Object.keys(schema).find((keyword) => {
    const value = schema[keyword];
    const isChoice = keyword === "enum" || COMBINATORS.includes(keyword);
    return value !== undefined && (!isWellFormed(keyword, value) || (isChoice && !isFilled(value)));
  });
}

/** Splits a schema into the keywords that pass the test and the rest. */
export function partition(schema: Schema, test: (keyword: string) => boolean): [Schema, Schema] {
  const passed: Schema = {};
  const rest: Schema = {};
  for (const keyword of Object.keys(schema)) {
    const value = schema[keyword];
    if (value !== undefined) setOwn(test(keyword) ? passed : rest, keyword, value);
  }
  return [passed, rest];
}

import { fitsFormat, isBase64, parseDateTime } from "../schema/formats.js";
import { keywordInfo } from "../schema/keywords.js";
import { matchesPattern } from "../schema/patterns.js";
import type { Schema } from "../schema/schema.js";
import { jsonTypeOf } from "../schema/types.js";
import { isMultipleOf } from "../support/decimal.js";
import { getOwn, isNumber, isText } from "../support/json.js";
import { firstRepeat } from "./repeats.js";

/** What JSON Schema counts: a string's code points, an array's items, an object's keys. */
export function sizeOf(value: unknown): number {
  if (typeof value !== "string") return Array.isArray(value) ? value.length : Object.keys(value as object).length;
  let size = 0;
  for (const _ of value) size++;
  return size;
}

/** For each constraint on a value itself, whether the value keeps to it. A malformed argument allows everything. */
const CONSTRAINT_TESTS: Record<string, (value: never, argument: unknown) => boolean> = {
  minimum: (value: number, limit) => !isNumber(limit) || value >= limit,
  maximum: (value: number, limit) => !isNumber(limit) || value <= limit,
  exclusiveMinimum: (value: number, limit) => !isNumber(limit) || value > limit,
  exclusiveMaximum: (value: number, limit) => !isNumber(limit) || value < limit,
  multipleOf: (value: number, step) => !isNumber(step) || step <= 0 || isMultipleOf(value, step),
  pattern: (value: string, source) => !isText(source) || matchesPattern(value, source) !== false,
  format: (value: unknown, name) => !isText(name) || fitsFormat(value, name),
  contentEncoding: (value: string, encoding) => encoding !== "base64" || isBase64(value),
  uniqueItems: (value: unknown[], unique) => unique !== true || firstRepeat(value) < 0,
  "x-toolgen-native": (value: unknown, kind) => {
    if (!isText(value)) return true;
    // Text of the wrong format is reported under `format`, so it passes here.
    if (kind === "URL") return URL.canParse(value) || !fitsFormat(value, "uri");
    return kind !== "Date" || !Number.isNaN(parseDateTime(value).getTime()) || !fitsFormat(value, "date-time");
  },
};

/** Whether a value keeps to one keyword, whatever its members hold. */
export function keepsTo(value: unknown, keyword: string, argument: unknown): boolean {
  const { type, limit } = keywordInfo(keyword);
  if (type !== undefined && type !== jsonTypeOf(value)) return true;
  const test = getOwn(CONSTRAINT_TESTS, keyword);
  if (test) return test(value as never, argument);
  if (limit === undefined || !isNumber(argument)) return true;
  return limit === "lower" ? sizeOf(value) >= argument : sizeOf(value) <= argument;
}

export function brokenConstraints(value: unknown, schema: Schema): string[] {
  // A pattern or a format may take far longer than linear time, and the length limit is what bounds that.
  if (schema.maxLength !== undefined && !keepsTo(value, "maxLength", schema.maxLength)) return ["maxLength"];
  return Object.keys(schema).filter((keyword) => !keepsTo(value, keyword, schema[keyword]));
}

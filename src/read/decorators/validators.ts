// What class-validator's decorators ask for, as keywords that tell the model what to send. None may refuse a value that
// its decorator accepts.
import { patternOfRegExp } from "../../schema/regexp.js";
import type { Schema } from "../../schema/schema.js";
import { getOwn, type Json } from "../../support/json.js";
import { escapePattern } from "../types/schema/pattern.js";
import { type Argument, isOptions } from "./arguments.js";

/** What a decorator allows: values of one type that keep to some keywords, or those listed. With neither, any but null. */
export interface Requirement {
  type?: "string" | "number" | "boolean" | "array" | "object" | "Date";
  keywords?: Schema;
  values?: Json[];
  /** For the description, where the keywords say less than the decorator does. */
  says?: string;
}

/** Undefined where no keyword means the same as the decorator with these arguments. */
type Translate = (...args: Argument[]) => Requirement | undefined;

const HEX = "[\\da-fA-F]";
const ISO_DATE = "A date or a time in ISO 8601, such as 2030-01-31 or 2030-01-31T09:00:00Z.";

const ofString = (keywords: Schema = {}): Requirement => ({ type: "string", keywords });
const described = (says: string): Translate => always({ type: "string", says });
const ofNumber = (keywords: Schema = {}): Requirement => ({ type: "number", keywords });
const ofArray = (keywords: Schema = {}): Requirement => ({ type: "array", keywords });

const isCount = (value: Argument): value is number => Number.isSafeInteger(value) && Number(value) >= 0;
const isScalar = (value: Argument): value is string | number | boolean | null =>
  value === null || ["string", "number", "boolean"].includes(typeof value);
const isUnset = (options: Argument): boolean =>
  options === undefined || (isOptions(options) && Object.keys(options).length === 0);

const always =
  (requirement: Requirement): Translate =>
  () =>
    requirement;
/** For a decorator whose first argument, its options, changes what it accepts. */
const byDefault =
  (requirement: Requirement): Translate =>
  (options) =>
    isUnset(options) ? requirement : undefined;
const counted =
  (make: (count: number) => Requirement): Translate =>
  (count) =>
    isCount(count) ? make(count) : undefined;
const bound =
  (keyword: string): Translate =>
  (limit) =>
    typeof limit === "number" ? ofNumber({ [keyword]: limit }) : undefined;

export function oneOfValues(listed: Argument): Requirement | undefined {
  const values = isOptions(listed) ? Object.values(listed) : listed;
  return Array.isArray(values) && values.every(isScalar) ? { values: values as Json[] } : undefined;
}

function matching(expression: Argument, flags: Argument): Requirement | undefined {
  const pattern =
    expression instanceof RegExp
      ? patternOfRegExp(expression.source, expression.flags)
      : typeof expression === "string" && typeof flags !== "symbol"
        ? patternOfRegExp(expression, typeof flags === "string" ? flags : "")
        : undefined;
  return pattern === undefined ? undefined : ofString({ pattern });
}

function uuid(version: Argument): Requirement | undefined {
  const versions: Argument[] = Array.isArray(version) ? version : [version ?? "all"];
  const digits = versions.map((one) => (one === "all" ? "1-8" : isScalar(one) ? String(one) : ""));
  if (!digits.every((digit) => /^[1-8](?:-8)?$/.test(digit))) return undefined;
  return {
    ...ofString({ format: "uuid" }),
    says: digits.includes("1-8") ? "" : `UUID version ${digits.join(" or ")}.`,
  };
}

function anyNumber(options: Argument): Requirement | undefined {
  const places = isOptions(options) ? options.maxDecimalPlaces : options;
  if (places === undefined) return ofNumber();
  return isCount(places) ? { type: "number", says: `At most ${places} decimal places.` } : undefined;
}

/** By name: how many arguments come before the validation options, and what the decorator asks for. */
const VALIDATORS: Readonly<Record<string, [arity: number, translate: Translate]>> = {
  IsDefined: [0, always({})],
  IsNotEmpty: [0, always({ keywords: { minLength: 1 } })],
  Equals: [1, (value) => oneOfValues([value])],
  IsIn: [1, oneOfValues],
  IsEnum: [1, oneOfValues],
  IsBoolean: [0, always({ type: "boolean" })],
  IsObject: [0, always({ type: "object" })],
  IsDate: [0, always({ type: "Date" })],

  IsNumber: [1, anyNumber],
  IsInt: [0, always(ofNumber({ type: "integer" }))],
  Min: [1, bound("minimum")],
  Max: [1, bound("maximum")],
  IsPositive: [0, always(ofNumber({ exclusiveMinimum: 0 }))],
  IsNegative: [0, always(ofNumber({ exclusiveMaximum: 0 }))],
  IsDivisibleBy: [1, (step) => (isCount(step) && step > 0 ? ofNumber({ multipleOf: step }) : undefined)],
  IsLatitude: [0, always({ keywords: { minimum: -90, maximum: 90 } })],
  IsLongitude: [0, always({ keywords: { minimum: -180, maximum: 180 } })],

  IsString: [0, always(ofString())],
  MinLength: [1, counted((minLength) => ofString({ minLength }))],
  MaxLength: [1, counted((maxLength) => ofString({ maxLength }))],
  Length: [
    2,
    (min, max) =>
      isCount(min) && (max === undefined || isCount(max))
        ? ofString({ minLength: min || undefined, maxLength: max })
        : undefined,
  ],
  Matches: [2, matching],
  Contains: [1, (part) => (typeof part === "string" ? ofString({ pattern: escapePattern(part) }) : undefined)],
  IsEmail: [1, described("Checked as an email address, such as name@example.com.")],
  IsUrl: [1, described("Checked as a web address, such as https://example.com/page.")],
  IsFQDN: [1, described("Checked as a domain name, such as example.com.")],
  IsIP: [
    1,
    (version) =>
      version === 4 || version === "4"
        ? ofString({ format: "ipv4" })
        : { type: "string", says: "Checked as an IP address, in its usual notation." },
  ],
  IsUUID: [1, uuid],
  IsDateString: [1, described(ISO_DATE)],
  IsISO8601: [1, described(ISO_DATE)],
  IsAlpha: [1, byDefault(ofString({ pattern: "^[a-zA-Z]+$" }))],
  IsAlphanumeric: [1, byDefault(ofString({ pattern: "^[a-zA-Z\\d]+$" }))],
  IsNumberString: [1, byDefault(ofString({ pattern: "^[+-]?(?:\\d*\\.)?\\d+$" }))],
  IsBooleanString: [0, always({ values: ["true", "false", "1", "0"] })],
  IsHexColor: [0, always(ofString({ pattern: `^#?(?:${HEX}{3,4}|${HEX}{6}|${HEX}{8})$` }))],
  IsMongoId: [0, always({ type: "string", says: "A MongoDB id: 24 hexadecimal digits." })],

  IsArray: [0, always(ofArray())],
  ArrayNotEmpty: [0, always(ofArray({ minItems: 1 }))],
  ArrayMinSize: [1, counted((minItems) => ofArray({ minItems }))],
  ArrayMaxSize: [1, counted((maxItems) => ofArray({ maxItems }))],
  ArrayUnique: [1, (by) => (by === undefined || isOptions(by) ? ofArray({ uniqueItems: true }) : undefined)],
};

/** These two take their validation options in the place of an argument that is left out. */
const OPTIONS_MAY_COME_EARLY = new Set(["Matches", "ArrayUnique"]);

/** Undefined for a decorator that has no keyword. */
export function translateValidator(
  name: string,
  args: Argument[],
): { requirement: Requirement | undefined; options: Argument } | undefined {
  const [arity, translate] = getOwn(VALIDATORS, name) ?? [];
  if (arity === undefined || !translate) return undefined;
  const early = OPTIONS_MAY_COME_EARLY.has(name) && isOptions(args[arity - 1]) ? args[arity - 1] : undefined;
  return { requirement: translate(...args.slice(0, arity)), options: args[arity] ?? early };
}

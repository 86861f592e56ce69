import { FORMAT_SAMPLES } from "../schema/formats.js";
import { type Keyword, keywordInfo, keywordsWhere } from "../schema/keywords.js";
import { propertiesOf, requiredOf, shapeOf } from "../schema/members.js";
import type { Schema } from "../schema/schema.js";
import { jsonTypeOf, literalsOf, typesOf } from "../schema/types.js";
import { scalarsOf, unionOf } from "../schema/union.js";
import { getOwn, isNumber, isObject, isText, keysOf } from "../support/json.js";
import { closest } from "../support/suggest.js";
import { countOf } from "../support/wording.js";
import { sizeOf } from "./constraints.js";
import { keyText, listText, shorten, valueText } from "./issue.js";
import { firstRepeat } from "./repeats.js";

const LONGEST_PATTERN = 200;

const withArticle = (noun: string): string => `${/^[aeio]/.test(noun) ? "an" : "a"} ${noun}`;
const patternText = (pattern: string): string => `/${shorten(pattern, LONGEST_PATTERN)}/`;
const literalText = (value: unknown): string => shorten(JSON.stringify(value), LONGEST_PATTERN);

function formatText(format: string): string {
  const sample = getOwn(FORMAT_SAMPLES, format);
  return `a valid ${shorten(format, LONGEST_PATTERN)}${sample ? `, like "${sample}"` : ""}`;
}

function typeText(type: string, shape: Schema): string {
  if (type === "null") return type;
  if (type === "boolean") return "true or false";
  if (type === "object" && requiredOf(shape).length > 0) {
    return `an object with ${listText(requiredOf(shape).map(keyText), "and")}`;
  }
  if (type !== "string") return withArticle(type);
  if (shape["x-toolgen-native"] === "bigint") return 'a whole number as a string, like "123"';
  if (shape.contentEncoding === "base64") return "base64 text";
  if (typeof shape.format === "string") return formatText(shape.format);
  return typeof shape.pattern === "string" ? `a string matching ${patternText(shape.pattern)}` : "a string";
}

/** The things that a schema allows, each in a few words. */
function alternatives(schema: Schema, root: Schema): string[] {
  const shape = shapeOf(schema, root);
  const members = shape.anyOf ?? shape.oneOf;
  const shapes = Array.isArray(members) ? unionOf(members, root).branches.map((branch) => branch.shape) : [shape];
  const texts = shapes.flatMap((member) => {
    return literalsOf(member)?.map(literalText) ?? typesOf(member).map((type) => typeText(type, member));
  });
  return [...new Set(texts)];
}

function suggestion(value: unknown, literals: readonly unknown[]): string {
  const words = literals.filter((literal) => typeof literal === "string");
  const near = typeof value === "string" && literals.length > 1 ? closest(value, words) : undefined;
  return near === undefined || near === value ? "" : `; did you mean ${literalText(near)}?`;
}

const whatCame = (value: unknown): string => (value === undefined ? "missing" : `got ${valueText(value)}`);

/** For a value that is missing, or not the kind of thing that the schema allows. */
export function explainKind(value: unknown, schema: unknown, root: Schema): string {
  if (!isObject(schema)) return whatCame(value);
  const allowed = alternatives(schema, root);
  if (allowed.length === 0) return value === undefined ? "missing" : `${whatCame(value)}, which is not allowed`;
  const shape = shapeOf(schema, root);
  const members = Array.isArray(shape.anyOf) ? shape.anyOf : [shape];
  const literals = members.flatMap((member) => scalarsOf(member, root) ?? []);
  return `${whatCame(value)}; use ${listText(allowed)}${suggestion(value, literals)}`;
}

/** For a discriminator that names no branch. A suggestion is added only where the list had to be cut. */
export function explainDiscriminator(value: unknown, literals: readonly unknown[]): string {
  const list = listText(literals.map(literalText));
  return `${whatCame(value)}; use ${list}${list.endsWith(" more") ? suggestion(value, literals) : ""}`;
}

export function explainUnknownKey(key: string, value: Record<string, unknown>, schema: Schema): string {
  const declared = Object.keys(propertiesOf(schema));
  const unused = declared.filter((name) => !Object.hasOwn(value, name));
  const near = closest(key, unused);
  if (near !== undefined) return `unknown; did you mean ${keyText(near)}?`;
  const patterns = keysOf(schema.patternProperties);
  const allowed = [...declared.map(keyText), ...patterns.map((pattern) => `those matching ${patternText(pattern)}`)];
  return allowed.length === 0
    ? "unknown; no keys are allowed here"
    : `unknown; allowed keys: ${listText(allowed, "and")}`;
}

const SIZE_UNITS: Record<string, string> = { string: "character", array: "item", object: "key" };

/** States all the limits on values of this type, not only the broken one. */
function explainLimits(value: unknown, schema: Schema): string {
  const keywords = keywordsWhere(({ type, limit }) => limit && type === jsonTypeOf(value));
  const side = (wanted: Keyword["limit"], inclusive: string, exclusive: string): string[] =>
    keywords
      .filter((keyword) => keywordInfo(keyword).limit === wanted && isNumber(schema[keyword]))
      .map((keyword) => `${keyword.startsWith("exclusive") ? exclusive : inclusive} ${schema[keyword]}`);
  const range = [...side("lower", "at least", "more than"), ...side("upper", "at most", "less than")].join(" and ");
  const unit = SIZE_UNITS[jsonTypeOf(value)];
  if (unit === undefined) return `${whatCame(value)}; use ${range}`;
  const [least, most] = keywords.map((keyword) => schema[keyword]);
  const size = countOf(sizeOf(value), unit);
  return `got ${isText(value) ? `${valueText(value)} (${size})` : size}; use ${least === most ? `exactly ${least}` : range}`;
}

/** For a keyword that `brokenConstraints` named. */
export function explainConstraint(value: unknown, schema: Schema, keyword: string): string {
  const got = whatCame(value);
  if (keywordInfo(keyword).limit) return explainLimits(value, schema);
  if (keyword === "multipleOf") return `${got}; use a multiple of ${schema.multipleOf}`;
  if (keyword === "uniqueItems") {
    const at = firstRepeat(value as unknown[]);
    return `got ${valueText((value as unknown[])[at])} again at [${at}]; use each item once`;
  }
  const native = schema["x-toolgen-native"];
  if (keyword === "x-toolgen-native") return `${got}; use ${formatText(native === "URL" ? "url" : "date-time")}`;
  // The rest say what kind of string it must be: `pattern`, `format` and `contentEncoding`.
  return `${got}; use ${typeText("string", { [keyword]: schema[keyword], "x-toolgen-native": native })}`;
}

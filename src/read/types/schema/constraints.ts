import type { Location } from "../../../model/tool.js";
import { isKnownFormat } from "../../../schema/formats.js";
import { keywordInfo } from "../../../schema/keywords.js";
import { compilePattern } from "../../../schema/patterns.js";
import type { SchemaType } from "../../../schema/schema.js";
import { isMultipleOf } from "../../../support/decimal.js";
import { closest } from "../../../support/suggest.js";
import type { Tag } from "../../doc/comment.js";
import { COUNT_LIMITS, NUMBER_LIMITS } from "../../doc/tag-names.js";
import { exactText } from "../../doc/tag-value.js";
import { merged } from "../../merged.js";
import { type Draft, expanded, META, withMeta } from "../draft.js";
import { bothPatterns } from "./pattern.js";

export interface Constraint {
  keyword: string;
  value: number | string | boolean;
  /** The JSON type that it can narrow. */
  appliesTo: "number" | "string" | "array" | "object";
}

export interface TagError {
  message: string;
  hint: string;
}

const COMMON_FORMATS = ["date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uri", "uuid"];
const NUMBER_FORMATS = new Set(["int32", "int64", "float", "double"]);
const NUMBER_TEXT = /^[+-]?(?:\d[\d_]*(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

function invalidValue({ name, spelling = name, text }: Tag, needs: string, example: string): TagError {
  const found = text === "" ? "has no value" : `has the value ${JSON.stringify(text)}`;
  return {
    message: `@${spelling} ${found}, but needs ${needs}`,
    hint: `write it as in \`@${name} ${example}\`, with any prose before the tag`,
  };
}

function parseLimit(tag: Tag, isCount: boolean): Constraint | TagError {
  const value = NUMBER_TEXT.test(tag.text) ? Number(tag.text.replaceAll("_", "")) + 0 : Number.NaN;
  if (isCount && !(Number.isSafeInteger(value) && value >= 0))
    return invalidValue(tag, "a whole number, zero or more", "1");
  if (!Number.isFinite(value)) return invalidValue(tag, "a number or the name of a constant", "10");
  if (tag.name === "multipleOf" && value <= 0) return invalidValue(tag, "a number above zero", "0.01");
  return { keyword: tag.name, value, appliesTo: keywordInfo(tag.name).type as Constraint["appliesTo"] };
}

function parsePatternTag(tag: Tag): Constraint | TagError {
  const literal = /^\/(\^.*|.*\$)\/([a-z]*)$/s.exec(tag.text);
  if (literal?.[2] && literal[2] !== "u") return invalidValue(tag, "a pattern without flags", "^[a-zA-Z]+$");
  const value =
    exactText(tag.text) ??
    (literal?.[1] ?? /^["`](\^.*)["`]$/s.exec(tag.text)?.[1] ?? tag.text).replaceAll("*\\/", "*/");
  const pattern = compilePattern(value);
  if (value !== "" && pattern instanceof RegExp && pattern.unicode)
    return { keyword: "pattern", value, appliesTo: "string" };
  return invalidValue(tag, "a regular expression that is valid with the `u` flag", "^[a-z-]+$");
}

function parseFormat(tag: Tag): Constraint | TagError {
  const appliesTo = NUMBER_FORMATS.has(tag.text) ? "number" : "string";
  if (isKnownFormat(tag.text)) return { keyword: "format", value: tag.text, appliesTo };
  const meant = closest(tag.text, COMMON_FORMATS);
  const { message } = invalidValue(tag, "a format that can be enforced", "");
  return {
    message,
    hint: meant ? `write \`@format ${meant}\`` : `use @pattern, or one of ${COMMON_FORMATS.join(", ")}`,
  };
}

/** A flag's value: nothing, `true` or `false`. */
export function parseFlag(tag: Tag): boolean | TagError {
  if (tag.text === "" || tag.text === "true") return true;
  return tag.text === "false" ? false : invalidValue(tag, "no value, or `false`", "false");
}

/** Reads one of the constraint tags. Undefined for a flag that is switched off. */
export function parseConstraint(tag: Tag): Constraint | TagError | undefined {
  if ((NUMBER_LIMITS as readonly string[]).includes(tag.name)) return parseLimit(tag, false);
  if ((COUNT_LIMITS as readonly string[]).includes(tag.name)) return parseLimit(tag, true);
  if (tag.name === "pattern") return parsePatternTag(tag);
  if (tag.name === "format") return parseFormat(tag);
  // tsoa's `@isInt` may be followed by an error message.
  const flag = tag.spelling?.startsWith("is")
    ? true
    : tag.name !== "asType"
      ? parseFlag(tag)
      : /^int(?:eger)?$/.test(tag.text) || invalidValue(tag, "`integer`", "integer");
  if (flag !== true) return flag || undefined;
  return tag.name === "uniqueItems"
    ? { keyword: "uniqueItems", value: true, appliesTo: "array" }
    : { keyword: "type", value: "integer", appliesTo: "number" };
}

/**
 * Combines two values of one keyword so that both hold: `@minimum 1` on an alias and `@minimum 5` on its use give 5.
 */
function stricter({ keyword, value }: Constraint, before: unknown): Constraint["value"] {
  if (typeof before === "string" && keyword === "pattern") return bothPatterns(before, String(value));
  if (typeof before !== "number" || typeof value !== "number") return value;
  if (keyword !== "multipleOf")
    return keywordInfo(keyword).limit === "lower" ? Math.max(before, value) : Math.min(before, value);
  for (let times = 1; times <= 1000; times++) {
    const multiple = Number((value * times).toPrecision(15));
    if (isMultipleOf(multiple, before)) return multiple;
  }
  return Number((value * before).toPrecision(15));
}

/** Whether a keyword that has the value `present` already says all that the constraint does. */
export function isImplied(constraint: Constraint, present: unknown): boolean {
  return stricter(constraint, present) === present;
}

export function canConstrain(draft: Draft, { keyword, value, appliesTo }: Constraint): boolean {
  const type = draft.type as SchemaType | undefined;
  if ((type === "integer" ? "number" : type) !== appliesTo) return false;
  // A Date or a bigint is sent as a string of a fixed form, so string tags such as `@maxLength` do not apply.
  const native = draft["x-toolgen-native"];
  if (native === "Date" && keyword === "format") return value === "date" || value === "date-time";
  return (
    appliesTo !== "string" ||
    native === undefined ||
    draft[keyword] === value ||
    (keyword !== "format" && native !== "Date" && native !== "bigint")
  );
}

/** Adds the constraint to every alternative of the matching type. Undefined if there is none. */
export function constrain(
  draft: Draft,
  constraint: Constraint,
  tag: Tag | undefined,
  at: Location | undefined,
): Draft | undefined {
  const node = expanded(draft);
  if (node.anyOf) {
    const narrowed = node.anyOf.map((member) => constrain(member, constraint, tag, at));
    return narrowed.some(Boolean)
      ? { ...node, anyOf: node.anyOf.map((member, index) => narrowed[index] ?? member) }
      : undefined;
  }
  // The kind of a recursive reference is not known yet, so the keyword is put beside its `$ref` unchecked.
  if (!node[META]?.shared && !canConstrain(node, constraint)) return undefined;
  const { keyword } = constraint;
  const keywords = merged(node[META]?.keywords ?? {});
  if (at) keywords[keyword] = at;
  const enforces = node[META]?.enforces && [...node[META].enforces, keyword];
  const narrowed = withMeta(node, {
    keywords,
    enforces,
    limitedBy: [...(node[META]?.limitedBy ?? []), ...(tag ? [tag] : [])],
  });
  narrowed[keyword] = stricter(constraint, node[keyword]);
  return narrowed;
}

export function mismatchError(tag: Tag, { appliesTo }: Constraint, draft: Draft): TagError {
  const node = expanded(draft);
  const [first = node] = (node.anyOf ?? []).map(expanded);
  const actual = first["x-toolgen-native"] ?? first.type ?? "value of any type";
  const message = `@${tag.name} is for ${/^[ao]/.test(appliesTo) ? "an" : "a"} ${appliesTo}, and this is ${/^[aeiou]/.test(String(actual)) ? "an" : "a"} ${actual}`;
  if (first.type === "array" && appliesTo !== "array") {
    return {
      message,
      hint: "use @minItems or @maxItems for the list; for its elements, put the tag on a type alias and use that",
    };
  }
  const instead =
    first.type === "string" && !first["x-toolgen-native"] ? "use @minLength, @maxLength or @pattern, or " : "";
  return { message, hint: `${instead}remove the tag` };
}

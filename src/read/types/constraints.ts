import type { Location } from "../../model/tool.js";
import { isKnownFormat } from "../../schema/formats.js";
import type { SchemaType } from "../../schema/schema.js";
import { isMultipleOf } from "../../support/decimal.js";
import { closest } from "../../support/suggest.js";
import type { Tag } from "../doc/comment.js";
import { COUNT_LIMITS, NUMBER_LIMITS } from "../doc/tag-names.js";
import { merged } from "../merged.js";
import { type Draft, expanded, NOTES, withNotes } from "./draft.js";
import { bothPatterns } from "./pattern.js";

export interface Constraint {
  keyword: string;
  value: number | string | boolean;
  /** The JSON type that it can narrow. */
  fits: "number" | "string" | "array";
}

export interface Fault {
  message: string;
  hint: string;
}

const COMMON_FORMATS = ["date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uri", "uuid"];
const NUMBER_FORMATS = new Set(["int32", "int64", "float", "double"]);
const NUMBER_TEXT = /^[+-]?(?:\d[\d_]*(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

function refuse({ name, text }: Tag, needs: string, example: string): Fault {
  const found = text === "" ? "has no value" : `has the value ${JSON.stringify(text)}`;
  return {
    message: `@${name} ${found}, but needs ${needs}`,
    hint: `write it as in \`@${name} ${example}\`, with any prose before the tag`,
  };
}

function parseLimit(tag: Tag, isCount: boolean): Constraint | Fault {
  const value = NUMBER_TEXT.test(tag.text) ? Number(tag.text.replaceAll("_", "")) + 0 : Number.NaN;
  if (isCount && !(Number.isSafeInteger(value) && value >= 0)) return refuse(tag, "a whole number, zero or more", "1");
  if (!Number.isFinite(value)) return refuse(tag, "a number", "10");
  if (tag.name === "multipleOf" && value <= 0) return refuse(tag, "a number above zero", "0.01");
  return { keyword: tag.name, value, fits: !isCount ? "number" : tag.name.endsWith("Items") ? "array" : "string" };
}

function parsePattern(tag: Tag): Constraint | Fault {
  const literal = /^\/(\^.*|.*\$)\/([a-z]*)$/s.exec(tag.text);
  if (literal?.[2] && literal[2] !== "u") return refuse(tag, "a pattern without flags", "^[a-zA-Z]+$");
  const value = (literal?.[1] ?? /^["`](\^.*)["`]$/s.exec(tag.text)?.[1] ?? tag.text).replaceAll("*\\/", "*/");
  try {
    if (value !== "" && new RegExp(value, "u")) return { keyword: "pattern", value, fits: "string" };
  } catch {
    // The engine's own words for the fault differ between versions of Node.
  }
  return refuse(tag, "a regular expression that is valid with the `u` flag", "^[a-z-]+$");
}

function parseFormat(tag: Tag): Constraint | Fault {
  const fits = NUMBER_FORMATS.has(tag.text) ? "number" : "string";
  if (isKnownFormat(tag.text)) return { keyword: "format", value: tag.text, fits };
  const meant = closest(tag.text, COMMON_FORMATS);
  const { message } = refuse(tag, "a format that can be enforced", "");
  return {
    message,
    hint: meant ? `write \`@format ${meant}\`` : `use @pattern, or one of ${COMMON_FORMATS.join(", ")}`,
  };
}

/** A flag's value: nothing, `true` or `false`. */
export function parseFlag(tag: Tag): boolean | Fault {
  if (tag.text === "" || tag.text === "true") return true;
  return tag.text === "false" ? false : refuse(tag, "no value, or `false`", "false");
}

/** Reads one of the constraint tags. Undefined for a flag that is switched off. */
export function parseConstraint(tag: Tag): Constraint | Fault | undefined {
  if ((NUMBER_LIMITS as readonly string[]).includes(tag.name)) return parseLimit(tag, false);
  if ((COUNT_LIMITS as readonly string[]).includes(tag.name)) return parseLimit(tag, true);
  if (tag.name === "pattern") return parsePattern(tag);
  if (tag.name === "format") return parseFormat(tag);
  const flag = tag.name !== "asType" ? parseFlag(tag) : tag.text === "integer" || refuse(tag, "`integer`", "integer");
  if (flag !== true) return flag || undefined;
  return tag.name === "uniqueItems"
    ? { keyword: "uniqueItems", value: true, fits: "array" }
    : { keyword: "type", value: "integer", fits: "number" };
}

/** A type's promise and its user's both hold, so the stricter one is kept. */
function stricter({ keyword, value }: Constraint, before: unknown): Constraint["value"] {
  if (typeof before === "string" && keyword === "pattern") return bothPatterns(before, String(value));
  if (typeof before !== "number" || typeof value !== "number") return value;
  if (keyword !== "multipleOf") return /min/i.test(keyword) ? Math.max(before, value) : Math.min(before, value);
  for (let times = 1; times <= 1000; times++) {
    const multiple = Number((value * times).toPrecision(15));
    if (isMultipleOf(multiple, before)) return multiple;
  }
  return Number((value * before).toPrecision(15));
}

function takes(draft: Draft, { keyword, value, fits }: Constraint): boolean {
  const type = draft.type as SchemaType | undefined;
  if ((type === "integer" ? "number" : type) !== fits) return false;
  // The JSON form of a Date or a bigint is fixed, and a tag about text says nothing of the value.
  const native = draft["x-toolgen-native"];
  return (
    fits !== "string" ||
    native === undefined ||
    draft[keyword] === value ||
    (keyword !== "format" && native !== "Date" && native !== "bigint")
  );
}

/** Narrows every alternative that the constraint fits. Undefined if there is none. */
export function constrain(draft: Draft, constraint: Constraint, at: Location | undefined): Draft | undefined {
  const node = expanded(draft);
  if (node.anyOf) {
    const narrowed = node.anyOf.map((member) => constrain(member, constraint, at));
    return narrowed.some(Boolean)
      ? { ...node, anyOf: node.anyOf.map((member, index) => narrowed[index] ?? member) }
      : undefined;
  }
  // A type that is still being read refers to itself here, and the keyword goes beside the reference.
  if (!node[NOTES]?.shared && !takes(node, constraint)) return undefined;
  const { keyword } = constraint;
  const keywords = merged(node[NOTES]?.keywords ?? {});
  if (at) keywords[keyword] = at;
  const narrowed = withNotes(node, { keywords });
  narrowed[keyword] = stricter(constraint, node[keyword]);
  return narrowed;
}

export function misfit(tag: Tag, { fits }: Constraint, draft: Draft): Fault {
  const node = expanded(draft);
  const [first = node] = (node.anyOf ?? []).map(expanded);
  const actual = first["x-toolgen-native"] ?? first.type ?? "value of any type";
  const message = `@${tag.name} is for ${fits === "array" ? "an array" : `a ${fits}`}, and this is ${/^[aeiou]/.test(String(actual)) ? "an" : "a"} ${actual}`;
  if (first.type === "array" && fits !== "array") {
    return {
      message,
      hint: "use @minItems or @maxItems for the list; for its elements, put the tag on a type alias and use that",
    };
  }
  const instead =
    first.type === "string" && !first["x-toolgen-native"] ? "use @minLength, @maxLength or @pattern, or " : "";
  return { message, hint: `${instead}remove the tag` };
}

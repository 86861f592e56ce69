import { closest } from "../../support/suggest.js";

export const NUMBER_LIMITS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"] as const;
export const COUNT_LIMITS = [
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "minProperties",
  "maxProperties",
] as const;
export const HINT_TAGS = ["readOnly", "destructive", "idempotent", "openWorld"] as const;

/** Tags that narrow a value. */
export const CONSTRAINT_TAGS: ReadonlySet<string> = new Set([
  ...NUMBER_LIMITS,
  ...COUNT_LIMITS,
  ...["integer", "asType", "pattern", "format", "uniqueItems"],
]);

/** Tags that belong on a value and never on a tool. */
export const VALUE_TAGS: ReadonlySet<string> = new Set([...CONSTRAINT_TAGS, "default", "ignore"]);

/** Tags that a value and a tool may both carry. */
export const SHARED_TAGS: ReadonlySet<string> = new Set(["example", "deprecated", "toolgen-ignore", "schema"]);

/** Tags that are words of prose too, so in the middle of a line they count only after `@tool` or a tag like it. */
export const SERVER_TAGS: ReadonlySet<string> = new Set([
  "group",
  "scope",
  "meta",
  "icon",
  "confirm",
  "mimeType",
  "alwaysLoad",
]);

/** Tags that mark a function as a resource or a prompt. */
export const OFFER_TAGS: ReadonlySet<string> = new Set(["mcpResource", "mcpPrompt"]);

/** Tags whose value is never prose. */
export const TERSE_TAGS: ReadonlySet<string> = new Set([
  "tool",
  "strict",
  "lastYield",
  "schema",
  ...HINT_TAGS,
  ...SERVER_TAGS,
  ...OFFER_TAGS,
]);

/** Tags whose value ends with their line. The lines below them are prose again. */
export const ONE_LINE_TAGS: ReadonlySet<string> = new Set([
  ...VALUE_TAGS,
  ...HINT_TAGS,
  ...OFFER_TAGS,
  ...["tool", "title", "strict", "lastYield", "toolgen-ignore", "schema"],
]);

export const KNOWN_TAGS: ReadonlySet<string> = new Set([
  ...ONE_LINE_TAGS,
  ...SHARED_TAGS,
  ...["description", "param", "returns", "remarks"],
]);

/** JSDoc's other spellings of known tags. */
export const TAG_ALIASES: ReadonlyMap<string, string> = new Map([
  ["return", "returns"],
  ["arg", "param"],
  ["argument", "param"],
  ["desc", "description"],
  ["summary", "description"],
]);

/** Our name for a tag of another tool: `@TJS-minimum`, `@TJS-type integer`, `@type int`, tsoa's `@isInt` or MCP's `@readOnlyHint`. */
export function ownSpelling(word: string, restOfLine: string): string | undefined {
  const bare = word.replace(/^TJS-/, "");
  if (word === "isInt" || word === "isLong") return "integer";
  if (bare === "type") return /^\s+(?:int|integer)\s*(?:@|$)/.test(restOfLine) ? "asType" : undefined;
  if (bare !== word) return CONSTRAINT_TAGS.has(bare) ? bare : undefined;
  return HINT_TAGS.find((hint) => word === `${hint}Hint`);
}

/** JSON Schema's keywords that other generators take as tags, and that toolgen does not. */
const UNSUPPORTED_TAGS = new Set([
  ...["propertyNames", "patternProperties", "additionalProperties"],
  ...["contains", "minContains", "maxContains", "dependentRequired", "contentEncoding"],
]);

export function isUnsupportedTag(word: string): boolean {
  const bare = word.replace(/^TJS-/, "");
  return UNSUPPORTED_TAGS.has(bare) || (bare !== word && intendedTag(word) === undefined);
}

/** Real JSDoc and TSDoc tags that resemble ours, and must not be reported as misspellings. */
const LOOKALIKES = new Set([
  "readonly",
  "todo",
  "config",
  "type",
  "defaultValue",
  "remark",
  "typeParam",
  "pure",
  "scheme",
  "schemas",
]);

/** Common wrong names for our tags. */
const GUESSES: ReadonlyMap<string, string> = new Map([
  ["min", "minimum"],
  ["max", "maximum"],
  ["int", "integer"],
  ["regex", "pattern"],
  ["unique", "uniqueItems"],
]);

/** The known tag that an unknown one was probably meant to be. */
export function intendedTag(word: string): string | undefined {
  // `@ts-ignore` and its kin are the compiler's.
  if (LOOKALIKES.has(word) || word.startsWith("ts-")) return undefined;
  const bare = word.replace(/^TJS-/, "");
  return LOOKALIKES.has(bare)
    ? undefined
    : (GUESSES.get(bare) ?? (KNOWN_TAGS.has(bare) ? bare : closest(bare, KNOWN_TAGS)));
}

import { isConstraint, LIMITS, partition } from "../schema/keywords.js";
import type { Schema } from "../schema/schema.js";
import { withoutPrivateKeys } from "../schema/walk.js";
import { getOwn, isObject } from "../support/json.js";

type Wording = (value: unknown) => string;

const json = (value: unknown): string => JSON.stringify(value);
const list = (values: unknown): string => [values].flat().map(json).join(", ");
const unquoted = (value: unknown): string => (typeof value === "string" ? value : json(value));

function countWording(bound: "least" | "most", one: string, many: string): Wording {
  return (count) => (bound === "least" && count === 0 ? "" : `At ${bound} ${json(count)} ${count === 1 ? one : many}.`);
}

function keysInWords(names: unknown): string {
  if (!isObject(names)) return names === false ? "No keys." : "";
  const [rules] = partition(names, (keyword) => keyword !== "type" && isConstraint(keyword));
  const sentences = allInWords(rules).join(" ").trim();
  return sentences === "" ? "" : `For each key: ${sentences}`;
}

const WORDINGS: Record<string, Wording> = {
  minimum: (limit) => `At least ${json(limit)}.`,
  maximum: (limit) => `At most ${json(limit)}.`,
  exclusiveMinimum: (limit) => `More than ${json(limit)}.`,
  exclusiveMaximum: (limit) => `Less than ${json(limit)}.`,
  multipleOf: (step) => `A multiple of ${json(step)}.`,
  minLength: countWording("least", "character", "characters"),
  maxLength: countWording("most", "character", "characters"),
  minItems: countWording("least", "item", "items"),
  maxItems: countWording("most", "item", "items"),
  minProperties: countWording("least", "key", "keys"),
  maxProperties: countWording("most", "key", "keys"),
  uniqueItems: (unique) => (unique ? "No duplicates." : ""),
  pattern: (pattern) => `Must match /${unquoted(pattern)}/.`,
  format: (format) => `Format: ${unquoted(format)}.`,
  propertyNames: keysInWords,
  contentEncoding: (encoding) => `Encoded as ${unquoted(encoding)}.`,
  contentMediaType: (type) => `Media type: ${unquoted(type)}.`,
  const: (value) => `Always ${json(value)}.`,
  enum: (values) => `One of ${list(values)}.`,
  default: (value) => `Default: ${json(value)}.`,
  example: (value) => `Example: ${json(value)}.`,
  examples: (values) => (list(values) === "" ? "" : `For example: ${list(values)}.`),
  deprecated: (deprecated) => (deprecated ? "Deprecated." : ""),
};

/** A keyword as a sentence: empty if it says nothing, undefined if it is nothing that a model could act on. */
export function inWords(keyword: string, value: unknown): string | undefined {
  const wording = getOwn(WORDINGS, keyword);
  if (wording !== undefined) return wording(value);
  return isConstraint(keyword) ? `Schema rule: ${json(withoutPrivateKeys({ [keyword]: value }))}.` : undefined;
}

export function allInWords(keywords: Schema): string[] {
  return Object.entries(keywords).map(([keyword, value]) => inWords(keyword, value) ?? "");
}

/** The limits, pattern and format that a description states in just the sentences of `inWords`. */
export function keywordsInWords(description: unknown): [keyword: string, value: unknown][] {
  if (typeof description !== "string") return [];
  const sentences = description.matchAll(
    /(?:[A-Z][a-z]{1,3} [a-z]{4,5} (-?\d[\d.e+-]{0,30}?)(?: [a-z]{3,10})?|Format: ([\w-]{1,40})|Must match \/(.{1,2000}?)\/)\.(?!\S)/g,
  );
  return [...sentences].flatMap(([sentence, limit, format, pattern]): [string, unknown][] => {
    if (limit === undefined) return [format === undefined ? ["pattern", pattern] : ["format", format]];
    const keyword = [...LIMITS.lower, ...LIMITS.upper].find((name) => inWords(name, Number(limit)) === sentence);
    return keyword === undefined ? [] : [[keyword, Number(limit)]];
  });
}

/** The description followed by the sentences. After a list or a paragraph, they start a line of their own. */
export function extendDescription(description: unknown, sentences: readonly string[]): string | undefined {
  const own = typeof description === "string" ? description : undefined;
  const added = sentences.filter((sentence) => sentence !== "").join(" ");
  if (added === "") return own;
  const text = own?.trimEnd() ?? "";
  if (text === "") return added;
  // A full stop straight after a URL, a path or a sample value would read as part of it.
  const endsInWord = /(^|\s)\p{L}+$/u.test(text.slice(-64));
  if (text.includes("\n") || !(endsInWord || /[.!?。！？]$/.test(text))) return `${text}\n${added}`;
  return `${text}${endsInWord ? "." : ""} ${added}`;
}

/** The node with the chosen keywords as sentences of its description. */
export function moveIntoWords(node: Schema, isMoved: (keyword: string) => boolean): Schema {
  const [moved, kept] = partition(node, isMoved);
  const description = extendDescription(kept.description, allInWords(moved));
  return description === undefined ? kept : { ...kept, description };
}

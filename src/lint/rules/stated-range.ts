import { hasAnyKeyword, keywordInfo } from "../../schema/keywords.js";
import { appendPointer } from "../../schema/pointer.js";
import type { Schema } from "../../schema/schema.js";
import { asJsonType, typesOf } from "../../schema/types.js";
import { quote } from "../../support/quote.js";
import { isEntryList } from "../../targets/strict/stand-ins.js";
import { partsWithMoved } from "../moved-keywords.js";
import { namedProperties } from "../shapes.js";
import { type Subject, textOf } from "../subject.js";
import { mayBeEnglish } from "../words.js";

// A number that stands alone: no part of a date, a version, a time or a size such as "10MB".
const NUMBER = String.raw`(-?\d{1,3}(?:,\d{3})+|-?\d{1,15}(?:\.\d{1,15})?)(?![\w%]|[.:/,-]\d)`;
const SHORT_ASIDE = String.raw`(?: \([^()]{1,30}\))?`;
const LINK = "(?: (?:value|allowed|length|is|of)){0,3} ?[:=]? ?";
const pattern = (source: string): RegExp => new RegExp(source, "i");

const BOTH_LIMITS = [
  pattern(String.raw`\bbetween ${NUMBER}${SHORT_ASIDE} and ${NUMBER}`),
  pattern(String.raw`\b(?:from|range(?: of| is|:)?|scale of) ${NUMBER}${SHORT_ASIDE} (?:to|through) ${NUMBER}`),
  pattern(
    String.raw`(?:\(|\brange(?: of| is|:)? |[,:] )(-?\d{1,15}(?:\.\d{1,15})?) ?(?:-|–|\.\.|to) ?${NUMBER}(?= ?(?:[),.;]|$|char|item))`,
  ),
];
const LOWER_LIMIT = pattern(
  String.raw`(?:\b(?:min|minimum)\.?${LINK}|\b(?:at least|no (?:less|fewer) than) )${NUMBER}`,
);
const UPPER_LIMIT = pattern(
  String.raw`(?:\b(?:max|maximum)\.?${LINK}|\b(?:at most|up to|no more than|(?:cannot|not) exceed|capped at) )${NUMBER}`,
);

/** In a sentence with one of these, a number is advice, or holds only some of the time. */
const HEDGE =
  /\b(?:e\.g|eg|example|such as|typical|typically|usually|recommended|suggested|ideally|about|if|when|unless|otherwise)\b/i;
const COUNTS_OTHER_THINGS = /^ ?(?:char|byte|[kmg]i?b\b|word|decimal|digit|line|sentence)/i;

interface Measure {
  lower: string;
  upper: string;
  /** Whether the words after a number are about what this measure counts. */
  counts(after: string): boolean;
}

function measureOf(parts: readonly Schema[]): Measure | undefined {
  const types = new Set(parts.flatMap(typesOf).map(asJsonType));
  types.delete("null");
  if (types.size !== 1) return undefined;
  const isCount = (after: string): boolean => !COUNTS_OTHER_THINGS.test(after);
  if (types.has("number"))
    return { lower: "minimum", upper: "maximum", counts: (after) => !/^ ?(?:decimal|digit|[kmg]i?b\b)/i.test(after) };
  if (types.has("string")) return { lower: "minLength", upper: "maxLength", counts: (after) => /^ ?char/i.test(after) };
  const holdsNumbers = parts.some((part) => part.items?.type === "number" || part.items?.type === "integer");
  if (!types.has("array") || parts.some(isEntryList)) return undefined;
  return {
    lower: "minItems",
    upper: "maxItems",
    counts: (after) => (holdsNumbers ? /^ (?:item|element)/.test(after) : isCount(after)),
  };
}

interface Stated {
  keyword: string;
  limit: number;
  words: string;
}

function statedLimits(sentence: string, { lower, upper, counts }: Measure): Stated[] {
  const read = (regex: RegExp, ...keywords: string[]): Stated[] => {
    const match = regex.exec(sentence);
    if (!match || !counts(sentence.slice(match.index + match[0].length))) return [];
    if (HEDGE.test(sentence.slice(0, match.index)) || /\b(?:if|when|unless|recommended)\b/i.test(sentence)) return [];
    const words = match[0].replace(/^[(, ]+/, "");
    return keywords.map((keyword, at) => ({ keyword, limit: Number(match[at + 1]?.replaceAll(",", "")), words }));
  };
  const both = BOTH_LIMITS.map((regex) => read(regex, lower, upper)).find(
    ([low, high]) => low && high && low.limit < high.limit,
  );
  return both ?? [...read(LOWER_LIMIT, lower), ...read(UPPER_LIMIT, upper)];
}

function isDeclared({ keyword, limit }: Stated, parts: readonly Schema[]): boolean {
  const isLower = keywordInfo(keyword).limit === "lower";
  if (isLower && limit === 0 && keyword !== "minimum") return true;
  const exclusive = { minimum: "exclusiveMinimum", maximum: "exclusiveMaximum" }[keyword] ?? keyword;
  return parts.some((part) => {
    if (hasAnyKeyword(part, ["enum", "const", "pattern"])) return true;
    const declared = part[keyword];
    return typeof declared === "number" ? (isLower ? declared >= limit : declared <= limit) : exclusive in part;
  });
}

export function checkStatedRanges(subject: Subject): void {
  const { input, generated, report } = subject;
  for (const { schema, pointer } of namedProperties(input)) {
    const text = textOf(schema.description);
    if (text === undefined || !/\d/.test(text) || !mayBeEnglish(text)) continue;
    const parts = partsWithMoved(schema, subject);
    const measure = measureOf(parts);
    if (!measure) continue;
    const missing = text
      .split(/(?<!e\.g\.|max\.|min\.)(?<=[.;])\s|\n/i)
      .map((sentence) => statedLimits(sentence, measure).filter((stated) => !isDeclared(stated, parts)))
      .find((limits) => limits.length > 0);
    if (!missing) continue;
    const words = [...new Set(missing.map((stated) => quote(stated.words)))].join(" and ");
    const written = missing.map(({ keyword, limit }) =>
      generated ? `@${keyword} ${limit}` : `"${keyword}": ${limit}`,
    );
    const message = `the description says ${words}, but the schema does not hold the value to that`;
    report(
      "undeclared-range",
      appendPointer(pointer, "description"),
      message,
      `add ${written.join(generated ? " " : ", ")}`,
    );
  }
}

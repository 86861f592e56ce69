import { appendPointer } from "../../schema/pointer.js";
import type { Schema } from "../../schema/schema.js";
import { typesOf } from "../../schema/types.js";
import { isObject } from "../../support/json.js";
import { quote } from "../../support/quote.js";
import { partsWithMoved } from "../moved-keywords.js";
import { namedProperties } from "../shapes.js";
import { type Subject, textOf } from "../subject.js";
import { mayBeEnglish, stem, wordSet, wordsOf } from "../words.js";

const LONGEST_READ = 2000;
const MOST_SHOWN = 6;

const QUOTED = String.raw`'[^'\n]{1,40}'|"[^"\n]{1,40}"|\x60[^\x60\n]{1,40}\x60`;
const BARE = String.raw`(?!(?:or|and)\b)\w(?:[\w+/-]|\.(?=\w)){0,39}`;
const ASIDE = String.raw`(?: \([^()]{1,80}\))?`;
const SEPARATOR = String.raw`(?:,? (?:or|and) |, ?| ?\| ?)`;
const listPattern = (item: string): string => `((?:${item})${ASIDE}(?:${SEPARATOR}(?:${item})${ASIDE})+)`;
const END = String.raw`(?= ?(?:[.;)\]}\n]|$))`;

/** Words which say that what follows is the whole list. */
const LEAD = String.raw`\b(?:one of(?: the following(?: values)?)?|either|(?:possible|allowed|valid|accepted|supported|available) \w+(?: are| is|(?=:))|(?:options|choices|values)(?: are|(?=:))|enum\]?)`;

const WEAK_LEAD = String.raw`(?:: |\(|\b(?:[Mm]ust|[Cc]an|[Ss]hould) be )`;

const INTRODUCED = new RegExp(String.raw`${LEAD}:? [\[({]?${listPattern(`${QUOTED}|${BARE}`)}${END}`, "i");
const QUOTED_LIST = new RegExp(`${WEAK_LEAD}${listPattern(QUOTED)}${END}`);
/** Bare words may as well be prose, as in "the owner (user or organization)", so they count only after a CHOICE. */
const BARE_LIST = new RegExp(`${WEAK_LEAD}${listPattern(BARE)}${END}`);
const BULLETED = new RegExp(String.raw`${LEAD}:((?:\s*\n[ \t]*(?:[-*]|\d+\.) .*){2,})`, "i");
const BULLET = new RegExp(String.raw`^\s*\S+ +(${QUOTED}|${BARE})(?: +[-–—(]|:|\s*$)`);
const ITEM = new RegExp(`(${QUOTED}|${BARE})${ASIDE}`, "g");

/** The list is open, or a value may combine several of its members. */
const OPEN_LIST =
  /\b(?:e\.g|eg|examples?|for instance|such as|like|etc|includ(?:es?|ing)|common|others?|custom|separated|delimited|combination|any (?:valid|of))\b|\.\.\.|…/i;
/** Names a kind of value rather than a value: "(name or ID)". */
const KIND_OF_VALUE =
  /^(?:ids?|names?|urls?|uris?|paths?|slugs?|uuid|arn|emails?|username|number|sha|string|optional|required|absolute|relative|empty|omitted|null|positive|unique)$/i;

const CHOICE = wordSet(`
  type kind mode state status format order direction sort level unit priority severity category role
  method action operation visibility interval period frequency scope strategy side
`);

function bareChoices(text: string, key: string): string | undefined {
  const match = BARE_LIST.exec(text);
  if (!match?.[1] || / and /.test(match[1])) return undefined;
  const lead = [...wordsOf(key).slice(-1), ...wordsOf(text.slice(0, match.index)).slice(-1)];
  return lead.some((word) => CHOICE.has(stem(word))) ? match[1] : undefined;
}

/** A list with one value and its meaning on each line, joined by commas. */
function bulletedChoices(text: string): string | undefined {
  const lines = BULLETED.exec(text)?.[1]
    ?.split("\n")
    .filter((line) => line.trim() !== "");
  const values = lines?.map((line) => BULLET.exec(line)?.[1]);
  return values?.includes(undefined) ? undefined : values?.join(", ");
}

function valuesInText(text: string, key: string): string[] | undefined {
  const list =
    INTRODUCED.exec(text)?.[1] ?? bulletedChoices(text) ?? QUOTED_LIST.exec(text)?.[1] ?? bareChoices(text, key);
  if (list === undefined) return undefined;
  const items = [...list.replace(/,? (?:or|and) /g, ", ").matchAll(ITEM)].map(([, item = ""]) => item);
  const isQuoted = (item: string): boolean => /^['"`]/.test(item);
  if (items.some((item) => !isQuoted(item) && KIND_OF_VALUE.test(item))) return undefined;
  if (items.some((item) => /[<{*]|YYYY/.test(item))) return undefined;
  return items.map((item) => (isQuoted(item) ? item.slice(1, -1) : item));
}

function isFreeText(parts: readonly Schema[]): boolean {
  const types = parts.flatMap(typesOf).filter((type) => type !== "null");
  const isLimited = parts.some((part) => ["enum", "const", "pattern", "format"].some((keyword) => keyword in part));
  return types.length > 0 && types.every((type) => type === "string") && !isLimited;
}

export function checkStatedValues(subject: Subject): void {
  const { input, generated, report } = subject;
  for (const { schema, pointer, key } of namedProperties(input)) {
    const text = textOf(schema.description);
    if (text === undefined || text.length > LONGEST_READ) continue;
    const values = OPEN_LIST.test(text) ? undefined : valuesInText(text.replace(/"?``"?/g, "`"), String(key));
    if (!values || !mayBeEnglish(text)) continue;
    const isList = schema.type === "array" && isObject(schema.items);
    if (!isFreeText(partsWithMoved((isList && schema.items) || schema, subject))) continue;
    const shown = [...values.slice(0, MOST_SHOWN).map(quote), ...(values.length > MOST_SHOWN ? ["…"] : [])];
    report(
      "undeclared-values",
      appendPointer(pointer, "description"),
      "the description lists the allowed values, but the schema takes any string",
      generated
        ? `write ${isList ? "the elements' type" : "the type"} as ${shown.join(" | ")}`
        : `add "enum": [${shown.join(", ")}]${isList ? ' to "items"' : ""}`,
    );
  }
}

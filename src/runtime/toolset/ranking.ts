// BM25 over a tool's name, description, arguments and enum values, each with a weight.
import type { Definition } from "../../model/tool.js";
import type { Schema } from "../../schema/schema.js";
import { literalsOf } from "../../schema/types.js";
import { forEachChild } from "../../schema/walk.js";
import { getOrInsert, getOrInsertBounded, innerMap } from "../../support/groups.js";
import { isText, keysOf } from "../../support/json.js";

const WEIGHTS = { name: 3, description: 2, argument: 1, argumentDescription: 0.5, value: 1 };
const K1 = 1.5;
const B = 0.75;
const LONGEST_QUERY = 10_000;

const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be been before being but by can could did do does for from had has have
  he her here him his how i if in into is it its just let like may me might must my need no not of on or our out please
  she should so some such than that the their them then there these they this those to us very want was we were what when
  where which while who why will with would you your`.split(/\s+/),
);
/** Splits camelCase and acronyms too: `getHTTPStatus` has three words. */
const WORD = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|[\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

let segmenter: Intl.Segmenter | undefined;

/** `created`, `creates` and `creating` become one word. It need not be a real one. */
function stem(word: string): string {
  return word
    .replace(/(?<=..)ie[sd]$/, "y")
    .replace(/(?<=..[^su])s$/, "")
    .replace(/(?<=...)(?:ing|ed|ion)$/, "")
    .replace(/(?<=...)e$/, "")
    .replace(/(?<=..)([^aeiou\d])\1$/, "$1");
}

function termsOfWord(word: string): string[] {
  if (UNSPACED.test(word)) {
    segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
    return Array.from(segmenter.segment(word), ({ segment }) => segment);
  }
  const lower = word.toLowerCase();
  return lower.length < 2 || STOP_WORDS.has(lower) ? [] : [stem(lower)];
}

/** `known` holds the words that have been read before. */
function termsOf(text: string, known: Map<string, string[]>): string[] {
  const words = text.normalize("NFKC").match(WORD) ?? [];
  return words.flatMap((word) => getOrInsert(known, word, () => termsOfWord(word)));
}

interface Indexed {
  name: string;
  counts: Map<string, number>;
  length: number;
}

function indexOf({ name, description, input }: Definition, known: Map<string, string[]>): Indexed {
  const indexed: Indexed = { name, counts: new Map(), length: 0 };
  const add = (text: unknown, weight: number): void => {
    for (const term of isText(text) ? termsOf(text, known) : []) {
      indexed.counts.set(term, (indexed.counts.get(term) ?? 0) + weight);
      indexed.length += weight;
    }
  };
  const addSchema = (schema: Schema): void => {
    add(keysOf(schema.properties).join(" "), WEIGHTS.argument);
    add(schema.description, WEIGHTS.argumentDescription);
    add(literalsOf(schema)?.filter(isText).join(" "), WEIGHTS.value);
    forEachChild(schema, addSchema);
  };
  add(name, WEIGHTS.name);
  add(description, WEIGHTS.description);
  addSchema(input);
  return indexed;
}

/** Shared by a toolset's views, which change only a tool's input or its description. */
const indexes = new WeakMap<Schema, Map<string, Indexed>>();

/** Gives a function from a query to the names that match it, best first. Tools outside `tools` do not sway the order. */
export function ranker(tools: readonly Definition[]): (query: string) => string[] {
  const known = new Map<string, string[]>();
  const all = tools.map((tool) =>
    getOrInsertBounded(innerMap(indexes, tool.input), `${tool.name} ${tool.description}`, () => indexOf(tool, known)),
  );
  const meanLength = all.reduce((sum, { length }) => sum + length, 0) / all.length;
  return (query) => {
    const scores = new Map<Indexed, number>();
    for (const term of new Set(termsOf(query.slice(0, LONGEST_QUERY), new Map()))) {
      const holders = all.filter(({ counts }) => counts.has(term));
      const rarity = Math.log(1 + (all.length - holders.length + 0.5) / (holders.length + 0.5));
      for (const tool of holders) {
        const count = tool.counts.get(term) ?? 0;
        const score = (rarity * count * (K1 + 1)) / (count + K1 * (1 - B + (B * tool.length) / meanLength));
        scores.set(tool, (scores.get(tool) ?? 0) + score);
      }
    }
    const typed = query.trim();
    const lower = typed.toLowerCase();
    for (const tool of all)
      if (tool.name.toLowerCase() === lower) scores.set(tool, tool.name === typed ? Infinity : Number.MAX_VALUE);
    return [...scores].sort(([, a], [, b]) => b - a).map(([{ name }]) => name);
  };
}

import { isObject, type Json } from "../support/json.js";

// A tokenizer first cuts text into words, short numbers and runs of punctuation, and never merges across those cuts.
// So we cut alike and price each piece by its script and length. The prices are averages measured with o200k.
const PIECE = /([^\p{L}\p{N}]?)(\p{Lu}*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+|\p{Lu}+)|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+|\s+/gu;
const NOT_ASCII = /\P{ASCII}/u;
const ENGLISH_GLUE = /\b(?:the|of|to|and|or|for|with|this|from|by)\b/i;

/** Tokens for a word, and for each of its letters. The first script that a word holds sets its price. */
const SCRIPT_PRICES: [script: RegExp, perWord: number, perLetter: number][] = [
  [/[\p{sc=Hiragana}\p{sc=Katakana}]/u, 0.6, 0.62],
  [/\p{sc=Han}/u, 0.5, 0.75],
  [/\p{sc=Hangul}/u, 0.65, 0.47],
  [/\p{sc=Cyrillic}/u, 0.6, 0.21],
  [/[\p{sc=Arabic}\p{sc=Devanagari}\p{sc=Georgian}\p{sc=Armenian}]/u, 0.45, 0.3],
  [/[\p{sc=Tamil}\p{sc=Kannada}\p{sc=Malayalam}]/u, 0.9, 0.27],
  [/[\p{sc=Greek}\p{sc=Hebrew}\p{sc=Thai}\p{sc=Bengali}\p{sc=Telugu}\p{sc=Gujarati}]/u, 0.3, 0.39],
  [/[\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Sinhala}\p{sc=Gurmukhi}]/u, 0.2, 0.6],
  [/[ơưđ\u1ea0-\u1ef9]/iu, 1.1, 0.04],
  [/[\u0100-\u0151\u0154-\u017f]/u, 0.7, 0.28],
  [/\p{sc=Latin}/u, 0.6, 0.18],
];
const RARE_SCRIPT_PER_LETTER = 2;

/** Words of other languages in Latin letters break into more tokens than English words of the same length. */
function isForeignProse(text: string): boolean {
  const words = text.match(/ \p{sc=Latin}+/gu) ?? [];
  const accented = words.filter((word) => NOT_ASCII.test(word)).length;
  return accented > words.length / 20 || (words.length >= 12 && !ENGLISH_GLUE.test(text));
}

function priceWord(lead: string, word: string, isForeign: boolean): number {
  const letters = word.length;
  if (NOT_ASCII.test(word)) {
    const price = SCRIPT_PRICES.find(([script]) => script.test(word));
    return price ? Math.max(1, price[1] + price[2] * letters) : letters * RARE_SCRIPT_PER_LETTER;
  }
  if (/^[A-Z]{2}/.test(word)) return Math.max(1, lead === " " || lead === "_" ? 0.7 + letters / 8 : 0.6 + letters / 3);
  if (lead === " " && isForeign) return Math.max(1, 0.6 + letters * 0.16);
  const overlong = Math.max(0, letters - 14) / 4;
  if (lead === " " || lead === "") return 1 + Math.max(0, letters - 6) * 0.025 + overlong;
  return (lead === "_" ? 1.05 : 1.25) + Math.max(0, letters - 6) * 0.13 + overlong;
}

function pricePunctuation(piece: string): number {
  let wide = 0;
  let narrow = 0;
  // A mark that repeats, as in a ruled line or a row of closing braces, merges well.
  for (const mark of piece.replace(/(.)\1{2,}/gu, "$1$1").trim()) {
    if (NOT_ASCII.test(mark)) wide += mark.length;
    else narrow++;
  }
  return Math.max(1, wide + (narrow <= 3 ? Math.min(1, narrow) : narrow * 0.5 - 0.7));
}

/** About how many o200k tokens a definition takes as compact JSON. Providers add framing of their own. */
export function estimateTokens(definition: Json): number {
  // Icons and `_meta` are for the host, and one icon's data would outweigh a whole definition.
  const text = JSON.stringify(
    isObject(definition) ? { ...definition, icons: undefined, _meta: undefined } : definition,
  );
  const isForeign = isForeignProse(text);
  let tokens = 0;
  for (const [piece, lead = "", word] of text.matchAll(PIECE)) {
    if (word !== undefined) tokens += priceWord(lead, word, isForeign);
    else tokens += /\p{N}/u.test(piece) ? 1 : pricePunctuation(piece);
  }
  return Math.round(tokens);
}

/** A definition in a file. In an object keyed by tool name, its key counts too. */
export function estimateEntry({ key, value }: { key?: string | undefined; value: Json }): number {
  return estimateTokens(key === undefined ? value : { [key]: value });
}

import { unicodeEscapes } from "../support/json.js";

// Controls, lone surrogates, line separators, and the characters that reorder or hide text.
// The zero-width joiner and non-joiner stay, since scripts and emoji need them.
// GitHub's runner obeys `##[command]` anywhere in a line of a log.
const UNSAFE = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\u200b\u2060-\u2064\ufeff\u{e0000}-\u{e007f}]|(?<=##)\[/gu;

const SHORT: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Users' text on one line, with an escape for each character that a terminal would act on. */
export function escapeLine(text: string): string {
  return text.replace(UNSAFE, (character) => SHORT[character] ?? unicodeEscapes(character));
}

/** Like `escapeLine`, but line breaks and tabs stay. */
export function escapeLines(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\n\t]+/g, escapeLine);
}

/** Indented JSON of the same value, in which each character that a terminal would act on is a `\u` escape. */
export function safeJson(value: unknown): string {
  return (JSON.stringify(value, null, 2) ?? "null").replace(UNSAFE, (character) =>
    character === "\n" ? character : unicodeEscapes(character),
  );
}

import { unicodeEscapes } from "./json.js";

const LONGEST_QUOTE = 80;
const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** A user's value as short, one-line JSON, in which nothing is invisible or acts on a terminal. */
export const quote = (value: unknown): string => quoteWithin(LONGEST_QUOTE, value);

export function quoteWithin(longest: number, value: unknown): string {
  const text = JSON.stringify(value) ?? "nothing";
  const clipped = text.length > longest ? `${text.slice(0, longest).replace(/\p{Cs}$/u, "")}…` : text;
  return clipped.replace(UNSEEN, unicodeEscapes);
}

/** A character's name in the form `U+200B`. */
export function codePoint(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

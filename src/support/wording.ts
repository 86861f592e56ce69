import { closest } from "./suggest.js";

const MOST_LISTED = 12;

/** Ends a message about an unknown word: the likely slip if there is one, else what is allowed. */
export function suggestChoice(word: string, choices: readonly string[]): string {
  const near = closest(word, choices);
  if (near !== undefined) return `Did you mean "${near}"?`;
  const longer = word.length < 3 ? [] : choices.filter((choice) => choice.includes(word));
  if (longer.length > 0 && longer.length <= 3) return `Did you mean "${longer.join('" or "')}"?`;
  return choices.length > MOST_LISTED ? "" : `Use one of: ${choices.join(", ")}.`;
}

/** "1 tool", "2 tools". */
export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A word as it is typed in a command. */
export function shellWord(word: string): string {
  if (/^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word)) return word;
  // Double quotes work in every shell, unless the word holds something that they expand.
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", `'\\''`)}'` : `"${word}"`;
}

import { closest } from "./suggest.js";

const MOST_CHOICES_SHOWN = 12;

/** Advice for an unknown word: 'Did you mean "gen"?', or else the choices, if they are few. */
export function suggestChoice(word: string, choices: readonly string[]): string {
  const near = closest(word, choices);
  if (near !== undefined) return `Did you mean "${near}"?`;
  const longer = word.length < 3 ? [] : choices.filter((choice) => choice.includes(word));
  if (longer.length > 0 && longer.length <= 3) return `Did you mean "${longer.join('" or "')}"?`;
  return choices.length > MOST_CHOICES_SHOWN ? "" : `Use one of: ${choices.join(", ")}.`;
}

/** "1 tool", "2 tools". */
export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A word quoted for a shell, if it needs that. */
export function shellWord(word: string): string {
  if (/^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word)) return word;
  // Double quotes work in every shell, unless the word holds something that they expand.
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", `'\\''`)}'` : `"${word}"`;
}

/** Text without the space that no reader sees: at its ends and its lines' ends, and a second blank line. */
export function tidied(text: string): string {
  const lines = text.split(/\r\n?|[\n\u2028\u2029]/).map((line) => line.trimEnd());
  return lines
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

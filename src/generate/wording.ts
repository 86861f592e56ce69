import { closest } from "../schema/suggest.js";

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

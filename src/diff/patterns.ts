import { PATTERN_DEADLINE_MS, withinDeadline } from "../definitions/deadline.js";
import { matchesPattern } from "../schema/patterns.js";
import { quote } from "../support/quote.js";
import { Undecidable } from "./undecidable.js";

const MOST_REMEMBERED = 10_000;
/** A deadline costs far more than a usual match, and the members of a union ask the same again and again. */
const known = new Map<string, { result: boolean } | undefined>();

export function matchesInTime(text: string, pattern: string): boolean {
  const key = JSON.stringify([text, pattern]);
  if (!known.has(key)) {
    if (known.size === MOST_REMEMBERED) known.clear();
    known.set(
      key,
      withinDeadline(PATTERN_DEADLINE_MS, () => matchesPattern(text, pattern) === true),
    );
  }
  const match = known.get(key);
  if (!match) throw new Undecidable(`the pattern ${quote(pattern)} takes too long on ${quote(text)}`);
  return match.result;
}

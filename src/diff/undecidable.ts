import { withinDeadline } from "../definitions/deadline.js";
import { matchesPattern } from "../schema/patterns.js";
import { getOrInsert } from "../support/groups.js";
import { quote } from "../support/quote.js";

/** A schema is too tangled to compare. The message says how. */
export class Undecidable extends Error {}

const MOST_CACHED = 10_000;
/** Setting a deadline costs far more than a usual match, and the members of a union repeat the same matches. */
const cachedMatches = new Map<string, { result: boolean } | undefined>();

export function matchesInTime(text: string, pattern: string): boolean {
  if (cachedMatches.size === MOST_CACHED) cachedMatches.clear();
  const match = getOrInsert(cachedMatches, JSON.stringify([text, pattern]), () =>
    withinDeadline(() => matchesPattern(text, pattern) === true),
  );
  if (!match) throw new Undecidable(`the pattern ${quote(pattern)} takes too long on ${quote(text)}`);
  return match.result;
}

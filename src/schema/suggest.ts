import { distance } from "fastest-levenshtein";

const LONGEST_COMPARED = 128;

function fold(word: string): string {
  return word.toLowerCase().replace(/[-_ ]/g, "");
}

/** Edit distance in which two swapped neighbours, the commonest slip, count as one edit. */
function slips(a: string, b: string): number {
  const edits = distance(a, b);
  if (edits !== 2 || a.length !== b.length) return edits;
  let at = 0;
  while (a[at] === b[at]) at++;
  return a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2) ? 1 : 2;
}

/** The candidate that `word` most likely misspells, if any is close enough to suggest. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > LONGEST_COMPARED) return undefined;
  const folded = fold(word);
  let limit = folded.length < 3 ? 0 : folded.length < 6 ? 1 : folded.length < 12 ? 2 : 3;
  let best: string | undefined;
  for (const candidate of candidates) {
    if (candidate.length > LONGEST_COMPARED) continue;
    const edits = slips(folded, fold(candidate));
    if (edits > limit) continue;
    best = candidate;
    limit = edits - 1;
  }
  return best;
}

const LONGEST_COMPARED = 128;

function fold(word: string): string {
  return word.toLowerCase().replace(/[-_ ]/g, "");
}

/** Edit distance in which two swapped neighbours, the commonest slip, count as one edit. */
function editDistance(a: string, b: string): number {
  let twoAbove: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const swapped = a[i] === b[j - 1] && a[i - 1] === b[j] ? twoAbove[j - 1] : undefined;
      const replaced = (above[j] ?? 0) + (a[i] === b[j] ? 0 : 1);
      row.push(Math.min(replaced, (above[j + 1] ?? 0) + 1, (row[j] ?? 0) + 1, (swapped ?? replaced) + 1));
    }
    [twoAbove, above] = [above, row];
  }
  return above[b.length] ?? 0;
}

/** Whether one word is the start of the other. */
export function sharesStart(a: string, b: string): boolean {
  const length = Math.min(fold(a).length, fold(b).length);
  return length > 1 && fold(a).slice(0, length) === fold(b).slice(0, length);
}

/** The candidate that `word` most likely misspells, if any is close enough to suggest. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > LONGEST_COMPARED) return undefined;
  const folded = fold(word);
  let limit = folded.length < 3 ? 0 : folded.length < 6 ? 1 : folded.length < 12 ? 2 : 3;
  let best: string | undefined;
  for (const candidate of candidates) {
    const other = fold(candidate);
    if (Math.abs(other.length - folded.length) > limit) continue;
    const edits = editDistance(folded, other);
    if (edits > limit) continue;
    best = candidate;
    limit = edits - 1;
  }
  return best;
}

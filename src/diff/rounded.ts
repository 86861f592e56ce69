import type { JsonNode } from "../disk/jsonc.js";
import { numbersIn } from "../disk/jsonc.js";
import { getOrInsert } from "../support/groups.js";
import type { PlacedDifference } from "./difference.js";

const SAMPLE_KEYWORDS = new Set(["default", "example", "examples"]);

function isInSample({ key, parent }: JsonNode): boolean {
  if (parent === undefined) return false;
  return (SAMPLE_KEYWORDS.has(key ?? "") && parent.key !== "properties") || isInSample(parent);
}

/** For each parsed number, the different texts that round to it. */
function spellingsOf(numbers: readonly JsonNode[]): Map<unknown, Set<string>> {
  const spellings = new Map<unknown, Set<string>>();
  for (const { value, rounded } of numbers) getOrInsert(spellings, value, () => new Set()).add(rounded ?? `${value}`);
  return spellings;
}

/** Changes in digits that reading loses, which the comparison of schemas cannot see. */
export function compareRounded(was: JsonNode | undefined, is: JsonNode | undefined): PlacedDifference[] {
  const [before, after] = [numbersIn(was), numbersIn(is)];
  return [false, true].flatMap((isSample) => {
    const isWanted = (node: JsonNode): boolean => isInSample(node) === isSample;
    const has = spellingsOf(after.filter(isWanted));
    return [...spellingsOf(before.filter(isWanted))].flatMap(([value, olds]): PlacedDifference[] => {
      const [was, is] = [olds, has.get(value) ?? olds].map((texts) => [...texts].sort().join(" and "));
      if (was === is) return [];
      const message = `a number changed from ${was} to ${is}`;
      if (isSample) return [{ effect: "neutral", message, steps: [] }];
      return [{ effect: "shifts", message: `${message}, which has too many digits to compare`, steps: [] }];
    });
  });
}

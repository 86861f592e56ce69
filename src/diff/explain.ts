import { getOrInsert } from "../support/groups.js";
import { ANY_VALUE, describeCases, describeShape } from "./describe.js";
import { type Difference, effectOf, type PlacedDifference, type Step } from "./difference.js";
import { type Comparison, type ComparisonGraph, type Direction, type Pairing, uncovered } from "./graph.js";
import { declaredKeys, type TypedBranch } from "./members.js";
import { compareNotes } from "./notes.js";

/** Gives each branch at most one partner, the most alike first. */
function matchBranches({ pairings }: Comparison): Pairing[] {
  const shared = ({ before, after }: Pairing): number => {
    const keys = declaredKeys(before);
    return [...declaredKeys(after)].filter((key) => keys.has(key)).length;
  };
  const distance = (pairing: Pairing): number[] => [
    Number(pairing.narrows) + Number(pairing.widens),
    -shared(pairing),
    pairing.differences.length,
  ];
  const ranked = pairings.map((pairing) => ({ pairing, distance: distance(pairing) }));
  ranked.sort((a, b) => a.distance.map((value, at) => value - (b.distance[at] ?? 0)).find(Boolean) ?? 0);
  const taken = new Set<TypedBranch>();
  const matches: Pairing[] = [];
  for (const { pairing } of ranked) {
    if (taken.has(pairing.before) || taken.has(pairing.after)) continue;
    taken.add(pairing.before).add(pairing.after);
    matches.push(pairing);
  }
  return matches;
}

/** The values and whole branches that one version has and the other lacks. */
function compareCases(comparison: Comparison, matches: Pairing[], graph: ComparisonGraph): Difference[] {
  const matched = new Set(matches.flatMap(({ before, after }) => [before, after]));
  const [lostBranches = [], gainedBranches = []] = (["narrows", "widens"] as const).map((direction) =>
    uncovered(comparison, direction).filter((branch) => !matched.has(branch)),
  );
  const lost = describeCases(comparison.lostValues, lostBranches, graph.before);
  const gained = describeCases(comparison.gainedValues, gainedBranches, graph.after);
  if (!lost && !gained) return [];
  const [was, is] = [describeShape(comparison.before, graph.before), describeShape(comparison.after, graph.after)];
  if (lost === was && gained === is) return [{ effect: "shifts", message: `changed from ${was} to ${is}` }];
  const verb = graph.side === "input" ? "accepts" : "returns";
  const isRestricted = was === ANY_VALUE || (lost === was && !gained);
  const loss = isRestricted ? `now ${verb} only ${is}` : `no longer ${verb} ${lost}`;
  const gain = `${graph.side === "input" ? "now accepts" : "may now be"} ${is === ANY_VALUE ? is : gained}`;
  const differences: Difference[] = [];
  if (lost) differences.push({ effect: "narrows", message: loss });
  if (gained) differences.push({ effect: "widens", message: gain });
  return differences;
}

interface ComparisonVisit extends Record<Direction, boolean> {
  comparison: Comparison;
  steps: Step[];
}

/** Drops the part of an effect that another member of a union makes up for. */
function within(difference: Difference, counts: Record<Direction, boolean>): Difference {
  const { effect } = difference;
  if (effect === "neutral" || effect === "wording" || difference.alwaysCounts) return difference;
  const [narrows, widens] = [effect !== "widens" && counts.narrows, effect !== "narrows" && counts.widens];
  const isWideningExcused = effect !== "narrows" && !widens;
  return { ...difference, effect: effectOf(narrows, widens) ?? "neutral", isWideningExcused };
}

/** Every difference with its path. One inside a shared or recursive type is listed once, at its nearest use. */
export function explain(graph: ComparisonGraph): PlacedDifference[] {
  const found: PlacedDifference[] = [];
  const seen = new Map<Comparison, Set<string>>();
  const queue: ComparisonVisit[] = [{ comparison: graph.root, steps: [], narrows: true, widens: true }];
  for (const visit of queue) {
    const { comparison, steps } = visit;
    const mode = `${visit.narrows && comparison.narrows} ${visit.widens && comparison.widens}`;
    const modes = getOrInsert(seen, comparison, () => new Set());
    if (modes.has(mode)) continue;
    modes.add(mode);
    const report = (differences: Difference[], counts: Record<Direction, boolean>): void => {
      for (const difference of differences.map((one) => within(one, counts))) {
        found.push({ ...difference, steps: difference.step ? [...steps, difference.step] : steps });
      }
    };
    const matches = matchBranches(comparison);
    report(compareCases(comparison, matches, graph), visit);
    report(compareNotes(comparison.before, graph.before, comparison.after, graph.after), visit);
    // After "now accepts only ...", the differences inside would add nothing.
    if (comparison.lostValues.length > 0 && describeShape(comparison.before, graph.before) === ANY_VALUE) continue;
    const [lost, gained] = [new Set(uncovered(comparison, "narrows")), new Set(uncovered(comparison, "widens"))];
    for (const { before, after, differences, members } of matches) {
      const counts = { narrows: visit.narrows && lost.has(before), widens: visit.widens && gained.has(after) };
      report(differences, counts);
      for (const member of members)
        queue.push({ comparison: member.comparison, steps: [...steps, member.step], ...counts });
    }
  }
  return found;
}

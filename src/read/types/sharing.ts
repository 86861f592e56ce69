import { forEachChild } from "../../schema/walk.js";
import { type Draft, NOTES, type Shared } from "./draft.js";

/** A schema with more nodes than this, when fully inlined, shares its repeated parts. */
const MOST_INLINED_NODES = 500;
/** A smaller part costs less than the references to it. */
const LEAST_SHARED_NODES = 8;

interface Outline {
  nodes: number;
  /** One entry for each reference. */
  uses: Shared[];
}

function outlineOf(draft: Draft, outline: Outline = { nodes: 0, uses: [] }): Outline {
  const shared = draft[NOTES]?.shared;
  if (shared) outline.uses.push(shared);
  else outline.nodes++;
  forEachChild(draft, (child) => outlineOf(child, outline));
  return outline;
}

/** Named unions make the best definitions, then other named types: `Filter` rather than `Filter[]`. */
function merit({ name, draft }: Shared): number {
  return (name === undefined ? 0 : 2) + (draft?.anyOf ? 1 : 0) - (draft?.type === "array" ? 0.5 : 0);
}

/** The types that go into `$defs`: enough to break every cycle, and to keep a large schema from blowing up. */
export function chooseDefinitions(root: Draft): Set<Shared> {
  const top = outlineOf(root);
  const outlines = new Map<Shared, Outline>();
  const useCounts = new Map<Shared, number>();
  const pending = [top];
  for (const { uses } of pending) {
    for (const shared of uses) {
      useCounts.set(shared, (useCounts.get(shared) ?? 0) + 1);
      if (outlines.has(shared)) continue;
      const outline = outlineOf(shared.draft ?? {});
      outlines.set(shared, outline);
      pending.push(outline);
    }
  }

  const chosen = new Set<Shared>();
  const reachesItself = (start: Shared): boolean => {
    const reached = new Set(outlines.get(start)?.uses);
    for (const shared of reached) {
      if (shared === start) return true;
      if (!chosen.has(shared)) for (const next of outlines.get(shared)?.uses ?? []) reached.add(next);
    }
    return false;
  };
  // Every cycle is entered from outside, so it has a member with two uses.
  if ([...useCounts.values()].every((count) => count === 1)) return chosen;
  for (const shared of [...outlines.keys()].sort((a, b) => merit(b) - merit(a)))
    if (reachesItself(shared)) chosen.add(shared);

  const totalSize = (shares: boolean): number => {
    const sizes = new Map<Shared, number>();
    const sizeOf = ({ nodes, uses }: Outline): number => uses.reduce((sum, shared) => sum + sizeInPlace(shared), nodes);
    const sizeInPlace = (shared: Shared): number => {
      if (chosen.has(shared)) return 1;
      const size = sizes.get(shared) ?? sizeOf(outlines.get(shared) ?? top);
      sizes.set(shared, size);
      if (!shares || size < LEAST_SHARED_NODES || useCounts.get(shared) === 1) return size;
      chosen.add(shared);
      return 1;
    };
    return [top, ...[...chosen].map((shared) => outlines.get(shared) ?? top)].reduce(
      (sum, outline) => sum + sizeOf(outline),
      0,
    );
  };
  if (totalSize(false) > MOST_INLINED_NODES) totalSize(true);
  return chosen;
}

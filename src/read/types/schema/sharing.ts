import { forEachChild } from "../../../schema/walk.js";
import { type Draft, META, type SharedType } from "../draft.js";

/** A schema with more nodes than this, when fully inlined, shares its repeated parts. */
const MAX_INLINED_NODES = 500;
/** A smaller part costs less than the references to it. */
const MIN_SHARED_NODES = 8;

interface DraftSize {
  nodes: number;
  /** The shared types that it refers to, once for each reference. */
  uses: SharedType[];
}

function measureDraft(draft: Draft, measured: DraftSize = { nodes: 0, uses: [] }): DraftSize {
  const shared = draft[META]?.shared;
  if (shared) measured.uses.push(shared);
  else measured.nodes++;
  forEachChild(draft, (child) => measureDraft(child, measured));
  return measured;
}

/** Ranks candidates for `$defs`: named unions, then other named types. `Filter` is preferred to `Filter[]`. */
function definitionRank({ name, draft }: SharedType): number {
  return (name === undefined ? 0 : 2) + (draft?.anyOf ? 1 : 0) - (draft?.type === "array" ? 0.5 : 0);
}

/** The types that go into `$defs`: enough to break every cycle, and to keep a large schema from blowing up. */
export function chooseDefinitions(root: Draft): Set<SharedType> {
  const top = measureDraft(root);
  const measurements = new Map<SharedType, DraftSize>();
  const useCounts = new Map<SharedType, number>();
  const pending = [top];
  for (const { uses } of pending) {
    for (const shared of uses) {
      useCounts.set(shared, (useCounts.get(shared) ?? 0) + 1);
      if (measurements.has(shared)) continue;
      const measured = measureDraft(shared.draft ?? {});
      measurements.set(shared, measured);
      pending.push(measured);
    }
  }

  // A long chain of models, inlined, would nest too deeply for anyone to read. Each gets an entry of its own.
  const all = [...measurements.keys()];
  const isModel = ({ name, draft, wasDeferred }: SharedType): boolean =>
    wasDeferred === true || (name !== undefined && draft?.type === "object");
  const chosen = new Set(all.some(({ wasDeferred }) => wasDeferred) ? all.filter(isModel) : []);
  const reachesItself = (start: SharedType): boolean => {
    const reached = new Set(measurements.get(start)?.uses);
    for (const shared of reached) {
      if (shared === start) return true;
      if (!chosen.has(shared)) for (const next of measurements.get(shared)?.uses ?? []) reached.add(next);
    }
    return false;
  };
  // A cycle always has a type that is used twice: from outside the cycle and from within.
  if ([...useCounts.values()].every((count) => count === 1)) return chosen;
  for (const shared of all.sort((a, b) => definitionRank(b) - definitionRank(a)))
    if (!chosen.has(shared) && reachesItself(shared)) chosen.add(shared);

  const totalSize = (shares: boolean): number => {
    const sizes = new Map<SharedType, number>();
    const sizeOf = ({ nodes, uses }: DraftSize): number =>
      uses.reduce((sum, shared) => sum + sizeInPlace(shared), nodes);
    const sizeInPlace = (shared: SharedType): number => {
      if (chosen.has(shared)) return 1;
      const size = sizes.get(shared) ?? sizeOf(measurements.get(shared) ?? top);
      sizes.set(shared, size);
      if (!shares || size < MIN_SHARED_NODES || useCounts.get(shared) === 1) return size;
      chosen.add(shared);
      return 1;
    };
    return [top, ...[...chosen].map((shared) => measurements.get(shared) ?? top)].reduce(
      (sum, measured) => sum + sizeOf(measured),
      0,
    );
  };
  if (totalSize(false) > MAX_INLINED_NODES) totalSize(true);
  return chosen;
}

import type { Schema, Subschema } from "../schema/schema.js";
import { getOrInsert, innerMap } from "../support/groups.js";
import type { Json } from "../support/json.js";
import { compareContents } from "./containers.js";
import type { Difference, SchemaSide, Step } from "./difference.js";
import { excludeEachOther, splitByTags } from "./disjoint.js";
import { compareLimits } from "./limits.js";
import type { TypedBranch } from "./members.js";
import { admits, type Shape, Shapes } from "./shape.js";
import { Undecidable } from "./undecidable.js";

const MOST_PAIRS = 250_000;
/** Arguments are always an object, whether or not the schema says so. */
const ANY_OBJECT: Schema = { type: "object" };

export type Direction = "narrows" | "widens";

/** An old branch beside a new one of the same kind. */
export interface Pairing extends Record<Direction, boolean> {
  before: TypedBranch;
  after: TypedBranch;
  differences: Difference[];
  members: { step: Step; comparison: Comparison }[];
}

/** An old shape beside a new one. */
export interface Comparison extends Record<Direction, boolean> {
  before: Shape;
  after: Shape;
  lostValues: Json[];
  gainedValues: Json[];
  pairings: Pairing[];
  /** The comparisons that hold this one as a member. */
  users: Set<Comparison>;
}

/** The branches that no branch of the other version covers: old ones for `narrows`, new ones for `widens`. */
export function uncovered(comparison: Comparison, direction: Direction): TypedBranch[] {
  const version = direction === "narrows" ? "before" : "after";
  const covered = new Set(
    comparison.pairings.filter((pairing) => !pairing[direction]).map((pairing) => pairing[version]),
  );
  return comparison[version].branches.filter((branch) => !covered.has(branch));
}

export function valuesOutside(from: Shape, to: Shape): Json[] {
  const isKept = (value: Json): boolean =>
    to.literals.has(value) || to.branches.some((branch) => admits(branch, value));
  return [...from.literals].filter((value) => !isKept(value));
}

/** Sets a comparison's flags from its members' flags, and says whether they changed. */
function refresh(comparison: Comparison, direction: Direction): boolean {
  for (const pairing of comparison.pairings) {
    pairing[direction] ||= pairing.members.some((member) => member.comparison[direction]);
  }
  if (comparison[direction]) return false;
  const values = direction === "narrows" ? comparison.lostValues : comparison.gainedValues;
  comparison[direction] = values.length > 0 || uncovered(comparison, direction).length > 0;
  return comparison[direction];
}

/**
 * One comparison for each pair of an old and a new shape that describe the same place. A recursive type makes a cycle
 * in this graph, and a shared type is compared once however often it is used.
 */
export class ComparisonGraph {
  readonly before: Shapes;
  readonly after: Shapes;
  readonly root: Comparison;
  private readonly known = new Map<Shape, Map<Shape, Comparison>>();
  private readonly all: Comparison[] = [];
  private pairs = 0;

  constructor(
    before: Schema,
    after: Schema,
    readonly side: SchemaSide,
  ) {
    this.before = new Shapes(before);
    this.after = new Shapes(after);
    const given = side === "input" ? [ANY_OBJECT] : [];
    this.root = this.compare([before, ...given], [after, ...given]);
    for (const comparison of this.all) this.pairBranches(comparison);
    this.settle("narrows");
    this.settle("widens");
  }

  private compare(was: Subschema[], is: Subschema[]): Comparison {
    const [before, after] = [this.before.of(was), this.after.of(is)];
    return getOrInsert(innerMap(this.known, before), after, () => {
      const values = { lostValues: valuesOutside(before, after), gainedValues: valuesOutside(after, before) };
      const comparison: Comparison = {
        before: splitByTags(before, this.before, after, this.after),
        after: splitByTags(after, this.after, before, this.before),
        ...values,
        pairings: [],
        users: new Set(),
        narrows: false,
        widens: false,
      };
      this.all.push(comparison);
      return comparison;
    });
  }

  private pairBranches(comparison: Comparison): void {
    const [olds, news] = [comparison.before.branches, comparison.after.branches];
    for (const before of olds) {
      const candidates = news.filter((after) => after.kind === before.kind);
      const isOnlyPair = candidates.length === 1 && olds.filter((old) => old.kind === before.kind).length === 1;
      for (const after of candidates) {
        if (!isOnlyPair && excludeEachOther(before, this.before, after, this.after)) continue;
        comparison.pairings.push(this.pair(before, after, comparison));
      }
    }
  }

  private pair(before: TypedBranch, after: TypedBranch, user: Comparison): Pairing {
    const contents = compareContents(before, after, this.side, user === this.root);
    const differences = [...compareLimits(before, after), ...contents.differences];
    const members = contents.members.map((member) => ({
      step: member.step,
      comparison: this.compare(member.before, member.after),
    }));
    this.pairs += 1 + members.length;
    if (this.pairs > MOST_PAIRS) throw new Undecidable("it has too many cases to compare");
    for (const { comparison } of members) comparison.users.add(user);
    const has = (direction: Direction): boolean =>
      differences.some(({ effect }) => effect === direction || effect === "shifts");
    return { before, after, differences, members, narrows: has("narrows"), widens: has("widens") };
  }

  /** Starts from "nothing changed" and spreads each real change to its users, so a cycle alone never counts as one. */
  private settle(direction: Direction): void {
    const pending = new Set(this.all.toReversed());
    for (const comparison of pending) {
      pending.delete(comparison);
      if (refresh(comparison, direction)) for (const user of comparison.users) pending.add(user);
    }
  }
}

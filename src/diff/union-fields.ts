import { describeCases } from "./describe.js";
import type { PlacedDifference, Step } from "./difference.js";
import { tagValues } from "./disjoint.js";
import { type ComparisonGraph, valuesOutside } from "./graph.js";
import { compareLimits } from "./limits.js";
import {
  declaredKeys,
  mostItems,
  prefixLength,
  requiredKeys,
  schemasAtIndex,
  schemasAtKey,
  schemasForOtherKeys,
} from "./members.js";
import type { Branch, Shape, Shapes, Subschema } from "./shape.js";
import { Undecidable } from "./undecidable.js";

const MOST_VISITS = 250_000;

interface Outline {
  keys: Set<string>;
  /** The required keys that are limited to a list, with its JSON texts. */
  tags: Map<string, Set<string>>;
}

const outlines = new WeakMap<Branch, Outline>();

function outlineOf(branch: Branch, shapes: Shapes): Outline {
  let outline = outlines.get(branch);
  if (!outline) {
    outline = { keys: declaredKeys(branch), tags: new Map() };
    for (const key of requiredKeys(branch)) {
      const values = tagValues(branch, key, shapes);
      if (values?.size) outline.tags.set(key, values);
    }
    outlines.set(branch, outline);
  }
  return outline;
}

/** Whether two objects can be forms of one thing: they share a field, and no tag tells them apart. */
function areAkin(a: Outline, b: Outline): boolean {
  for (const [key, values] of a.tags) {
    const others = b.tags.get(key);
    if (others && ![...values].some((value) => others.has(value))) return false;
  }
  return a.keys.size === 0 || b.keys.size === 0 || [...a.keys].some((key) => b.keys.has(key));
}

/** A member of one branch, and what each branch of the other version that has it says of it. */
interface Slot {
  step: Step;
  own: Subschema[];
  others: Subschema[][];
}

function slotsOf(branch: Branch, shapes: Shapes, others: Branch[], otherShapes: Shapes): Slot[] {
  const slot = (step: Step, holders: Branch[], at: (holder: Branch) => Subschema[]): Slot => ({
    step,
    own: at(branch),
    others: holders.map(at),
  });
  if (branch.kind === "array") {
    const prefix = prefixLength(branch);
    return Array.from({ length: Math.min(prefix + 1, mostItems(branch)) }, (_, index) =>
      slot(index < prefix ? { index } : "items", others, (holder) => schemasAtIndex(holder, index)),
    );
  }
  const outline = outlineOf(branch, shapes);
  const kin = others.filter((other) => areAkin(outline, outlineOf(other, otherShapes)));
  if (kin.length === 0) return [];
  const fields = [...outline.keys].map((key) => {
    const declares = (other: Branch): boolean => outlineOf(other, otherShapes).keys.has(key);
    // A tag that the kin lack is a field like any other.
    const holders = outline.tags.has(key) && !kin.some(declares) ? others : kin;
    return slot({ key }, holders.filter(declares), (holder) => schemasAtKey(holder, key));
  });
  const isRecord = schemasForOtherKeys(branch).some((schema) => typeof schema !== "boolean");
  return isRecord ? [...fields, slot("values", kin, (holder) => schemasForOtherKeys(holder))] : fields;
}

interface Visit {
  own: Shape;
  /** What all the kin in the other version allow here. */
  other: Shape;
  steps: Step[];
  /** Whether the way here led through a union in the old version. */
  isInUnion: boolean;
}

/** Follows one version's members. Gives the places in unions, and the fields there that the other version lacks. */
function walk(graph: ComparisonGraph, from: "before" | "after"): { visits: Visit[]; unmatched: Step[][] } {
  const to = from === "before" ? "after" : "before";
  const queue: Visit[] = [{ own: graph.root[from], other: graph.root[to], steps: [], isInUnion: false }];
  const seen = new Map<Shape, Map<Shape, boolean>>();
  const visits: Visit[] = [];
  const unmatched: Step[][] = [];
  for (const visit of queue) {
    const { own, other, steps } = visit;
    const partners = seen.get(own) ?? new Map<Shape, boolean>();
    if (partners.get(other) === true || partners.get(other) === visit.isInUnion) continue;
    seen.set(own, partners.set(other, visit.isInUnion));
    if (queue.length > MOST_VISITS) throw new Undecidable("it has too many cases to compare");
    if (visit.isInUnion) visits.push(visit);
    for (const kind of ["object", "array"]) {
      const [owns = [], others = []] = [own, other].map(({ branches }) => branches.filter((one) => one.kind === kind));
      if (others.length === 0) continue;
      const isInUnion = visit.isInUnion || (from === "before" ? owns : others).length > 1;
      for (const slot of owns.flatMap((branch) => slotsOf(branch, graph[from], others, graph[to]))) {
        const path = [...steps, slot.step];
        if (slot.others.length > 0)
          queue.push({ own: graph[from].of(slot.own), other: graph[to].ofAny(slot.others), steps: path, isInUnion });
        else if (isInUnion) unmatched.push(path);
      }
    }
  }
  return { visits, unmatched };
}

function covers(was: Branch, is: Branch): boolean {
  return was.kind === is.kind && compareLimits(was, is).every(({ effect }) => effect === "narrows");
}

/**
 * The fields of a result's unions that were removed or widened. Comparing values misses them: `{ id }` allows
 * whatever `{ id, email }` becomes, yet a caller reads `email` as the larger member declared it.
 */
export function compareUnionFields(graph: ComparisonGraph): PlacedDifference[] {
  const removed = walk(graph, "before").unmatched.map((steps) => ({ steps, message: "field removed" }));
  const widened = walk(graph, "after").visits.flatMap(({ own, other, steps }) => {
    const branches = own.branches.filter((is) => !other.branches.some((was) => covers(was, is)));
    const gained = describeCases(valuesOutside(own, other), branches, graph.after);
    return gained ? [{ steps, message: `may now be ${gained}` }] : [];
  });
  return [...removed, ...widened].map((found) => ({ ...found, effect: "widens" }));
}

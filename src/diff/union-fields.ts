import type { Subschema } from "../schema/schema.js";
import { innerMap } from "../support/groups.js";
import { describeCases } from "./describe.js";
import type { PlacedDifference, Step } from "./difference.js";
import { shareNothing, tagValues, traitsOf } from "./disjoint.js";
import { type ComparisonGraph, valuesOutside } from "./graph.js";
import { compareLimits } from "./limits.js";
import { itemSteps, schemasAtIndex, schemasAtKey, schemasForOtherKeys, type TypedBranch } from "./members.js";
import type { Shape, Shapes } from "./shape.js";
import { Undecidable } from "./undecidable.js";

const MOST_VISITS = 250_000;

/** The values of a key that is required and limited to a list. */
function requiredTag(branch: TypedBranch, key: string, shapes: Shapes): Set<string> | undefined {
  const values = traitsOf(branch).required.includes(key) ? tagValues(branch, key, shapes) : undefined;
  return values?.size ? values : undefined;
}

/** Whether two objects can be forms of one thing: they share a field, and no tag tells them apart. */
function areRelated(a: TypedBranch, aShapes: Shapes, b: TypedBranch, bShapes: Shapes): boolean {
  const [{ declared, required }, others] = [traitsOf(a), traitsOf(b).declared];
  if (required.some((key) => shareNothing(requiredTag(a, key, aShapes), requiredTag(b, key, bShapes)))) return false;
  return declared.size === 0 || others.size === 0 || [...declared].some((key) => others.has(key));
}

/** A field or item of one branch: its own schemas, and its schemas in each branch of the other version. */
interface FieldSchemas {
  step: Step;
  own: Subschema[];
  others: Subschema[][];
}

function slotsOf(branch: TypedBranch, shapes: Shapes, others: TypedBranch[], otherShapes: Shapes): FieldSchemas[] {
  const slot = (step: Step, holders: TypedBranch[], at: (holder: TypedBranch) => Subschema[]): FieldSchemas => ({
    step,
    own: at(branch),
    others: holders.map(at),
  });
  if (branch.kind === "array") {
    return itemSteps([branch]).map((step, index) => slot(step, others, (holder) => schemasAtIndex(holder, index)));
  }
  const related = others.filter((other) => areRelated(branch, shapes, other, otherShapes));
  if (related.length === 0) return [];
  const fields = [...traitsOf(branch).declared].map((key) => {
    const declares = (other: TypedBranch): boolean => traitsOf(other).declared.has(key);
    // A tag that no related branch declares is looked for in all the branches.
    const holders = requiredTag(branch, key, shapes) && !related.some(declares) ? others : related;
    return slot({ key }, holders.filter(declares), (holder) => schemasAtKey(holder, key));
  });
  const isRecord = schemasForOtherKeys(branch).some((schema) => typeof schema !== "boolean");
  return isRecord ? [...fields, slot("values", related, (holder) => schemasForOtherKeys(holder))] : fields;
}

interface FieldVisit {
  own: Shape;
  /** What all the related branches in the other version allow here. */
  other: Shape;
  steps: Step[];
  /** Whether the way here led through a union in the old version. */
  isInUnion: boolean;
}

/** Follows one version's members. Gives the places in unions, and the fields there that the other version lacks. */
function walk(graph: ComparisonGraph, from: "before" | "after"): { visits: FieldVisit[]; unmatched: Step[][] } {
  const to = from === "before" ? "after" : "before";
  const queue: FieldVisit[] = [{ own: graph.root[from], other: graph.root[to], steps: [], isInUnion: false }];
  const seen = new Map<Shape, Map<Shape, boolean>>();
  const visits: FieldVisit[] = [];
  const unmatched: Step[][] = [];
  for (const visit of queue) {
    const { own, other, steps } = visit;
    const partners = innerMap(seen, own);
    if (partners.get(other) === true || partners.get(other) === visit.isInUnion) continue;
    partners.set(other, visit.isInUnion);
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

function covers(was: TypedBranch, is: TypedBranch): boolean {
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

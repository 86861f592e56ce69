import type { Schema } from "../schema/schema.js";
import { canonicalText } from "../support/json.js";
import type { ChangeKind } from "./change.js";
import type { Effect, PlacedDifference, SchemaSide } from "./difference.js";
import { explain } from "./explain.js";
import { ComparisonGraph } from "./graph.js";
import { Shapes } from "./shape.js";
import { Undecidable } from "./undecidable.js";
import { compareUnionFields } from "./union-fields.js";

/** Narrowing an input or widening an output breaks callers. */
export function kindOfEffect(effect: Effect, side: SchemaSide): ChangeKind {
  if (effect === "wording") return "wording";
  return effect === "shifts" || effect === (side === "input" ? "narrows" : "widens") ? "breaking" : "compatible";
}

/** Adds the breaks that a union hides, unless one is already listed at that place or above it. */
function explainOutput(graph: ComparisonGraph): PlacedDifference[] {
  const found = explain(graph);
  const placeOf = ({ steps }: Pick<PlacedDifference, "steps">): string => JSON.stringify(steps);
  const broken = new Set(found.filter(({ effect }) => kindOfEffect(effect, "output") === "breaking").map(placeOf));
  const hidden = compareUnionFields(graph).filter(
    ({ steps }) => !steps.some((_, at) => broken.has(placeOf({ steps: steps.slice(0, at + 1) }))),
  );
  const places = new Set(hidden.map(placeOf));
  // If the change is already listed as harmless, keep its more exact message and make it breaking.
  const restored = new Set<string>();
  const listed = found.map((one): PlacedDifference => {
    if (!one.isWideningExcused || !places.has(placeOf(one))) return one;
    restored.add(placeOf(one));
    return { ...one, effect: "widens" };
  });
  return [...listed, ...hidden.filter((one) => !restored.has(placeOf(one)))];
}

export function compareSchemas(before: Schema, after: Schema, side: SchemaSide): PlacedDifference[] {
  if (canonicalText(before) === canonicalText(after)) return [];
  try {
    const graph = new ComparisonGraph(before, after, side);
    return side === "input" ? explain(graph) : explainOutput(graph);
  } catch (error) {
    if (!(error instanceof Undecidable)) throw error;
    if (new Shapes(before).fingerprint(before) === new Shapes(after).fingerprint(after)) {
      return [{ effect: "wording", message: "wording changed", steps: [] }];
    }
    return [{ effect: "shifts", message: `changed, and the effect cannot be decided: ${error.message}`, steps: [] }];
  }
}

import { canonicalText } from "../schema/json.js";
import type { Schema } from "../schema/schema.js";
import type { ChangeKind } from "./change.js";
import type { Effect, Side } from "./difference.js";
import { explain, type PlacedDifference } from "./explain.js";
import { ComparisonGraph } from "./graph.js";
import { Shapes, Undecidable } from "./shape.js";

/** Callers may send all that they did, and must get nothing that they did not. */
export function kindOfEffect(effect: Effect, side: Side): ChangeKind {
  if (effect === "wording") return "wording";
  return effect === "shifts" || effect === (side === "input" ? "narrows" : "widens") ? "breaking" : "compatible";
}

export function compareSchemas(before: Schema, after: Schema, side: Side): PlacedDifference[] {
  if (canonicalText(before) === canonicalText(after)) return [];
  try {
    return explain(new ComparisonGraph(before, after, side));
  } catch (error) {
    if (!(error instanceof Undecidable)) throw error;
    if (new Shapes(before).fingerprint(before) === new Shapes(after).fingerprint(after)) {
      return [{ effect: "wording", message: "wording changed", steps: [] }];
    }
    return [{ effect: "shifts", message: `changed, and the effect cannot be decided: ${error.message}`, steps: [] }];
  }
}

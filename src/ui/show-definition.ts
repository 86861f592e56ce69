import type { JsonObject } from "../support/json.js";
import { estimateTokens } from "../tokens/estimate.js";
import type { ShownDefinition } from "./api.js";

/** One entry of a target's list, or the whole list. */
export function showDefinition(definition: JsonObject | JsonObject[]): ShownDefinition {
  const tokens = [definition].flat().reduce((sum, entry) => sum + estimateTokens(entry), 0);
  return { json: JSON.stringify(definition, null, 2), tokens };
}

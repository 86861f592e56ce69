import { isConstraint, isWellFormed, keywordInfo } from "../schema/keywords.js";
import type { Schema } from "../schema/schema.js";

/** Keywords that refuse values in ways that can only be compared for equality. Those of one group work together. */
const OPAQUE_GROUPS = [
  ["if", "then", "else"],
  ["contains", "minContains", "maxContains"],
  ...["not", "dependentRequired", "dependentSchemas", "dependencies", "$dynamicRef", "$recursiveRef"].map((one) => [
    one,
  ]),
];
/** What these refuse depends on every other keyword of their node. */
const WHOLE_NODE = ["unevaluatedProperties", "unevaluatedItems"];
const OPAQUE_KEYWORDS = new Set([...OPAQUE_GROUPS.flat(), ...WHOLE_NODE]);

/** Whether a keyword only tells the reader something, as `description` and `default` do. */
export function isNote(keyword: string): boolean {
  const { role, isAdvisory = false } = keywordInfo(keyword);
  return role === "note" || role === "wording" || isAdvisory;
}

/** Splits a node into the keywords that can be reasoned about and, by keyword, the fragments that cannot. */
export function splitKeywords(schema: Schema): { plain: Schema; opaque: [keyword: string, fragment: Schema][] } {
  const plain: Schema = {};
  const opaque: [string, Schema][] = [];
  for (const [keyword, value] of Object.entries(schema)) {
    if (WHOLE_NODE.includes(keyword)) opaque.push([keyword, schema]);
    if (!isConstraint(keyword) || isNote(keyword) || OPAQUE_KEYWORDS.has(keyword)) continue;
    if (isWellFormed(keyword, value)) plain[keyword] = value;
    else opaque.push([keyword, { [keyword]: value }]);
  }
  for (const group of OPAQUE_GROUPS) {
    const present = group.filter((keyword) => keyword in schema);
    if (present[0]) opaque.push([present[0], Object.fromEntries(present.map((keyword) => [keyword, schema[keyword]]))]);
  }
  return { plain, opaque };
}

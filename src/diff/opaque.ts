import { isConstraint, isWellFormed, keywordInfo, keywordsWhere } from "../schema/keywords.js";
import { resolveRef } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import { mapChildren, schemaNodes } from "../schema/walk.js";
import { canonicalText } from "../support/json.js";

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

const WORDING = keywordsWhere(({ role }) => role === "wording");

/** Whether a `$id` below the root gives `$ref`s another base, so that a pointer alone does not say where one leads. */
export function hasInnerIds(root: Schema): boolean {
  return schemaNodes(root).some(({ schema, parent }) => parent !== undefined && typeof schema.$id === "string");
}

/**
 * Text that is equal for two fragments only if they accept the same values. It covers what the fragment refers to,
 * and leaves out wording and the names of definitions.
 */
export function fingerprint(fragment: Schema, root: Schema, canFollowRefs: boolean): string {
  const reached = new Map<Schema, number>([[fragment, 0]]);
  let needsRoot = false;
  const reduce = (schema: Schema): Schema => {
    const { $defs: _defs, definitions: _definitions, ...own } = schema;
    for (const keyword of WORDING) delete own[keyword];
    const target = canFollowRefs ? resolveRef(root, own.$ref) : undefined;
    if (target) {
      if (!reached.has(target)) reached.set(target, reached.size);
      own.$ref = `#${reached.get(target)}`;
    } else if ("$ref" in own || "$dynamicRef" in own || "$recursiveRef" in own) {
      // Only a reference that names another document is sure not to lead somewhere into this one.
      needsRoot ||= !canFollowRefs || "$id" in root || typeof own.$ref !== "string" || /^(?:#|$)/.test(own.$ref);
    }
    // Draft 7's `dependencies` holds schemas that the walker does not enter.
    needsRoot ||= "dependencies" in own && canonicalText(own.dependencies).includes('"$ref"');
    return mapChildren(own, reduce);
  };
  const reduced: Schema[] = [];
  for (const schema of reached.keys()) reduced.push(reduce(schema));
  return canonicalText(needsRoot ? [reduced, root] : reduced);
}

import { CONDITIONS, hasAnyKeyword, keywordInfo, keywordsWhere } from "../../schema/keywords.js";
import { schemasIn } from "../../schema/parts.js";
import type { ResolvedRef } from "../../schema/references.js";
import { isDefinitions, type Schema } from "../../schema/schema.js";
import { forEachChild, type Slot, type Visit } from "../../schema/walk.js";
import { addTo, groupBy } from "../../support/groups.js";
import { isObject } from "../../support/json.js";

const ABOUT_MEMBERS = keywordsWhere(({ type, holds }) => type === "object" || (type === "array" && holds));
/** Each of these may apply to a member that another schema declares under a key or a position of its own. */
const CATCH_ALLS = /^(?:(?:additional|pattern|unevaluated)Properties|unevaluatedItems|prefixItems|contains)$/;

/** Whether several schemas describe the value together, as opposed to one, or a choice of one. */
function joinsSchemas(schema: Schema): boolean {
  const applied = ["$ref", "$dynamicRef", "anyOf", "oneOf"].filter((keyword) => schema[keyword] !== undefined);
  const count = applied.length + schemasIn(schema.allOf).length + Number(hasAnyKeyword(schema, ABOUT_MEMBERS));
  return count > 1 || hasAnyKeyword(schema, CONDITIONS);
}

/**
 * The schemas that are, somewhere, only a part of what is said about a value, or a test of it. Closing such an object,
 * or requiring its properties, could refuse values that should stay valid.
 */
export function entangledSchemas(nodes: readonly Visit[], references: readonly ResolvedRef[]): Set<Schema> {
  const referred = groupBy(references, ({ from }) => from.schema);
  const reach = (starts: readonly Schema[], follows: (slot: Slot) => unknown): Set<Schema> => {
    const found = new Set(starts);
    for (const schema of found) {
      for (const { target } of referred.get(schema) ?? []) if (isObject(target)) found.add(target);
      forEachChild(schema, (child, slot) => follows(slot) && found.add(child));
    }
    return found;
  };
  const schemas = [...nodes, ...references.map(({ from }) => from)].map(({ schema }) => schema);
  const parts = reach(schemas.filter(joinsSchemas), ({ keyword }) => keywordInfo(keyword).logic);

  // A member is entangled too, at every depth, if a second part may speak of it.
  const members = new Map<string, Schema[]>();
  const tests: Schema[] = [];
  let hasCatchAll = false;
  for (const part of parts) {
    forEachChild(part, (child, { keyword, key }) => {
      if (CONDITIONS.includes(keyword)) tests.push(child);
      if (keywordInfo(keyword).logic || isDefinitions(keyword)) return;
      hasCatchAll ||= CATCH_ALLS.test(keyword);
      addTo(members, `${keyword} ${key}`, child);
    });
  }
  const shared = [...members.values()].filter((same) => hasCatchAll || same.length > 1).flat();
  return new Set([...parts, ...reach([...tests, ...shared], ({ keyword }) => !isDefinitions(keyword))]);
}

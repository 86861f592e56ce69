import { propertiesOf } from "../schema/members.js";
import type { Schema } from "../schema/schema.js";
import { canonicalText, isObject } from "../support/json.js";
import { branchesOf, partsOf } from "./shapes.js";
import type { Side } from "./subject.js";

/** The JSON texts of the values that a schema is limited to. Empty if it is limited to no list. */
function listedTexts(schema: unknown, root: Schema): string[] {
  if (!isObject(schema)) return [];
  const texts = new Set<string>();
  for (const part of partsOf(schema, root)) {
    const values = part.const === undefined ? part.enum : [part.const];
    if (Array.isArray(values)) for (const value of values) texts.add(canonicalText(value));
    else if (part.$ref === undefined && part.allOf === undefined && branchesOf(part).length === 0) return [];
  }
  return [...texts];
}

/** By member of a union, the keys whose values say that this member was chosen, however many values that takes. */
export function findDiscriminators({ root, nodes }: Side): Map<Schema, Set<string>> {
  const found = new Map<Schema, Set<string>>();
  for (const { schema } of nodes) {
    const branches = branchesOf(schema);
    if (branches.length < 2) continue;
    const byKey = new Map<string, { member: Schema; texts: string[] }[]>();
    for (const member of new Set(branches.flatMap((branch) => partsOf(branch, root)))) {
      for (const [key, property] of Object.entries(propertiesOf(member))) {
        const use = { member, texts: listedTexts(property, root) };
        if (!byKey.get(key)?.push(use)) byKey.set(key, [use]);
      }
    }
    for (const [key, uses] of byKey) {
      if (uses.length < 2 || uses.some(({ texts }) => texts.length === 0)) continue;
      const counts = new Map<string, number>();
      for (const text of uses.flatMap(({ texts }) => texts)) counts.set(text, (counts.get(text) ?? 0) + 1);
      for (const { member, texts } of uses) {
        if (texts.every((text) => counts.get(text) === 1))
          found.set(member, (found.get(member) ?? new Set<string>()).add(key));
      }
    }
  }
  return found;
}

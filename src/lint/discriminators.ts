import { propertiesOf } from "../schema/members.js";
import { branchesOf, partsOf } from "../schema/parts.js";
import type { Schema } from "../schema/schema.js";
import { literalsOf } from "../schema/types.js";
import { addTo, getOrInsert, groupBy } from "../support/groups.js";
import { canonicalText, isObject } from "../support/json.js";
import type { Side } from "./subject.js";

/** The JSON texts of the values that a schema is limited to. Empty if it is limited to no list. */
function listedTexts(schema: unknown, root: Schema): string[] {
  if (!isObject(schema)) return [];
  const texts = new Set<string>();
  for (const part of partsOf(schema, root)) {
    const values = literalsOf(part);
    if (values) for (const value of values) texts.add(canonicalText(value));
    else if (part.$ref === undefined && part.allOf === undefined && branchesOf(part).length === 0) return [];
  }
  return [...texts];
}

/** For each member of a union, its discriminators: the keys whose listed values no other member shares. */
export function findDiscriminators({ root, nodes }: Side): Map<Schema, Set<string>> {
  const found = new Map<Schema, Set<string>>();
  for (const { schema } of nodes) {
    const branches = branchesOf(schema);
    if (branches.length < 2) continue;
    const byKey = new Map<string, { member: Schema; texts: string[] }[]>();
    for (const member of new Set(branches.flatMap((branch) => partsOf(branch, root)))) {
      for (const [key, property] of Object.entries(propertiesOf(member))) {
        addTo(byKey, key, { member, texts: listedTexts(property, root) });
      }
    }
    for (const [key, uses] of byKey) {
      if (uses.length < 2 || uses.some(({ texts }) => texts.length === 0)) continue;
      const holders = groupBy(
        uses.flatMap(({ texts }) => texts),
        (text) => text,
      );
      for (const { member, texts } of uses) {
        if (texts.every((text) => holders.get(text)?.length === 1))
          getOrInsert(found, member, () => new Set()).add(key);
      }
    }
  }
  return found;
}

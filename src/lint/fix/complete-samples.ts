import { withinDeadline } from "../../definitions/deadline.js";
import type { JsonNode } from "../../disk/jsonc.js";
import { schemaForItem, schemasForKey, targetOf } from "../../schema/members.js";
import { branchesOf } from "../../schema/parts.js";
import type { Schema } from "../../schema/schema.js";
import { unionOf } from "../../schema/union.js";
import { isObject } from "../../support/json.js";
import type { StrictRepair } from "./strict.js";

/** A default or an example as it is written, and its schema. */
export type WrittenSample = [node: JsonNode | undefined, schema: Schema | undefined];

function complete(repair: StrictRepair, [node, start]: WrittenSample): void {
  if (!node?.children) return;
  const { checker, editor, required } = repair;
  const applied = new Set([start]);
  for (const schema of applied) {
    if (!isObject(schema)) continue;
    const branches = branchesOf(schema);
    const candidates = branches.length > 0 ? unionOf(branches, checker.root).candidates(node.value) : [];
    applied.add(candidates.find((branch) => checker.allows(node.value, branch.schema))?.schema);
    applied.add(targetOf(schema, checker.root));
    for (const [at, child] of node.children.entries()) {
      complete(repair, [child, node.members ? schemasForKey(schema, child.key ?? "")[0] : schemaForItem(schema, at)]);
    }
    for (const name of required.get(schema) ?? [])
      if (node.members?.has(name) === false) editor.append(node, null, name);
  }
}

/** Writes null for each property that a sample leaves out and that is now required, so that the sample stays valid. */
export function completeSamples(repair: StrictRepair, samples: readonly WrittenSample[]): void {
  if (repair.required.size === 0 || !samples.some(([node]) => node?.children)) return;
  withinDeadline(() => {
    for (const sample of samples) complete(repair, sample);
  });
}

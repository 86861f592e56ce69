import { CONDITIONS, keywordInfo } from "../schema/keywords.js";
import { propertiesOf } from "../schema/members.js";
import { modernise } from "../schema/modernise.js";
import { branchesOf, schemasIn } from "../schema/parts.js";
import { resolveRef } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import { literalsOf } from "../schema/types.js";
import type { Visit } from "../schema/walk.js";
import { getOwn } from "../support/json.js";
import type { Side } from "./subject.js";

/** The ancestors that apply to the same value as `node`, nearest first. */
export function enclosing(node: Visit): Schema[] {
  const found: Schema[] = [];
  for (let at = node; at.parent && keywordInfo(at.keyword ?? "").logic; at = at.parent) found.push(at.parent.schema);
  return found;
}

/** Whether a node only tests or narrows a value that is declared elsewhere, as under `if` or in a `oneOf`. */
export function isRefinement(node: Visit, root: Schema): boolean {
  for (let at = node; at.parent; at = at.parent) {
    if (CONDITIONS.includes(at.keyword ?? "")) return true;
    if (at.keyword !== "properties") continue;
    const { key, parent } = at;
    const declares = (schema: Schema | undefined): boolean =>
      schema !== undefined && schema !== parent.schema && getOwn(propertiesOf(schema), String(key)) !== undefined;
    if (enclosing(parent).some((outer) => declares(outer) || declares(resolveRef(root, outer.$ref)))) return true;
  }
  return false;
}

export function hasOneValue(schema: Schema): boolean {
  return literalsOf(modernise(schema))?.length === 1;
}

/** Tells whether a node is inside a member of a union, where a constant can serve as the discriminator. */
export function unionMembership({ root, nodes }: Side): (node: Visit) => boolean {
  const members = new Set<Schema>();
  for (const { schema } of nodes) {
    const branches = branchesOf(schema);
    if (branches.length > 1) for (const branch of branches) members.add(branch);
  }
  for (const member of members) {
    for (const part of [resolveRef(root, member.$ref), ...schemasIn(member.allOf)]) if (part) members.add(part);
  }
  return (node) => {
    for (let at: Visit | undefined = node; at; at = at.parent) if (members.has(at.schema)) return true;
    return false;
  };
}

import { propertiesOf } from "../schema/members.js";
import { resolveRef } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import type { Visit } from "../schema/walk.js";
import { getOwn, isObject } from "../support/json.js";
import type { Side } from "./subject.js";

const CONDITIONS = new Set(["if", "then", "else", "not", "dependentSchemas"]);
const IN_PLACE = new Set(["allOf", "anyOf", "oneOf", ...CONDITIONS]);
/** Bounds the search through `$ref` and combinators, which hand-written schemas may chain without end. */
const MOST_PARTS = 200;

export function typesOf(schema: Schema): unknown[] {
  return Array.isArray(schema.type) ? schema.type : schema.type === undefined ? [] : [schema.type];
}

function schemasIn(list: unknown): Schema[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

const knownBranches = new WeakMap<Schema, readonly Schema[]>();

/** The members of a union, other than null. Remembered, since many properties may refer to one large union. */
export function branchesOf(schema: Schema): readonly Schema[] {
  if (schema.anyOf === undefined && schema.oneOf === undefined) return [];
  const branches =
    knownBranches.get(schema) ??
    [...schemasIn(schema.anyOf), ...schemasIn(schema.oneOf)].filter((branch) => branch.type !== "null");
  knownBranches.set(schema, branches);
  return branches;
}

/** A schema and every schema that it applies to the same value, through `$ref` and combinators. */
export function partsOf(schema: Schema, root: Schema): Schema[] {
  const parts = new Set([schema]);
  for (const part of parts) {
    for (const next of [
      resolveRef(root, part.$ref),
      ...schemasIn(part.allOf),
      ...branchesOf(part).slice(0, MOST_PARTS),
    ]) {
      if (next) parts.add(next);
      if (parts.size >= MOST_PARTS) return [...parts];
    }
  }
  return [...parts];
}

/** The ancestors that apply to the same value as `node`, nearest first. */
export function enclosing(node: Visit): Schema[] {
  const found: Schema[] = [];
  for (let at = node; at.parent && IN_PLACE.has(at.keyword ?? ""); at = at.parent) found.push(at.parent.schema);
  return found;
}

/** Whether a node only tests or narrows a value that is declared elsewhere, as under `if` or in a `oneOf`. */
export function isRefinement(node: Visit, root: Schema): boolean {
  for (let at = node; at.parent; at = at.parent) {
    if (CONDITIONS.has(at.keyword ?? "")) return true;
    if (at.keyword !== "properties") continue;
    const { key, parent } = at;
    const declares = (schema: Schema | undefined): boolean =>
      schema !== undefined && schema !== parent.schema && getOwn(propertiesOf(schema), String(key)) !== undefined;
    if (enclosing(parent).some((outer) => declares(outer) || declares(resolveRef(root, outer.$ref)))) return true;
  }
  return false;
}

export function hasOneValue(schema: Schema): boolean {
  return Object.hasOwn(schema, "const") || (Array.isArray(schema.enum) && schema.enum.length === 1);
}

/** Tells whether a node lies in one of several alternatives, where a constant says which was chosen. */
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

import { propertiesOf, schemaForItem, schemasForKey } from "../schema/members.js";
import type { Schema } from "../schema/schema.js";
import { fitsKind, jsonTypeOf } from "../schema/types.js";
import type { Branch, Union } from "../schema/union.js";
import { getOwn, isObject } from "../support/json.js";
import { closest } from "../support/suggest.js";
import { brokenConstraints } from "./constraints.js";

type Fits = (value: unknown, schema: Schema | undefined) => boolean;

/** Enough members to tell what a value was meant to be, however large it is. */
const SAMPLE = 64;

/** How well an object's keys and values match a branch; undefined if the branch knows none of its keys. */
function objectScore(value: Record<string, unknown>, keys: string[], branch: Branch, fits: Fits): number | undefined {
  let evidence = 0;
  for (const key of keys) {
    const [member] = schemasForKey(branch.shape, key);
    if (member !== undefined) evidence += fits(value[key], member) ? 4 : branch.literals.has(key) ? 1 : 3;
    else if (closest(key, Object.keys(propertiesOf(branch.shape))) !== undefined) evidence += 2;
  }
  return evidence === 0 ? undefined : evidence - branch.required.filter((key) => !Object.hasOwn(value, key)).length;
}

function arrayScore(value: unknown[], { shape }: Branch, fits: Fits): number {
  const fitting = value.slice(0, SAMPLE).filter((item, index) => fits(item, schemaForItem(shape, index)));
  return fitting.length - brokenConstraints(value, shape).length;
}

function best(branches: Branch[], score: (branch: Branch) => number | undefined): Branch | undefined {
  let winner: Branch | undefined;
  let highest = Number.NEGATIVE_INFINITY;
  for (const branch of branches) {
    const points = score(branch);
    if (points !== undefined && points > highest) [winner, highest] = [branch, points];
  }
  return winner;
}

function meantObject(value: Record<string, unknown>, union: Union, fits: Fits): Branch | undefined {
  const named = union.named(value);
  let branches = named ?? union.ofType("object");
  if (!named && union.discriminator) {
    const { key, others } = union.discriminator;
    branches =
      getOwn(value, key) === undefined
        ? branches.filter((branch) => !branch.required.includes(key))
        : others.filter(({ shape }) => shape.additionalProperties !== false || schemasForKey(shape, key).length > 0);
  } else if (branches.length === 1) return branches[0];
  const keys = Object.keys(value).slice(0, SAMPLE);
  return best(branches, (branch) => objectScore(value, keys, branch, fits));
}

/** For a value that fits no branch, the one that the sender most likely meant. Undefined if nothing points to one. */
export function meantBranch(value: unknown, union: Union, fits: Fits): Branch | undefined {
  if (isObject(value)) return meantObject(value, union, fits);
  const branches = union.ofType(jsonTypeOf(value));
  if (branches.length === 1 && (Array.isArray(value) || fitsKind(value, branches[0]?.shape ?? {}))) return branches[0];
  return Array.isArray(value) ? best(branches, (branch) => arrayScore(value, branch, fits)) : undefined;
}

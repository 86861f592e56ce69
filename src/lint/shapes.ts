import { CONDITIONS, keywordInfo } from "../schema/keywords.js";
import { propertiesOf } from "../schema/members.js";
import { modernise } from "../schema/modernise.js";
import { branchesOf, partsOf, schemasIn } from "../schema/parts.js";
import { resolveRef } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import { literalsOf } from "../schema/types.js";
import type { Visit } from "../schema/walk.js";
import { addTo, getOrInsert, groupBy } from "../support/groups.js";
import { canonicalText, getOwn, isObject } from "../support/json.js";
import { hasEncodedKeys } from "../targets/strict/stand-ins.js";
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

/** The properties that the author named, as opposed to those of a strict encoding. */
export function namedProperties({ nodes }: Side): Visit[] {
  const encoded = new Set<Visit | undefined>(nodes.filter(hasEncodedKeys));
  return nodes.filter(({ keyword, parent }) => keyword === "properties" && !encoded.has(parent));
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

/** Many unions may share one large enum or object. No discriminator has more values, or comes after more keys. */
const MOST_SEARCHED = 100;

/** The JSON texts of the values that a schema is limited to. Empty if it is limited to no short list. */
function listedTexts(schema: unknown, root: Schema): string[] {
  if (!isObject(schema)) return [];
  const texts = new Set<string>();
  for (const part of partsOf(schema, root)) {
    const values = literalsOf(part);
    if (texts.size + (values?.length ?? 0) > MOST_SEARCHED) return [];
    if (values) for (const value of values) texts.add(canonicalText(value));
    else if (part.$ref === undefined && part.allOf === undefined && branchesOf(part).length === 0) return [];
  }
  return [...texts];
}

/** For each member of a union, its discriminators: the keys whose listed values no other member shares. */
export function findDiscriminators({ root, nodes }: Side): Map<Schema, Set<string>> {
  const found = new Map<Schema, Set<string>>();
  const known = new Map<Schema, { key: string; texts: string[] }[]>();
  const keysIn = (member: Schema): { key: string; texts: string[] }[] =>
    getOrInsert(known, member, () =>
      Object.entries(propertiesOf(member))
        .slice(0, MOST_SEARCHED)
        .map(([key, property]) => ({ key, texts: listedTexts(property, root) })),
    );
  for (const { schema } of nodes) {
    const branches = branchesOf(schema);
    if (branches.length < 2) continue;
    const byKey = new Map<string, { member: Schema; texts: string[] }[]>();
    for (const member of new Set(branches.flatMap((branch) => partsOf(branch, root)))) {
      for (const { key, texts } of keysIn(member)) addTo(byKey, key, { member, texts });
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

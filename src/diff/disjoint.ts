import { modernise } from "../schema/modernise.js";
import type { Schema, Subschema } from "../schema/schema.js";
import { jsonTypeOf, literalsOf } from "../schema/types.js";
import { getOrInsert } from "../support/groups.js";
import { canonicalText, type Json } from "../support/json.js";
import { declaredKeys, requiredKeys, schemasAtKey, type TypedBranch } from "./members.js";

/** Follows the `$ref`s of one root schema. */
interface RefResolver {
  resolve(ref: unknown): Schema | undefined;
}

type Texts = Set<string> | undefined;

/** The values that a schema or the target of its `$ref` lists. It looks no deeper, so it is safe in a recursive type. */
function shallowLiterals(schema: Subschema, refs: RefResolver): Json[] | undefined {
  if (typeof schema === "boolean") return schema ? undefined : [];
  const node = modernise(schema);
  return literalsOf(node) ?? literalsOf(modernise(refs.resolve(node.$ref) ?? {}));
}

function textsOf(lists: (Json[] | undefined)[]): Texts {
  const list = lists.find((values) => values !== undefined);
  return list && new Set(list.map(canonicalText));
}

export function shareNothing(a: Texts, b: Texts): boolean {
  if (a?.size === 0 || b?.size === 0) return true;
  return a !== undefined && b !== undefined && ![...a].some((text) => b.has(text));
}

/** What tells a branch from others. It is cached, since each member of a large union is compared with every other. */
interface Traits {
  values: Texts;
  declared: Set<string>;
  required: string[];
  tags: Map<string, Texts>;
}

const knownTraits = new WeakMap<TypedBranch, Traits>();

export function traitsOf(branch: TypedBranch): Traits {
  return getOrInsert(knownTraits, branch, () => ({
    values: textsOf(branch.parts.map((part) => literalsOf(part)?.filter((value) => jsonTypeOf(value) === branch.kind))),
    declared: declaredKeys(branch),
    required: branch.kind === "object" ? [...requiredKeys(branch)] : [],
    tags: new Map(),
  }));
}

/** The JSON texts that a key is limited to, if it is limited to a list. */
export function tagValues(branch: TypedBranch, key: string, refs: RefResolver): Texts {
  return getOrInsert(traitsOf(branch).tags, key, () =>
    textsOf(schemasAtKey(branch, key).map((schema) => shallowLiterals(schema, refs))),
  );
}

/** Whether no value can fit both branches. False when that is not known. */
export function excludeEachOther(a: TypedBranch, aRefs: RefResolver, b: TypedBranch, bRefs: RefResolver): boolean {
  if (a.kind !== b.kind) return true;
  const [ofA, ofB] = [traitsOf(a), traitsOf(b)];
  const tellsApart = (key: string): boolean => shareNothing(tagValues(a, key, aRefs), tagValues(b, key, bRefs));
  return shareNothing(ofA.values, ofB.values) || ofA.required.some(tellsApart) || ofB.required.some(tellsApart);
}

/** Whether the members of a `oneOf` are sure not to overlap, so that it means the same as `anyOf`. */
export function areDisjoint(members: TypedBranch[][], refs: RefResolver): boolean {
  return members.every((member, at) =>
    members.slice(at + 1).every((other) => member.every((a) => other.every((b) => excludeEachOther(a, refs, b, refs)))),
  );
}

/** One object whose tag is an enum, as one object for each value, where the other version spreads those over several. */
export function splitByTags<Union extends { branches: TypedBranch[] }>(
  own: Union,
  refs: RefResolver,
  other: Union,
  otherRefs: RefResolver,
): Union {
  const objects = other.branches.filter(({ kind }) => kind === "object");
  const split = (branch: TypedBranch): TypedBranch[] => {
    for (const key of objects.length > 1 ? traitsOf(branch).required : []) {
      const values = tagValues(branch, key, refs);
      if (!values || values.size < 2) continue;
      const tags = objects
        .filter((one) => !excludeEachOther(branch, refs, one, otherRefs))
        .map((one) => tagValues(one, key, otherRefs));
      if (tags.length < 2 || tags.some((tag) => !tag || [...values].every((value) => tag.has(value)))) continue;
      return [...values].flatMap((value) => {
        const tag: Schema = { properties: Object.fromEntries([[key, { const: JSON.parse(value) }]]) };
        return split({ ...branch, parts: [tag, ...branch.parts] });
      });
    }
    return [branch];
  };
  return { ...own, branches: own.branches.flatMap(split) };
}

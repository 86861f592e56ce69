import { modernise } from "../schema/modernise.js";
import { resolveRef } from "../schema/pointer.js";
import type { JsonType, Schema, Subschema } from "../schema/schema.js";
import { allowsType, jsonTypeOf, literalsOf } from "../schema/types.js";
import { getOrInsert } from "../support/groups.js";
import type { Json } from "../support/json.js";
import { findIssues } from "../validate/check-value.js";
import { areDisjoint } from "./disjoint.js";
import { isInteger, listedValues, type TypedBranch } from "./members.js";
import { fingerprint, hasInnerIds, splitKeywords } from "./opaque.js";
import { matchesInTime, Undecidable } from "./undecidable.js";

const JSON_TYPES: readonly JsonType[] = ["string", "number", "boolean", "array", "object", "null"];
const ANY_BRANCHES = JSON_TYPES.map((kind): TypedBranch => ({ kind, parts: [], opaque: new Map() }));

const MOST_BRANCHES = 5000;
const LONGEST_CHAIN = 500;

/** What a list of schemas accepts together, as a union of single values and branches. */
export interface Shape {
  sources: Subschema[];
  literals: Set<Json>;
  branches: TypedBranch[];
}

/** The JSON types that `type`, `const` and `enum` leave. */
function kindsOf(schema: Schema): JsonType[] {
  const listed = literalsOf(schema)?.map(jsonTypeOf);
  return JSON_TYPES.filter((kind) => allowsType(schema, kind) && listed?.includes(kind) !== false);
}

/** Whether a branch is sure to accept a string, number, boolean or null. */
export function admits(branch: TypedBranch, value: Json): boolean {
  if (branch.kind !== jsonTypeOf(value) || branch.opaque.size > 0) return false;
  if (isInteger(branch) && !Number.isInteger(value)) return false;
  return branch.parts.every(({ type: _type, enum: _enum, const: _const, pattern, ...limits }) => {
    if (findIssues(value, limits, limits).length > 0) return false;
    return typeof value !== "string" || pattern === undefined || matchesInTime(value, pattern);
  });
}

/** Works out the shapes within one root schema. Equal lists of schemas give the same object, which ends recursion. */
export class Shapes {
  private readonly ids = new Map<Subschema | string, number>();
  private readonly shapes = new Map<string, Shape>();
  private readonly unions = new Map<string, Schema>();
  private readonly expanded = new Map<Schema, TypedBranch[]>();
  private readonly open = new Set<Schema>();
  private readonly canFollowRefs: boolean;

  constructor(readonly root: Schema) {
    this.canFollowRefs = !hasInnerIds(root);
  }

  of(schemas: readonly Subschema[]): Shape {
    const sources = [...new Set(schemas)].filter((schema) => schema !== true);
    return getOrInsert(this.shapes, this.keyOf(sources), () => {
      const shape: Shape = { sources, literals: new Set(), branches: [] };
      const branches = sources.reduce((all, next) => this.intersect(all, this.expand(next)), ANY_BRANCHES);
      for (const branch of branches) this.add(shape, branch);
      return shape;
    });
  }

  /** What any one of several lists accepts. */
  ofAny(lists: readonly Subschema[][]): Shape {
    const distinct = new Map(lists.map((list) => [this.keyOf(list), list]));
    if (distinct.size === 1) return this.of(lists[0] ?? []);
    const key = [...distinct.keys()].sort().join("|");
    const anyOf = [...distinct.values()].map((allOf) => ({ allOf }) as Schema);
    return this.of([getOrInsert(this.unions, key, () => ({ anyOf }))]);
  }

  resolve(ref: unknown): Schema | undefined {
    return this.canFollowRefs ? resolveRef(this.root, ref) : undefined;
  }

  fingerprint(fragment: Schema): string {
    return fingerprint(fragment, this.root, this.canFollowRefs);
  }

  private keyOf(members: readonly (Subschema | string)[]): string {
    return members
      .map((member) => getOrInsert(this.ids, member, () => this.ids.size))
      .sort()
      .join();
  }

  private add(shape: Shape, branch: TypedBranch): void {
    const values = listedValues(branch);
    if (values?.length === 0) return;
    if (values && branch.opaque.size === 0 && branch.kind !== "array" && branch.kind !== "object") {
      for (const value of values) if (admits(branch, value)) shape.literals.add(value);
      return;
    }
    const opaque = new Map(branch.opaque);
    // The key patterns of several nodes may overlap in unknown ways, so they are only compared for equality.
    const patterned = branch.kind === "object" ? branch.parts.filter((part) => part.patternProperties) : [];
    if (patterned.length > 1) opaque.set(this.fingerprint({ allOf: patterned }), "patternProperties");
    shape.branches.push({ ...branch, opaque });
  }

  private distinct(branches: TypedBranch[]): TypedBranch[] {
    const byKey = new Map(branches.map((one) => [this.keyOf([one.kind, ...one.parts, ...one.opaque.keys()]), one]));
    return [...byKey.values()];
  }

  private intersect(left: TypedBranch[], right: TypedBranch[]): TypedBranch[] {
    const both: TypedBranch[] = [];
    for (const { kind, parts, opaque } of left) {
      for (const other of right) {
        if (other.kind !== kind) continue;
        if (both.length === MOST_BRANCHES) throw new Undecidable(`a union has more than ${MOST_BRANCHES} cases`);
        const joined = [...new Set([...parts, ...other.parts])];
        both.push({ kind, parts: joined, opaque: new Map([...opaque, ...other.opaque]) });
      }
    }
    return this.distinct(both);
  }

  private expand(schema: Subschema): TypedBranch[] {
    if (typeof schema === "boolean") return schema ? ANY_BRANCHES : [];
    let branches = this.expanded.get(schema);
    if (branches) return branches;
    if (this.open.has(schema)) throw new Undecidable("a $ref leads back to itself");
    if (this.open.size > LONGEST_CHAIN) throw new Undecidable(`a chain of $refs is longer than ${LONGEST_CHAIN}`);
    this.open.add(schema);
    branches = this.multiplyOut(schema);
    this.open.delete(schema);
    this.expanded.set(schema, branches);
    return branches;
  }

  private multiplyOut(schema: Schema): TypedBranch[] {
    const { plain, opaque } = splitKeywords(modernise(schema));
    const { $ref, allOf = [], anyOf, oneOf, ...own } = plain;
    const factors = allOf.map((member) => this.expand(member));
    const target = this.resolve($ref);
    if (target) factors.push(this.expand(target));
    else if ($ref !== undefined) opaque.push(["$ref", { $ref }]);
    if (anyOf) factors.push(anyOf.flatMap((member) => this.expand(member)));
    if (oneOf) {
      const members = oneOf.map((member) => this.expand(member));
      factors.push(members.flat());
      // Where members may overlap, widening one of them refuses the values that now fit two.
      if (!areDisjoint(members, this)) opaque.push(["oneOf", { oneOf }]);
    }
    const parts = Object.keys(own).length > 0 ? [own] : [];
    const conditions = new Map(opaque.map(([keyword, fragment]) => [this.fingerprint(fragment), keyword]));
    const start = kindsOf(own).map((kind) => ({ kind, parts, opaque: conditions }));
    return factors.reduce((all, factor) => this.intersect(all, factor), start);
  }
}

import { resolveRef } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import { type JsonType, jsonTypeOf } from "../schema/value-rules.js";
import { canonicalText, type Json } from "../support/json.js";
import { findIssues } from "../validate/check-value.js";
import { areDisjoint } from "./disjoint.js";
import { fingerprint, hasInnerIds } from "./fingerprint.js";
import { splitKeywords } from "./keywords.js";
import { matchesInTime } from "./patterns.js";
import { Undecidable } from "./undecidable.js";

const KINDS: readonly JsonType[] = ["string", "number", "boolean", "array", "object", "null"];

const MOST_BRANCHES = 5000;
const LONGEST_CHAIN = 500;

export type Subschema = Schema | boolean;

/** The values of one JSON type that fit all of `parts` and `opaque`. */
export interface Branch {
  kind: JsonType;
  /** Only their own keywords count: `$ref`, `anyOf` and the like have been multiplied out. */
  parts: Schema[];
  /** Conditions that can only be compared for equality: the keyword, by its fingerprint. */
  opaque: Map<string, string>;
}

/** What a list of schemas accepts together, as a union of single values and branches. */
export interface Shape {
  sources: Subschema[];
  literals: Set<Json>;
  branches: Branch[];
}

function anyOfKind(kind: JsonType): Branch {
  return { kind, parts: [], opaque: new Map() };
}

function allowsKind({ type, nullable, const: only, enum: listed }: Schema, kind: JsonType): boolean {
  const values = only === undefined ? listed : [only];
  if (values && !values.some((value) => jsonTypeOf(value) === kind)) return false;
  if (type === undefined || (kind === "null" && nullable === true)) return true;
  return [type].flat().some((name) => name === kind || (name === "integer" && kind === "number"));
}

/** The values that `const` and `enum` leave to a branch; undefined if it lists none. */
export function listedValues({ kind, parts }: Branch): Json[] | undefined {
  let values: Json[] | undefined = kind === "null" ? [null] : kind === "boolean" ? [true, false] : undefined;
  for (const part of parts) {
    for (const list of [part.enum, part.const === undefined ? undefined : [part.const]]) {
      if (list === undefined) continue;
      const allowed = new Set(list.map(canonicalText));
      values = (values ?? list).filter((value) => jsonTypeOf(value) === kind && allowed.has(canonicalText(value)));
    }
  }
  return values;
}

export function isInteger({ kind, parts }: Branch): boolean {
  return (
    kind === "number" &&
    parts.some(({ type }) => [type].flat().includes("integer") && ![type].flat().includes("number"))
  );
}

/** Whether a branch is sure to accept a string, number, boolean or null. */
export function admits(branch: Branch, value: Json): boolean {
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
  private readonly expanded = new Map<Schema, Branch[]>();
  private readonly open = new Set<Schema>();
  private readonly canFollowRefs: boolean;

  constructor(readonly root: Schema) {
    this.canFollowRefs = !hasInnerIds(root);
  }

  of(schemas: readonly Subschema[]): Shape {
    const sources = [...new Set(schemas)].filter((schema) => schema !== true);
    const key = this.keyOf(sources);
    let shape = this.shapes.get(key);
    if (!shape) {
      shape = { sources, literals: new Set(), branches: [] };
      const branches = sources.reduce((all, next) => this.intersect(all, this.expand(next)), KINDS.map(anyOfKind));
      for (const branch of branches) this.add(shape, branch);
      this.shapes.set(key, shape);
    }
    return shape;
  }

  /** What any one of several lists accepts. */
  ofAny(lists: readonly Subschema[][]): Shape {
    const distinct = new Map(lists.map((list) => [this.keyOf(list), list]));
    if (distinct.size === 1) return this.of(lists[0] ?? []);
    const key = [...distinct.keys()].sort().join("|");
    const union = this.unions.get(key) ?? ({ anyOf: [...distinct.values()].map((allOf) => ({ allOf })) } as Schema);
    this.unions.set(key, union);
    return this.of([union]);
  }

  resolve(ref: unknown): Schema | undefined {
    return this.canFollowRefs ? resolveRef(this.root, ref) : undefined;
  }

  fingerprint(fragment: Schema): string {
    return fingerprint(fragment, this.root, this.canFollowRefs);
  }

  private keyOf(members: readonly (Subschema | string)[]): string {
    for (const member of members) if (!this.ids.has(member)) this.ids.set(member, this.ids.size);
    return members
      .map((member) => this.ids.get(member))
      .sort()
      .join();
  }

  private add(shape: Shape, branch: Branch): void {
    const values = listedValues(branch);
    if (values?.length === 0) return;
    if (values && branch.opaque.size === 0 && branch.kind !== "array" && branch.kind !== "object") {
      for (const value of values) if (admits(branch, value)) shape.literals.add(value);
      return;
    }
    const opaque = new Map(branch.opaque);
    // Keys that several nodes match by pattern cannot be sorted into cases.
    const patterned = branch.kind === "object" ? branch.parts.filter((part) => part.patternProperties) : [];
    if (patterned.length > 1) opaque.set(this.fingerprint({ allOf: patterned }), "patternProperties");
    shape.branches.push({ ...branch, opaque });
  }

  private distinct(branches: Branch[]): Branch[] {
    const byKey = new Map(branches.map((one) => [this.keyOf([one.kind, ...one.parts, ...one.opaque.keys()]), one]));
    return [...byKey.values()];
  }

  private intersect(left: Branch[], right: Branch[]): Branch[] {
    const both: Branch[] = [];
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

  private expand(schema: Subschema): Branch[] {
    if (typeof schema === "boolean") return schema ? KINDS.map(anyOfKind) : [];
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

  private multiplyOut(schema: Schema): Branch[] {
    const { plain, opaque } = splitKeywords(schema);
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
    const start = KINDS.filter((kind) => allowsKind(own, kind)).map((kind) => ({ kind, parts, opaque: conditions }));
    return factors.reduce((all, factor) => this.intersect(all, factor), start);
  }
}

import { addTo, getOrInsert, innerMap } from "../support/groups.js";
import { getOwn, isContainer, isObject } from "../support/json.js";
import { isConstraint } from "./keywords.js";
import { propertiesOf, requiredOf, schemasForKey, shapeOf } from "./members.js";
import { modernise } from "./modernise.js";
import type { JsonType, Schema } from "./schema.js";
import { allowsType, fitsKind, jsonTypeOf, literalsOf } from "./types.js";

export interface Branch {
  /** As written in the union: it may be a `$ref`. */
  schema: Schema;
  /** With references followed. */
  shape: Schema;
  required: string[];
  /** The properties that allow only fixed values, with those values. */
  literals: Map<string, unknown[]>;
}

/** The property whose fixed values best tell a union's object branches apart. */
interface Discriminator {
  key: string;
  branches: Map<unknown, Branch[]>;
  /** The object branches in which the key has no fixed values. */
  others: Branch[];
}

/** Whether the keyword is the only constraint of the schema. */
export const holdsOnly = (schema: Schema, keyword: string): boolean =>
  Object.keys(schema).every((key) => key === keyword || !isConstraint(key));

/** The members of a union, with nested unions replaced by their own members. */
function openUnions(members: readonly unknown[], root: Schema, opened: Set<Schema>): Schema[] {
  return members.flatMap((member): Schema[] => {
    if (!isObject(member)) return member === false ? [] : [{}];
    const shape = holdsOnly(member, "$ref") ? shapeOf(member, root) : modernise(member);
    if (!Array.isArray(shape.anyOf) || !holdsOnly(shape, "anyOf")) return [member];
    return opened.has(shape) ? [] : openUnions(shape.anyOf, root, opened.add(shape));
  });
}

/** Every value that a schema allows, through unions and references, if it lists them and all are scalars. */
export function scalarsOf(schema: unknown, root: Schema): unknown[] | undefined {
  const values: unknown[] = [];
  for (const member of openUnions([schema], root, new Set())) {
    const shape = shapeOf(member, root);
    const listed = shape.type === "null" ? [null] : literalsOf(shape);
    if (listed === undefined || listed.some(isContainer)) return undefined;
    for (const value of listed) values.push(value);
  }
  return values;
}

/** Many unions may refer to one large object, so what they need of it is worked out once. */
const knownShapes = new WeakMap<Schema, Map<Schema, Omit<Branch, "schema">>>();

function branchOf(schema: Schema, root: Schema): Branch {
  const shape = shapeOf(schema, root);
  const facts = getOrInsert(innerMap(knownShapes, root), shape, () => {
    const literals = new Map<string, unknown[]>();
    for (const [key, property] of Object.entries(propertiesOf(shape))) {
      const values = scalarsOf(property, root);
      if (values) literals.set(key, values);
    }
    return { shape, required: requiredOf(shape), literals };
  });
  return { schema, ...facts };
}

function discriminatorOf(objects: Branch[]): Discriminator | undefined {
  if (objects.length < 2) return undefined;
  let best: Discriminator | undefined;
  let mostChoices = 1;
  for (const key of new Set(objects.flatMap((branch) => [...branch.literals.keys()]))) {
    const choices = new Set(
      objects.flatMap(({ literals }) => (literals.has(key) ? JSON.stringify(literals.get(key)) : [])),
    );
    if (choices.size <= mostChoices) continue;
    mostChoices = choices.size;
    best = { key, branches: new Map(), others: objects.filter((branch) => !branch.literals.has(key)) };
    for (const branch of objects) {
      for (const value of new Set(branch.literals.get(key))) addTo(best.branches, value, branch);
    }
  }
  return best;
}

function admitsKeys({ shape, required, literals }: Branch, value: Record<string, unknown>): boolean {
  if (!required.every((key) => getOwn(value, key) !== undefined)) return false;
  for (const [key, allowed] of literals) {
    const member = getOwn(value, key);
    if (member !== undefined && !allowed.includes(member)) return false;
  }
  if (shape.additionalProperties !== false) return true;
  return Object.keys(value).every((key) => value[key] === undefined || schemasForKey(shape, key).length > 0);
}

/** Narrows a union by looking only at the top of a value, which is what keeps recursive unions linear. */
export class Union {
  readonly branches: Branch[];
  readonly discriminator: Discriminator | undefined;
  private readonly byType = new Map<JsonType, Branch[]>();

  constructor(members: readonly unknown[], root: Schema) {
    this.branches = openUnions(members, root, new Set()).map((member) => branchOf(member, root));
    this.discriminator = discriminatorOf(this.ofType("object"));
  }

  ofType(type: JsonType): Branch[] {
    return getOrInsert(this.byType, type, () => this.branches.filter(({ shape }) => allowsType(shape, type)));
  }

  /** The branches that an object's discriminator names, if it names any. */
  named(value: Record<string, unknown>): Branch[] | undefined {
    return this.discriminator?.branches.get(getOwn(value, this.discriminator.key));
  }

  /** The branches that the value may fit, in written order. The others are sure to refuse it. */
  candidates(value: unknown): Branch[] {
    const branches = this.ofType(jsonTypeOf(value));
    if (branches.length < 2 || Array.isArray(value)) return branches;
    if (!isObject(value)) return branches.filter(({ shape }) => fitsKind(value, shape));
    const named = (this.discriminator?.others.length === 0 && this.named(value)) || branches;
    return named.length < 2 ? named : named.filter((branch) => admitsKeys(branch, value));
  }
}

const unions = new WeakMap<Schema, Map<readonly unknown[], Union>>();

/** The cached analysis of an `anyOf` list. */
export function unionOf(members: readonly unknown[], root: Schema): Union {
  return getOrInsert(innerMap(unions, root), members, () => new Union(members, root));
}

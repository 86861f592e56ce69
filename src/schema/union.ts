import { getOwn, isObject } from "../support/json.js";
import { propertiesOf, requiredOf, schemasForKey, shapeOf } from "./members.js";
import { isPrivate, type Schema } from "./schema.js";
import { fitsKind, type JsonType, jsonTypeOf, typesOf } from "./value-rules.js";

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

const NOTES = new Set(["description", "title", "default", "examples", "deprecated"]);

const holdsOnly = (schema: Schema, keyword: string): boolean =>
  Object.keys(schema).every((key) => key === keyword || NOTES.has(key) || isPrivate(key));

/** The members of a union, with those that are only unions themselves opened up. */
function flatten(members: readonly unknown[], root: Schema, opened: Set<Schema>): Schema[] {
  return members.flatMap((member): Schema[] => {
    if (!isObject(member)) return member === false ? [] : [{}];
    const shape = holdsOnly(member, "$ref") ? shapeOf(member, root) : member;
    if (!Array.isArray(shape.anyOf) || !holdsOnly(shape, "anyOf")) return [member];
    return opened.has(shape) ? [] : flatten(shape.anyOf, root, opened.add(shape));
  });
}

/** Every value that a schema allows, if it lists them and all are scalars. */
export function literalsOf(schema: unknown, root: Schema): unknown[] | undefined {
  const values: unknown[] = [];
  for (const member of flatten([schema], root, new Set())) {
    const shape = shapeOf(member, root);
    const listed = shape.const !== undefined ? [shape.const] : shape.type === "null" ? [null] : shape.enum;
    if (!Array.isArray(listed) || listed.some((value) => typeof value === "object" && value !== null)) return undefined;
    for (const value of shape.nullable === true ? [...listed, null] : listed) values.push(value);
  }
  return values;
}

function branchOf(schema: Schema, root: Schema): Branch {
  const shape = shapeOf(schema, root);
  const literals = new Map<string, unknown[]>();
  for (const [key, property] of Object.entries(propertiesOf(shape))) {
    const values = literalsOf(property, root);
    if (values) literals.set(key, values);
  }
  return { schema, shape, required: requiredOf(shape), literals };
}

function discriminatorOf(objects: Branch[]): Discriminator | undefined {
  let best: Discriminator | undefined;
  let mostTold = 1;
  for (const key of new Set(objects.flatMap((branch) => [...branch.literals.keys()]))) {
    const told = new Set(
      objects.flatMap(({ literals }) => (literals.has(key) ? JSON.stringify(literals.get(key)) : [])),
    );
    if (told.size <= mostTold) continue;
    mostTold = told.size;
    best = { key, branches: new Map(), others: objects.filter((branch) => !branch.literals.has(key)) };
    for (const branch of objects) {
      for (const value of new Set(branch.literals.get(key))) {
        best.branches.set(value, [...(best.branches.get(value) ?? []), branch]);
      }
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
    this.branches = flatten(members, root, new Set()).map((member) => branchOf(member, root));
    this.discriminator = discriminatorOf(this.ofType("object"));
  }

  ofType(type: JsonType): Branch[] {
    let branches = this.byType.get(type);
    if (!branches) {
      const isWanted = (name: string): boolean => (name === "integer" ? "number" : name) === type;
      branches = this.branches.filter(({ shape }) => typesOf(shape)?.some(isWanted) ?? true);
      this.byType.set(type, branches);
    }
    return branches;
  }

  /** The branches that an object's discriminator names, if it names any. */
  named(value: Record<string, unknown>): Branch[] | undefined {
    return this.discriminator?.branches.get(getOwn(value, this.discriminator.key));
  }

  /** The branches that the value may fit, in written order. It fits none of the others. */
  candidates(value: unknown): Branch[] {
    const branches = this.ofType(jsonTypeOf(value));
    if (branches.length < 2 || Array.isArray(value)) return branches;
    if (!isObject(value)) return branches.filter(({ shape }) => fitsKind(value, shape));
    const named = (this.discriminator?.others.length === 0 && this.named(value)) || branches;
    return named.length < 2 ? named : named.filter((branch) => admitsKeys(branch, value));
  }
}

const unions = new WeakMap<Schema, Map<readonly unknown[], Union>>();

/** The analysis of an `anyOf` list, made once. */
export function unionOf(members: readonly unknown[], root: Schema): Union {
  let known = unions.get(root);
  if (!known) {
    known = new Map();
    unions.set(root, known);
  }
  let union = known.get(members);
  if (!union) {
    union = new Union(members, root);
    known.set(members, union);
  }
  return union;
}

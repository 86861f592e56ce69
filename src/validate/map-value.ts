// The one walk of a value beside its schema. It follows references and picks a union's branch; a visitor does the rest.
import { schemaForItem, schemasForKey, targetOf } from "../schema/members.js";
import { modernise } from "../schema/modernise.js";
import { schemasIn } from "../schema/parts.js";
import type { Schema } from "../schema/schema.js";
import { unionOf } from "../schema/union.js";
import { innerMap } from "../support/groups.js";
import { isContainer, isObject, setOwn } from "../support/json.js";
import type { Checker } from "./check-value.js";
import { type Issue, IssueList, type Path } from "./issue.js";

/** Where a value is, and the schemas that hold for it there. */
export interface ValuePlace {
  path: Path;
  /** Outermost first: the schema as written, then what its references, `allOf` and chosen branches lead to. */
  parts: readonly Schema[];
  /** The last of the parts. In a schema that toolgen wrote, it is the one that has the type. */
  shape: Schema;
}

/** Gives what takes the value's place. It goes deeper through `walk`. */
export type Visitor = (value: unknown, place: ValuePlace, walk: ValueWalk) => unknown;

interface Attempt {
  value: unknown;
  faults: [path: Path, kind: string, message: string][];
}

export class ValueWalk {
  private readonly faults: Attempt["faults"] = [];
  /** Without it, a fault deep in a recursive union would take exponential time. */
  private readonly attempts = new Map<Schema, Map<unknown, Attempt>>();

  /** `describes` says which value the schema is about: the given one, or the one that the visitor makes of it. */
  constructor(
    readonly checker: Checker,
    private readonly visit: Visitor,
    private readonly describes: "given" | "result" = "given",
  ) {}

  /** Reports what no schema can catch. Inside a union, the next branch is then tried. */
  fault(path: Path, kind: string, message: string): void {
    this.faults.push([path, kind, message]);
  }

  issues(): Issue[] {
    const issues = new IssueList();
    for (const [path, kind, message] of this.faults) issues.add(path, kind, () => message);
    return issues.toArray();
  }

  map(value: unknown, schemas: readonly unknown[], path: Path): unknown {
    const shape = schemas.length === 1 && isObject(schemas[0]) ? modernise(schemas[0]) : undefined;
    // Most schemas lead nowhere else.
    if (shape && !(shape.$ref || shape.anyOf || shape.allOf || shape.oneOf))
      return this.visit(value, { path, parts: [shape], shape }, this);
    return this.resolve(value, [], schemasIn(schemas), path);
  }

  /** A copy of an array or an object, with each member mapped. Any other value is given back. */
  members(value: unknown, { parts, shape, path: parent }: ValuePlace): unknown {
    if (Array.isArray(value)) {
      const schemasAt = (key: number): unknown[] =>
        parts.length === 1 ? [schemaForItem(shape, key)] : parts.map((part) => schemaForItem(part, key));
      return value.map((item, key) => this.map(item, schemasAt(key), { parent, key }));
    }
    if (!isObject(value)) return value;
    const copy: Record<string, unknown> = {};
    for (const key of Object.keys(value)) {
      const schemas =
        parts.length === 1 ? schemasForKey(shape, key) : parts.flatMap((part) => schemasForKey(part, key));
      setOwn(copy, key, this.map(value[key], schemas, { parent, key }));
    }
    return copy;
  }

  private resolve(value: unknown, parts: Schema[], pending: Schema[], path: Path): unknown {
    for (let next = pending.shift(); next; next = pending.shift()) {
      const part = modernise(next);
      if (parts.includes(part)) continue;
      parts.push(part);
      const target = targetOf(part, this.checker.root);
      if (isObject(target)) pending.push(target);
      if (part.allOf) pending.push(...schemasIn(part.allOf));
      const members = part.anyOf ?? part.oneOf;
      // A missing value belongs to no branch.
      if (Array.isArray(members) && value !== undefined) return this.choose(value, members, parts, pending, path);
    }
    return this.visit(value, { path, parts, shape: parts.at(-1) ?? {} }, this);
  }

  /** Takes the first branch that fits and is read without a fault. Failing that, the first that fits. */
  private choose(value: unknown, members: Schema[], parts: Schema[], pending: Schema[], path: Path): unknown {
    const { checker, faults, describes } = this;
    const union = unionOf(members, checker.root);
    const branches = describes === "given" ? union.candidates(value) : union.branches;
    const read = (schema: Schema): unknown => this.resolve(value, [...parts], [...pending, schema], path);
    if (branches[0] && branches.length === 1) return read(branches[0].schema);
    let first: Attempt | undefined;
    for (const { schema } of branches) {
      if (describes === "given" && !checker.tries(value, schema)) continue;
      const [known, before] = [innerMap(this.attempts, schema), faults.length];
      const attempt = known.get(value) ?? { value: read(schema), faults: faults.splice(before) };
      if (isContainer(value)) known.set(value, attempt);
      if (describes === "result" && !checker.allows(attempt.value, schema)) continue;
      if (attempt.faults.length === 0) return attempt.value;
      first ??= attempt;
    }
    if (!first) return this.resolve(value, parts, pending, path);
    for (const fault of first.faults) faults.push(fault);
    return first.value;
  }
}

/** Rebuilds a value that fits the checker's root. */
export function mapValue(value: unknown, checker: Checker, visit: Visitor): { value: unknown; issues: Issue[] } {
  const walk = new ValueWalk(checker, visit);
  return { value: walk.map(value, [checker.root], undefined), issues: walk.issues() };
}

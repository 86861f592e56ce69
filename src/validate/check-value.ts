import { propertiesOf, requiredOf, schemaForItem, schemasForKey, targetOf } from "../schema/members.js";
import { modernise } from "../schema/modernise.js";
import type { Schema } from "../schema/schema.js";
import { fitsKind } from "../schema/types.js";
import { type Branch, type Union, unionOf } from "../schema/union.js";
import { getOrInsert, innerMap } from "../support/groups.js";
import { getOwn, isContainer, isObject } from "../support/json.js";
import { brokenConstraints } from "./constraints.js";
import { explainConstraint, explainDiscriminator, explainKind, explainUnknownKey } from "./explain.js";
import { type Issue, IssueList, keyText, type Path, valueText } from "./issue.js";
import { meantBranch } from "./meant-branch.js";

/** How many branches may be tried for one value, in unions whose branches look alike. */
const MOST_TRIALS = 500_000;

export class TooMuchWork extends Error {
  override message = "too costly to check, as it has many parts that could be any of several types; send less at once";
}

/** Where faults go. Without it, a check stops at the first one. */
type Sink = IssueList | undefined;

function fail(sink: Sink, path: Path, kind: string, message: () => string): false {
  sink?.add(path, kind, message);
  return false;
}

/**
 * Interprets a schema, to explain and repair values. A malformed keyword allows everything. A checker caches its
 * answer for each object, so use one checker for one value, and do not change that value meanwhile.
 */
export class Checker {
  private readonly answers = new Map<unknown, Map<unknown, boolean>>();
  /** The references being followed on one value, to notice one that leads back to itself. */
  private following: { value: unknown; targets: Set<Schema> } | undefined;
  /** For each target of a reference, the containers, and the places of other values, whose faults have been told. */
  private explained = new Map<Schema, Set<unknown>>();
  /** How often one of several look-alike branches has been tried. */
  trials = 0;

  constructor(readonly root: Schema) {}

  /** Throws TooMuchWork at the work limit, as do the methods below. */
  readonly fits = (value: unknown, schema: unknown): boolean => {
    const check = (): boolean => this.check(value, schema, undefined, undefined);
    return isContainer(value) ? getOrInsert(innerMap(this.answers, schema), value, check) : check();
  };

  /** `fits`, but false where the check gives up. */
  allows(value: unknown, schema: Schema): boolean {
    try {
      return this.fits(value, schema);
    } catch (error) {
      issueForGivingUp(error);
      this.following = undefined;
      return false;
    }
  }

  issues(value: unknown, schema: Schema): Issue[] {
    const [sink, outer] = [new IssueList(), this.explained];
    this.explained = new Map();
    this.check(value, schema, undefined, sink);
    this.explained = outer;
    return sink.toArray();
  }

  /** `fits`, for one of several branches. It counts towards the work limit. */
  tries(value: unknown, schema: Schema, fits: (value: unknown, schema: Schema) => boolean = this.fits): boolean {
    if (typeof value === "object" && ++this.trials > MOST_TRIALS) throw new TooMuchWork();
    return fits(value, schema);
  }

  /** Asks `fits` only about the branches that the value's type, discriminator and keys leave. */
  fitsUnion(value: unknown, union: Union, fits: (value: unknown, schema: Schema) => boolean): boolean {
    const candidates = union.candidates(value);
    if (candidates.length === 1) return fits(value, (candidates[0] as Branch).schema);
    return candidates.some(({ schema }) => this.tries(value, schema, fits));
  }

  private check(value: unknown, written: unknown, path: Path, sink: Sink): boolean {
    if (!isObject(written)) return written !== false || fail(sink, path, "never", () => "not allowed; leave it out");
    const schema = modernise(written);
    if (!fitsKind(value, schema)) return fail(sink, path, "kind", () => explainKind(value, schema, this.root));
    let valid = true;
    for (const keyword of brokenConstraints(value, schema)) {
      valid = fail(sink, path, keyword, () => explainConstraint(value, schema, keyword));
    }
    if (!valid && !sink) return false;
    if (Array.isArray(value)) valid = this.checkItems(value, schema, path, sink) && valid;
    else if (isObject(value)) valid = this.checkKeys(value, schema, path, sink) && valid;
    if (!valid && !sink) return false;
    return this.checkReference(value, schema, path, sink) && this.checkCombined(value, schema, path, sink) && valid;
  }

  private checkItems(value: unknown[], schema: Schema, path: Path, sink: Sink): boolean {
    let valid = true;
    for (let key = 0; key < value.length && (valid || sink); key++) {
      valid = this.check(value[key], schemaForItem(schema, key), { parent: path, key }, sink) && valid;
    }
    if (schema.contains === undefined) return valid;
    const count = value.filter((item) => this.fits(item, schema.contains)).length;
    if (!(count < Number(schema.minContains ?? 1) || count > Number(schema.maxContains))) return valid;
    return fail(sink, path, "contains", () => `has the wrong number of items that fit "contains": ${count}`);
  }

  private checkKeys(value: Record<string, unknown>, schema: Schema, parent: Path, sink: Sink): boolean {
    let valid = true;
    for (const key of Object.keys(value)) {
      if (value[key] === undefined) continue;
      const path = { parent, key };
      const members = schemasForKey(schema, key);
      if (members.length === 0 && schema.additionalProperties === false) {
        valid = fail(sink, path, "unknown", () => explainUnknownKey(key, value, schema));
      }
      if (schema.propertyNames !== undefined && !this.fits(key, schema.propertyNames)) {
        valid = fail(sink, path, "key", () => `bad key: ${this.issues(key, schema.propertyNames ?? {})[0]?.message}`);
      }
      for (const member of members) valid = this.check(value[key], member, path, sink) && valid;
      if (!valid && !sink) return false;
    }
    for (const key of requiredOf(schema)) {
      if (getOwn(value, key) !== undefined) continue;
      const property = getOwn(propertiesOf(schema), key);
      valid = fail(sink, { parent, key }, "missing", () => explainKind(undefined, property, this.root));
      if (!sink) return false;
    }
    for (const dependencies of [schema.dependentRequired, schema.dependentSchemas, schema.dependencies]) {
      if (isObject(dependencies)) valid = this.checkDependencies(value, dependencies, parent, sink) && valid;
    }
    return valid;
  }

  private checkDependencies(value: Record<string, unknown>, dependencies: object, parent: Path, sink: Sink): boolean {
    let valid = true;
    for (const [present, needs] of Object.entries(dependencies)) {
      if (!Object.hasOwn(value, present)) continue;
      if (!Array.isArray(needs)) valid = this.check(value, needs, parent, sink) && valid;
      for (const key of requiredOf({ required: needs }).filter((name) => !Object.hasOwn(value, name))) {
        valid = fail(sink, { parent, key }, "missing", () => `missing; it must come with ${keyText(present)}`);
      }
    }
    return valid;
  }

  private checkReference(value: unknown, schema: Schema, path: Path, sink: Sink): boolean {
    const target = targetOf(schema, this.root);
    if (!target) return true;
    const outer = this.following;
    const following = outer && Object.is(outer.value, value) ? outer : { value, targets: new Set<Schema>() };
    if (following.targets.has(target)) return true;
    following.targets.add(target);
    this.following = following;
    // Bases that `allOf` reaches by many routes are checked, and explained, once for each value.
    const check = (): boolean => this.check(value, target, undefined, undefined);
    const valid = getOrInsert(innerMap(this.answers, target), value, check);
    if (!valid && sink) {
      const explained = getOrInsert(this.explained, target, () => new Set());
      const place = isContainer(value) ? value : path;
      if (!explained.has(place)) this.check(value, target, path, sink);
      explained.add(place);
    }
    following.targets.delete(target);
    this.following = outer;
    return valid;
  }

  private checkCombined(value: unknown, schema: Schema, path: Path, sink: Sink): boolean {
    let valid = true;
    const { anyOf, oneOf, allOf } = schema;
    if (Array.isArray(anyOf) && !this.fitsUnion(value, unionOf(anyOf, this.root), this.fits))
      valid = this.explainUnion(value, anyOf, path, sink);
    if (Array.isArray(oneOf)) {
      const count = oneOf.filter((member) => this.tries(value, member)).length;
      if (count === 0) valid = this.explainUnion(value, oneOf, path, sink);
      if (count > 1) valid = fail(sink, path, "oneOf", () => `fits ${count} of the alternatives; it must fit only one`);
    }
    if (Array.isArray(allOf)) for (const member of allOf) valid = this.check(value, member, path, sink) && valid;
    if ((isObject(schema.not) || schema.not === true) && this.fits(value, schema.not)) {
      valid = fail(sink, path, "not", () => `got ${valueText(value)}, which is not allowed`);
    }
    if (schema.if === undefined) return valid;
    return this.check(value, this.fits(value, schema.if) ? schema.then : schema.else, path, sink) && valid;
  }

  /** Reports the faults of a value that fits no branch: only those against the branch that was meant. */
  private explainUnion(value: unknown, anyOf: Schema[], parent: Path, sink: Sink): false {
    if (!sink) return false;
    const union = unionOf(anyOf, this.root);
    const meant = meantBranch(value, union, this.fits);
    if (meant && !this.check(value, meant.schema, parent, sink)) return false;
    if (isObject(value) && union.discriminator && !union.named(value)) {
      const { key, branches, others } = union.discriminator;
      const sent = getOwn(value, key);
      if (sent !== undefined || others.length === 0) {
        return fail(sink, { parent, key }, "kind", () => explainDiscriminator(sent, [...branches.keys()]));
      }
    }
    return fail(sink, parent, "kind", () => explainKind(value, { anyOf }, this.root));
  }
}

/** The issue for a check that gave up, at the work limit or for want of stack. Any other error is thrown on. */
export function issueForGivingUp(error: unknown): Issue {
  if (error instanceof TooMuchWork) return { path: "", message: error.message };
  if (error instanceof RangeError) return { path: "", message: "too long or too deeply nested to check" };
  throw error;
}

/** Every fault of a JSON value against `schema`, whose `$ref`s lead into `root`. The list has a bounded length. */
export function findIssues(value: unknown, schema: Schema, root: Schema): Issue[] {
  try {
    return new Checker(root).issues(value, schema);
  } catch (error) {
    return [issueForGivingUp(error)];
  }
}

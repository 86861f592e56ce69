import { shapeOf } from "../schema/members.js";
import type { Schema } from "../schema/schema.js";
import { unionOf } from "../schema/union.js";
import { innerMap } from "../support/groups.js";
import { getOwn, setOwn } from "../support/json.js";
import { OMITTABLE, spellingOf, TUPLE_REST } from "../targets/strict/marks.js";
import { Checker } from "../validate/check-value.js";
import { type Issue, IssueList, type Path, valueText } from "../validate/issue.js";
import { parseArguments, parseOrUndefined } from "./json-text.js";
import { type Limits, UnreadableValue } from "./limits.js";

interface SpellingFault {
  path: Path;
  kind: string;
  message: string;
}

interface BranchReading {
  value: unknown;
  faults: SpellingFault[];
}

type KeyValuePair = { key: string; value: unknown };

/** The caller checks the size and depth of the whole value afterwards. */
const UNLIMITED: Limits = { maxBytes: Infinity, maxDepth: Infinity };

class Unspeller {
  readonly faults: SpellingFault[] = [];
  readonly #checker: Checker;
  /** A cache, without which a fault deep in a recursive union would take exponential time. */
  readonly #attempts = new Map<Schema, Map<unknown, BranchReading>>();

  constructor(root: Schema) {
    this.#checker = new Checker(root);
  }

  read(value: unknown, schema: Schema | undefined, path: Path): unknown {
    if (schema === undefined || (typeof value !== "object" && typeof value !== "string") || value === null)
      return value;
    const shape = shapeOf(schema, this.#checker.root);
    if (shape.anyOf !== undefined) return this.#union(value, shape.anyOf, path);
    const spelling = spellingOf(shape);
    if (typeof value === "string") return spelling === "json" ? this.#jsonText(value, path) : value;
    if (Array.isArray(value)) {
      const items = value.map((item, key) => this.read(item, shape.items, { parent: path, key }));
      return spelling === "entries" ? this.#addEntries({}, items as KeyValuePair[], undefined, path) : items;
    }
    const object = this.#object(value as Record<string, unknown>, shape, path);
    if (spelling === "wrapper") return Object.values(object)[0];
    return spelling === "tuple" ? this.#tuple(object, shape, path) : object;
  }

  /** Takes the first branch that the value fits and that reads it without a fault, such as a repeated key. */
  #union(value: unknown, anyOf: readonly Schema[], path: Path): unknown {
    const candidates = unionOf(anyOf, this.#checker.root).candidates(value);
    if (candidates.length === 1) return this.read(value, candidates[0]?.schema, path);
    let first: BranchReading | undefined;
    for (const { schema } of candidates) {
      if (!this.#checker.tries(value, schema)) continue;
      const attempt = this.#attempt(value, schema, path);
      if (attempt.faults.length === 0) return attempt.value;
      first ??= attempt;
    }
    for (const fault of first?.faults ?? []) this.faults.push(fault);
    return first?.value;
  }

  #attempt(value: unknown, schema: Schema, path: Path): BranchReading {
    const known = innerMap(this.#attempts, schema);
    const before = this.faults.length;
    const attempt = known.get(value) ?? { value: this.read(value, schema, path), faults: this.faults.splice(before) };
    if (typeof value === "object") known.set(value, attempt);
    return attempt;
  }

  #jsonText(text: string, path: Path): unknown {
    try {
      return parseArguments(text, UNLIMITED);
    } catch (error) {
      if (!(error instanceof UnreadableValue)) throw error;
      const advice = "write the value as JSON inside the string, with quotes if it is a string itself";
      const message =
        parseOrUndefined(text) !== undefined
          ? error.message
          : `got ${valueText(text)}, which is not JSON text; ${advice}`;
      this.faults.push({ path, kind: "json", message });
      return text;
    }
  }

  #object(sent: Record<string, unknown>, { properties }: Schema, parent: Path): Record<string, unknown> {
    const object: Record<string, unknown> = {};
    for (const [key, member] of Object.entries(sent)) {
      const property = getOwn(properties, key);
      if (member === null && property?.[OMITTABLE]) continue;
      const value = this.read(member, property, { parent, key });
      if (property && spellingOf(property) === "extras")
        this.#addEntries(object, value as KeyValuePair[], properties, { parent, key });
      else setOwn(object, key, value);
    }
    return object;
  }

  #addEntries(
    object: Record<string, unknown>,
    entries: readonly KeyValuePair[],
    listed: Schema["properties"],
    list: Path,
  ): object {
    for (const [index, { key, value }] of entries.entries()) {
      const path = { parent: { parent: list, key: index }, key: "key" };
      const property = getOwn(listed, key);
      const report = (kind: string, fault: string): unknown =>
        this.faults.push({ path, kind, message: `${valueText(key)} ${fault}` });
      if (property !== undefined && spellingOf(property) !== "extras")
        report("listed", "has a property of its own; set it there");
      else if (Object.hasOwn(object, key)) report("repeated", "is repeated; use each key once");
      else setOwn(object, key, value);
    }
    return object;
  }

  #tuple(object: Record<string, unknown>, { properties = {} }: Schema, parent: Path): unknown[] {
    const positions = Object.keys(properties).filter((key) => key !== TUPLE_REST);
    const rest = (object[TUPLE_REST] ?? []) as unknown[];
    const given = positions.filter((key) => Object.hasOwn(object, key));
    const needed = rest.length > 0 ? positions.length : Number(given.at(-1) ?? -1) + 1;
    const gap = positions.slice(0, needed).find((key) => !Object.hasOwn(object, key));
    if (gap !== undefined) {
      const message = "left out, but a later position is set; give it a value, or leave out all that follow";
      this.faults.push({ path: { parent, key: gap }, kind: "gap", message });
    }
    return given.map((key) => object[key]).concat(rest);
  }
}

/**
 * Turns arguments that fit a strict spelling back into the value that they stand for. Issues are those that no schema
 * can catch, such as a repeated key, and their paths are in the spelling that the model saw.
 */
export function unspell(value: unknown, spelled: Schema): { value: unknown; issues: Issue[] } {
  const unspeller = new Unspeller(spelled);
  const plain = unspeller.read(value, spelled, undefined);
  const issues = new IssueList();
  for (const { path, kind, message } of unspeller.faults) issues.add(path, kind, () => message);
  return { value: plain, issues: issues.toArray() };
}

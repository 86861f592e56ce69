import type { Complain, Problem } from "../../model/finding.js";
import { requiredOf } from "../../schema/members.js";
import { resolveRef } from "../../schema/pointer.js";
import { isDefinitions, type Schema } from "../../schema/schema.js";
import { literalsOf } from "../../schema/types.js";
import { forEachChild, type Visit, walkSchema } from "../../schema/walk.js";
import { getOrInsert } from "../../support/groups.js";
import { isText, keysOf } from "../../support/json.js";
import { findLoops } from "../cycles.js";
import type { Budgets, SizeLimits, StrictDialect } from "./dialect.js";
import { originOf } from "./marks.js";
import { orLoose } from "./refusal.js";

function lengthOf(values: readonly unknown[]): number {
  return values.map((value) => (isText(value) ? value : JSON.stringify(value))).join("").length;
}

/** The pointer to report each node at: its origin if the schema was encoded, or else its own place. */
function placesOf(root: Schema): Map<Schema, string> {
  const places = new Map<Schema, string>();
  const isEncoded = originOf(root) !== undefined;
  walkSchema(root, "/input", ({ schema, pointer, parent }: Visit) => {
    const inherited = parent && places.get(parent.schema);
    places.set(schema, isEncoded ? (originOf(schema) ?? inherited ?? pointer) : pointer);
  });
  return places;
}

/** The subschemas of a node, and the target of its `$ref`. */
function stepsFrom(node: Schema, root: Schema): Schema[] {
  const target = resolveRef(root, node.$ref);
  const parts = target === undefined ? [] : [target];
  forEachChild(node, (child, { keyword }) => {
    if (!isDefinitions(keyword)) parts.push(child);
  });
  return parts;
}

/** Computes depth or size recursively, following `$ref`. A cycle counts as 0. */
function measurer(
  root: Schema,
  own: (node: Schema) => number,
  join: (a: number, b: number) => number,
): (node: Schema) => number {
  const known = new Map<Schema, number>();
  const measure = (node: Schema): number =>
    getOrInsert(known, node, () => {
      known.set(node, 0);
      return own(node) + stepsFrom(node, root).reduce((all, step) => join(all, measure(step)), 0);
    });
  return measure;
}

/** The levels of objects, and the first object that is past the limit. */
function measureDepth(root: Schema, limit: number): { depth: number; tooDeep: Schema } {
  const own = (node: Schema): number => (node.properties === undefined ? 0 : 1);
  const depthOf = measurer(root, own, Math.max);
  const depth = depthOf(root);
  let node = root;
  for (let level = own(root); depth > limit && level <= limit; level += own(node)) {
    const below = depthOf(node) - own(node);
    const parts = stepsFrom(node, root).filter((part) => depthOf(part) === below);
    node = parts[0] ?? node;
  }
  return { depth, tooDeep: node };
}

function checkSize(root: Schema, limits: SizeLimits, label: string, report: Complain): void {
  const places = placesOf(root);
  const check = (count: number, limit: number, what: string, fix: string, node: Schema): void => {
    const message = `the strict schema has ${count} ${what}, and ${label} takes at most ${limit}`;
    if (count > limit) report("strict-size-limit", places.get(node) ?? "/input", message, orLoose(fix));
  };
  const openEnum = "take a string and check it in the handler";
  const totals = { properties: 0, enumValues: 0, characters: 0 };
  let largest = { node: root, values: 0 };
  for (const node of places.keys()) {
    const literals = [literalsOf(node) ?? []].flat();
    const names = [node.properties, node.$defs, node.definitions].flatMap(keysOf);
    const values = node.enum === undefined ? 0 : literals.length;
    totals.properties += keysOf(node.properties).length;
    totals.enumValues += values;
    totals.characters += lengthOf(literals) + lengthOf(names);
    if (values > largest.values) largest = { node, values };
    const what = `characters in one enum of more than ${limits.largeEnum.values} values`;
    if (values > limits.largeEnum.values) check(lengthOf(literals), limits.largeEnum.characters, what, openEnum, node);
  }
  const { depth, tooDeep } = measureDepth(root, limits.depth);
  check(depth, limits.depth, "levels of nested objects", "flatten the type", tooDeep);
  check(totals.properties, limits.properties, "properties", "split the tool", root);
  check(totals.enumValues, limits.enumValues, "enum values", openEnum, largest.node);
  check(totals.characters, limits.characters, "characters in its names and listed values", "split the tool", root);
}

/** The limits on one strict schema. */
export function checkLimits(root: Schema, { size, allowsRecursion, label }: StrictDialect, report: Complain): void {
  if (size) checkSize(root, size, label, report);
  const closing = allowsRecursion ? [] : [...findLoops(root, () => true)];
  const places = closing.length === 0 ? undefined : placesOf(root);
  for (const node of closing) {
    const hint = orLoose("write the levels out to a fixed depth");
    report("strict-recursion", places?.get(node) ?? "/input", `${label}'s strict mode refuses a recursive type`, hint);
  }
}

/** What one strict schema takes of the budgets. A shared type counts each time it is used. */
export function spendingOf(root: Schema): Budgets {
  const total = (own: (node: Schema) => number): number => measurer(root, own, (a, b) => a + b)(root);
  const optionals = total((node) => {
    const required = new Set(requiredOf(node));
    return keysOf(node.properties).filter((key) => !required.has(key)).length;
  });
  const unions = total(({ anyOf, type }) => Number(anyOf !== undefined || Array.isArray(type)));
  return { tools: 1, optionals, unions };
}

const BUDGET_NAMES: Record<keyof Budgets, string> = {
  tools: "strict tools",
  optionals: "optional parameters in strict tools",
  unions: "union parameters in strict tools",
};

export interface Spender {
  index: number;
  name: string;
  spending: Budgets;
}

/** Each budget that the set overspends is reported once, at the tool that takes it past the limit. */
export function checkBudgets(spenders: readonly Spender[], budgets: Budgets, label: string): Problem[] {
  return (Object.keys(BUDGET_NAMES) as (keyof Budgets)[]).flatMap((budget): Problem[] => {
    let total = 0;
    let first: Spender | undefined;
    for (const spender of spenders) {
      total += spender.spending[budget];
      if (total > budgets[budget]) first ??= spender;
    }
    if (first === undefined) return [];
    const largest = spenders
      .filter(({ spending }) => spending[budget] > 1)
      .sort((a, b) => b.spending[budget] - a.spending[budget])
      .slice(0, 3)
      .map(({ name, spending }) => `${name} (${spending[budget]})`);
    const message = `there are ${total} ${BUDGET_NAMES[budget]}, and ${label} takes at most ${budgets[budget]} in one request`;
    const most = largest.length === 0 ? "" : `; the most are in ${largest.join(", ")}`;
    const hint = `turn strict mode off for some tools (\`@strict false\`)${most}`;
    return [{ rule: "strict-budget", index: first.index, pointer: "", message, hint }];
  });
}

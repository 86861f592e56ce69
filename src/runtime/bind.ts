import { COMBINATORS, CONDITIONS } from "../schema/keywords.js";
import { propertiesOf, targetOf } from "../schema/members.js";
import type { Schema } from "../schema/schema.js";
import { forEachChild, walkSchema } from "../schema/walk.js";
import { getOrInsert, getOrInsertBounded } from "../support/groups.js";
import { isObject, type Json, type JsonObject } from "../support/json.js";
import { Checker } from "../validate/check-value.js";
import type { Issue } from "../validate/issue.js";
import { issueOf } from "./failure.js";
import type { BoundTool } from "./handlers.js";
import type { Limits } from "./limits.js";
import { revive } from "./revive.js";
import { snapshot } from "./snapshot.js";

function omitKeys<Value>(object: Readonly<Record<string, Value>>, keys: readonly string[]): Record<string, Value> {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/** Adds the entries of `root.$defs` that a schema still refers to. */
function withDefinitions(schema: Schema, root: Schema): Schema {
  const reached = new Set([schema]);
  for (const part of reached) {
    walkSchema(part, "", (node) => {
      const target = targetOf(node.schema, root);
      if (target) reached.add(target);
    });
  }
  const kept = Object.entries(root.$defs ?? {}).filter(([, definition]) => reached.has(definition));
  return kept.length > 0 ? { ...schema, $defs: Object.fromEntries(kept) } : schema;
}

function hide(input: Schema, keys: readonly string[]): Schema {
  const schema: Schema = omitKeys(input, ["$defs"]);
  const strip = (sample: Json): Json => (isObject(sample) ? omitKeys(sample, keys) : sample);
  schema.properties = omitKeys(propertiesOf(input), keys);
  if (input.required) schema.required = input.required.filter((key) => !keys.includes(key));
  if (schema.required?.length === 0) delete schema.required;
  if (input.examples) schema.examples = input.examples.map(strip);
  if (input.default !== undefined) schema.default = strip(input.default);
  return withDefinitions(schema, input);
}

/** Validators and exports are cached by schema, so views that hide the same arguments must get the same object. */
const narrowed = new WeakMap<Schema, Map<string, Schema>>();

/** Whether the schema speaks of the argument in a union or a condition, from which it cannot be taken out. */
export function isEntangled(schema: Schema, key: string, root = schema, seen = new Set<Schema>()): boolean {
  if (seen.has(schema)) return false;
  seen.add(schema);
  const parts = [targetOf(schema, root) ?? []].flat();
  for (const keyword of [...COMBINATORS, ...CONDITIONS]) {
    if (schema[keyword] !== undefined) forEachChild({ [keyword]: schema[keyword] }, (part) => parts.push(part));
  }
  return parts.some((part) => Object.hasOwn(propertiesOf(part), key) || isEntangled(part, key, root, seen));
}

const optionalSchemas = new WeakMap<Schema, Schema>();

/** The JSON form of values for some of a tool's arguments, and what is wrong with them. Nothing is repaired. */
export function checkBound(input: Schema, given: object, limits: Limits): { values: JsonObject; issues: Issue[] } {
  const schema = getOrInsert(optionalSchemas, input, () => ({
    properties: propertiesOf(input),
    ...(input.$defs && { $defs: input.$defs }),
  }));
  try {
    const values = snapshot(given, limits) as JsonObject;
    const checker = new Checker(schema);
    const issues = checker.issues(values, schema);
    if (issues.length === 0) revive(values, checker);
    return { values, issues };
  } catch (thrown) {
    return { values: {}, issues: [issueOf(thrown)] };
  }
}

/** The tool without these arguments, which its handler then gets from `fixed`. */
export function withBound(tool: BoundTool, added: JsonObject): BoundTool {
  const { input, values } = tool.fixed ?? { input: tool.input, values: {} };
  const fixed = { input, values: { ...values, ...added } };
  const keys = Object.keys(fixed.values).sort();
  const variants = getOrInsert(narrowed, input, () => new Map());
  return {
    ...tool,
    fixed,
    input: getOrInsertBounded(variants, JSON.stringify(keys), () => hide(input, keys)),
    ...(tool.examples && { examples: tool.examples.map((example) => omitKeys(example, keys)) }),
  };
}

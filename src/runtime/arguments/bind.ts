import { hide, keyHolders, keyLayoutOf, withoutKeys } from "../../schema/hide.js";
import { propertiesOf } from "../../schema/members.js";
import type { Schema } from "../../schema/schema.js";
import { getOrInsertBounded, innerMap } from "../../support/groups.js";
import { getOwn, isContainer, isObject, type JsonObject, setOwn } from "../../support/json.js";
import { Checker } from "../../validate/check-value.js";
import type { Path } from "../../validate/issue.js";
import { issueOf } from "../call/failure.js";
import { encodeWhole } from "../results/encode.js";
import type { BoundTool, Fixed } from "../toolset/handlers.js";
import { type Limits, UnreadableValue } from "./limits.js";
import { revive } from "./revive.js";
import { snapshot } from "./snapshot.js";

/** Validators and exports are cached by schema, so views that hide the same arguments must get the same object. */
const narrowed = new WeakMap<Schema, Map<string, { shown: Schema; bound: Schema[] }>>();

/** What the model is shown, and the schemas that the bound values must fit: one for each place that takes them. */
function schemasFor(input: Schema, keys: readonly string[]): { shown: Schema; bound: Schema[] } {
  return getOrInsertBounded(innerMap(narrowed, input), JSON.stringify(keys), () => {
    const places = [{ shape: input, keys }, ...[...keyHolders(input, keys).values()].flat()];
    const bound = places.map((place) => {
      const properties = Object.entries(propertiesOf(place.shape)).filter(([key]) => place.keys.includes(key));
      return { properties: Object.fromEntries(properties), ...(input.$defs && { $defs: input.$defs }) };
    });
    return { shown: keys.length > 0 ? hide(input, keys) : input, bound };
  });
}

/** The JSON form of the values. Nothing is repaired. */
function checkedValues(given: object, schemas: readonly Schema[], limits: Limits): JsonObject {
  const values = snapshot(given, limits) as JsonObject;
  for (const checker of schemas.map((schema) => new Checker(schema))) {
    const issues = checker.issues(values, checker.root).map(({ path, message }) => `${path}: ${message}`);
    if (issues.length > 0) throw new UnreadableValue(undefined, issues.join("; "));
    revive(values, checker);
  }
  return values;
}

/** The tool without the arguments that `bind` names, which its handler then gets from `fixed`. */
export function bindTool(tool: BoundTool, bind: Readonly<Record<string, unknown>>, limits: Limits): BoundTool {
  const refuse = (reason: string): never => {
    throw new TypeError(`The view cannot bind an argument of ${tool.name}: ${reason}.`);
  };
  const outer = tool.fixed ?? { input: tool.input, values: {}, reserved: [] };
  const { input } = outer;
  const { names, isOpen } = keyLayoutOf(input);
  const prefix = `${tool.name}.`;
  const given: Record<string, unknown> = {};
  const reserved = [...outer.reserved];
  for (const [written, value] of Object.entries(bind)) {
    const key = written.startsWith(prefix) ? written.slice(prefix.length) : written;
    if (key === written && Object.hasOwn(bind, prefix + key)) continue;
    // "tool.id" names one argument, and leaves an `id` inside another to the model.
    if (key === written || !Object.hasOwn(propertiesOf(input), key)) reserved.push(key);
    if (!names.has(key)) continue;
    if (value === undefined) refuse(`${key} is undefined; give it a value`);
    if (Object.hasOwn(outer.values, key)) refuse(`${key} is already bound by an outer view`);
    setOwn(given, key, value);
  }
  if (Object.keys(given).length === 0 && !isOpen) return tool;
  const keys = Object.keys({ ...outer.values, ...given }).sort();
  const { shown, bound } = schemasFor(input, keys);
  const left = reserved.find((key) => keyLayoutOf(shown).names.has(key));
  if (left !== undefined) {
    const way = Object.hasOwn(propertiesOf(input), left)
      ? `bind "${prefix}${left}" if only the argument is meant`
      : "leave the tool out";
    refuse(`the model could still send ${left} inside another value; rename that property, or ${way}`);
  }
  try {
    const fixed = { input, reserved, values: { ...outer.values, ...checkedValues(given, bound, limits) } };
    const examples = tool.examples?.map((example) => withoutKeys(example, input, keys));
    return { ...tool, fixed, input: shown, ...(examples && { examples }) };
  } catch (thrown) {
    const { path, message } = issueOf(thrown);
    return refuse(path ? `${path}: ${message}` : message);
  }
}

/** An open object or an untyped value would let the model send a bound name. */
function refuseKeys(value: unknown, here: readonly string[], below: readonly string[], parent: Path): void {
  for (const [key, member] of isContainer(value) ? Object.entries(value) : []) {
    const path = { parent, key: Array.isArray(value) ? Number(key) : key };
    if (here.includes(key) || below.includes(key)) throw new UnreadableValue(path, "unknown; leave it out");
    refuseKeys(member, [], below, path);
  }
}

/** Adds what views have bound to valid arguments. */
export function withBoundValues(sent: JsonObject, { input, values, reserved }: Fixed): JsonObject {
  const keys = Object.keys(values);
  refuseKeys(sent, keys, reserved, undefined);
  // Copies, so that a handler which changes its arguments harms no later call.
  const pick = (some: string[]): JsonObject =>
    Object.fromEntries(some.map((key) => [key, structuredClone(values[key] ?? null)]));
  const args = { ...sent, ...pick(keys.filter((key) => Object.hasOwn(propertiesOf(input), key))) };
  for (const [argument, holders] of keyHolders(input, keys)) {
    const object = getOwn(sent, argument) ?? structuredClone(propertiesOf(input)[argument]?.default) ?? {};
    const checker = new Checker(input);
    const filled = isObject(object) ? holders.map((holder) => ({ ...object, ...pick(holder.keys) })) : [];
    const fitting = filled.find((candidate, at) => checker.fits(candidate, holders[at]?.shape));
    if (fitting) setOwn(args, argument, fitting);
  }
  return args;
}

/** Checked arguments as JSON, without what views have bound. Throws if JSON cannot carry them. */
export function visibleJson({ input, fixed }: BoundTool, args: Record<string, unknown>): JsonObject {
  const json = encodeWhole(args, new Checker(fixed?.input ?? input)) as JsonObject;
  return fixed ? withoutKeys(json, fixed.input, Object.keys(fixed.values)) : json;
}

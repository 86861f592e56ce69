// Takes arguments out of an input schema, for a view that binds them.
import { getOrInsert } from "../support/groups.js";
import { isObject, type Json } from "../support/json.js";
import { isConstraint, partition } from "./keywords.js";
import { isClosed, propertiesOf, targetOf } from "./members.js";
import type { Schema } from "./schema.js";
import { allowsType } from "./types.js";
import { type Branch, Union } from "./union.js";
import { schemaNodes, walkSchema } from "./walk.js";

interface Layout {
  /** The names of its properties, at any depth. */
  names: ReadonlySet<string>;
  /** Somewhere it takes keys that it does not name. */
  isOpen: boolean;
  /** By argument, the alternatives of its type. */
  branches: ReadonlyMap<string, Branch[]>;
}

const layouts = new WeakMap<Schema, Layout>();

export function keyLayoutOf(input: Schema): Layout {
  return getOrInsert(layouts, input, () => {
    const nodes = schemaNodes(input).map(({ schema }) => schema);
    const branches = Object.entries(propertiesOf(input)).map(
      ([key, schema]) => [key, new Union([schema], input).branches] as const,
    );
    return {
      names: new Set(nodes.flatMap((node) => Object.keys(propertiesOf(node)))),
      isOpen: nodes.some((node) => !node.$ref && !node.anyOf && allowsType(node, "object") && !isClosed(node)),
      branches: new Map(branches),
    };
  });
}

/** Where one of an argument's alternatives has bound properties. */
export interface Holder {
  shape: Schema;
  keys: string[];
}

/** By argument, its alternatives that have one of `keys`. A key that names an argument means that argument alone. */
export function keyHolders(input: Schema, keys: readonly string[]): Map<string, Holder[]> {
  const inner = keys.filter((key) => !Object.hasOwn(propertiesOf(input), key));
  const found = new Map<string, Holder[]>();
  for (const [argument, branches] of inner.length > 0 ? keyLayoutOf(input).branches : []) {
    const holders = branches
      .map(({ shape }) => ({ shape, keys: inner.filter((key) => Object.hasOwn(propertiesOf(shape), key)) }))
      .filter((holder) => holder.keys.length > 0);
    if (holders.length > 0 && !keys.includes(argument)) found.set(argument, holders);
  }
  return found;
}

function omitKeys<Value>(value: Value, keys: readonly string[]): Value {
  return isObject(value)
    ? (Object.fromEntries(Object.entries(value).filter(([key]) => !keys.includes(key))) as Value)
    : value;
}

/** Arguments without `keys`, be they arguments themselves or properties of one. */
export function withoutKeys<Value extends Json>(args: Value, input: Schema, keys: readonly string[]): Value {
  if (!isObject(args)) return args;
  const holders = keyHolders(input, keys);
  const entries = Object.entries(omitKeys(args, keys)).map(([argument, value]) => {
    return [argument, omitKeys(value, holders.get(argument)?.flatMap((holder) => holder.keys) ?? [])];
  });
  return Object.fromEntries(entries);
}

function withoutProperties(node: Schema, keys: readonly string[], strip: (sample: Json) => Json): Schema {
  const schema = { ...node };
  if (node.properties) schema.properties = omitKeys(node.properties, keys);
  if (node.required) schema.required = node.required.filter((key) => !keys.includes(key));
  if (schema.required?.length === 0) delete schema.required;
  if (node.examples) schema.examples = node.examples.map(strip);
  if (node.default !== undefined) schema.default = strip(node.default);
  return schema;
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

/** The schema of what `withoutKeys` leaves. */
export function hide(input: Schema, keys: readonly string[]): Schema {
  const schema = withoutProperties(omitKeys(input, ["$defs"]), keys, (sample) => withoutKeys(sample, input, keys));
  for (const [argument, holders] of keyHolders(input, keys)) {
    const inner = holders.flatMap((holder) => holder.keys);
    const without = (node: Schema): Schema => withoutProperties(node, inner, (sample) => omitKeys(sample, inner));
    // A null in the object's place would be a way around the bound value.
    const anyOf = (keyLayoutOf(input).branches.get(argument) ?? [])
      .filter(({ shape }) => shape.type !== "null")
      .map((branch) => (holders.some(({ shape }) => shape === branch.shape) ? without(branch.shape) : branch.schema));
    const notes = without(partition(propertiesOf(input)[argument] as Schema, isConstraint)[1]);
    if (notes.default === null) delete notes.default;
    schema.properties = {
      ...schema.properties,
      [argument]: { ...(anyOf.length === 1 ? anyOf[0] : { anyOf }), ...notes },
    };
    // So would leaving the object out, unless one can be made from the bound values alone and no default is lost.
    const canBeMade =
      notes.default !== undefined ||
      (!propertiesOf(input)[argument]?.["x-toolgen-computed-default"] &&
        holders.some(({ shape }) => !without(shape).required));
    if (!canBeMade && !schema.required?.includes(argument)) schema.required = [...(schema.required ?? []), argument];
  }
  return withDefinitions(schema, input);
}

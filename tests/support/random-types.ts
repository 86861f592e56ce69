import fc from "fast-check";
import { array, nothing, number, object, record, ref, string, tuple } from "./targets.js";

// Few keys and few values, among them those that strict spellings use, so that unions often hold look-alikes.
const KEYS = [
  "a",
  "a",
  "b",
  "value",
  "key",
  "0",
  "1",
  "rest",
  "other_properties",
  "as_map",
  "constructor",
  "__proto__",
];
const TEXTS = ["", "a", "null", "1", '"a"', "[]", "{}"];
const ANY_VALUES = [null, 0, "a", "null", true, [], {}, [null], { value: null }, { a: [{ key: "k" }] }];
// Ajv, the independent check, cannot have a property named __proto__.
const key = fc.constantFrom(...KEYS.filter((name) => name !== "__proto__"));

const leaves = [
  string,
  number,
  nothing,
  { type: "boolean" },
  {},
  { type: "string", const: "a" },
  { type: "string", enum: ["a", "null"] },
  { type: "integer", minimum: 1, maximum: 3 },
  { type: "string", minLength: 1, pattern: "^(?!x)" },
  { anyOf: [string, nothing] },
];

function flatUnion(members) {
  const flat = members.flatMap((member) => member.anyOf ?? [member]);
  if (flat.some((member) => Object.keys(member).length === 0)) return {};
  const anyOf = [...flat.filter((member) => member !== nothing), ...(flat.includes(nothing) ? [nothing] : [])];
  return anyOf.length === 1 ? anyOf[0] : { anyOf };
}

function objects(type) {
  const members = fc.uniqueArray(fc.tuple(key, fc.boolean(), type), { maxLength: 2, selector: ([name]) => name });
  return members.map((list) =>
    object(Object.fromEntries(list.map(([name, may, of]) => [may ? `${name}?` : name, of]))),
  );
}

function containers(type) {
  const tuples = fc
    .tuple(fc.array(type, { minLength: 1, maxLength: 2 }), fc.nat(2), fc.option(type, { nil: undefined, freq: 2 }))
    .map(([positions, optional, rest]) => tuple(positions, { optional: Math.min(optional, positions.length), rest }));
  return fc.oneof(
    { weight: 3, arbitrary: objects(type) },
    type.map((items) => array(items)),
    type.map(record),
    tuples,
    fc.tuple(objects(type), type).map(([fixed, others]) => ({ ...fixed, additionalProperties: others })),
    fc.tuple(type, type).map(([a, b]) => ({ ...record(false), patternProperties: { "^\\d+$": a, "^x": b } })),
  );
}

function types(depth, references) {
  const leaf = fc.constantFrom(...leaves, ...references);
  if (depth === 0) return leaf;
  const container = containers(types(depth - 1, references));
  const member = fc.oneof({ weight: 3, arbitrary: container }, leaf);
  return fc.oneof(leaf, container, {
    weight: 3,
    arbitrary: fc.array(member, { minLength: 2, maxLength: 3 }).map(flatUnion),
  });
}

/** Unions of objects with one and the same key, which only its type and its being optional can tell apart. */
function twins(type) {
  const variant = fc.tuple(fc.constantFrom("a", "a?"), type, fc.boolean());
  const toObject = ([name, of, nullable]) => object({ [name]: nullable ? flatUnion([of, nothing]) : of });
  return fc.array(variant.map(toObject), { minLength: 2, maxLength: 3 }).map(flatUnion);
}

/** Input schemas in the canonical form. `Shared` is a union that ends in null, and may refer to itself. */
export function randomInputs({ recursive }) {
  const references = [ref("Shared"), ref("Shared", { description: "Shared." }), { anyOf: [ref("Shared"), string] }];
  const shared = fc.array(containers(types(0, recursive ? references : [])), { minLength: 1, maxLength: 2 });
  return fc
    .tuple(types(2, references), types(1, references), twins(types(0, references)), shared)
    .map(([x, y, z, members]) => object({ x, "y?": y, z }, { $defs: { Shared: { anyOf: [...members, nothing] } } }));
}

/** Draws from lists. The same seed always gives the same draws. */
export function picker(seed) {
  const draws = fc.sample(fc.nat(1e6), { seed, numRuns: 499, unbiased: true });
  let count = 0;
  return (options) => options[draws[count++ % draws.length] % options.length];
}

function objectValue(schema, pick, next) {
  const entries = Object.entries(schema.properties ?? {})
    .filter(([name]) => schema.required?.includes(name) || pick([true, false]))
    .map(([name, property]) => [name, next(property)]);
  const others = [pick(KEYS), pick(KEYS)].slice(pick([0, 1, 2]));
  for (const name of others.filter((other) => !Object.hasOwn(schema.properties ?? {}, other))) {
    if (schema.additionalProperties) entries.push([name, next(schema.additionalProperties)]);
    else if (schema.patternProperties) {
      const isNumber = /^\d+$/.test(name);
      entries.push([isNumber ? name : `x${name}`, next(schema.patternProperties[isNumber ? "^\\d+$" : "^x"])]);
    }
  }
  return Object.fromEntries(entries);
}

/** A random value of a schema from `randomInputs`, or of its strict spelling. */
export function randomValue(schema, root, pick, depth = 0) {
  const next = (child) => randomValue(child, root, pick, depth + 1);
  if (schema.$ref) return next(root.$defs[schema.$ref.split("/").at(-1)]);
  if (schema.anyOf) return next(depth > 8 ? schema.anyOf.at(-1) : pick(schema.anyOf));
  if (schema.enum ?? schema.const) return pick(schema.enum ?? [schema.const]);
  switch (schema.type) {
    case "null":
      return null;
    case "boolean":
      return pick([true, false]);
    case "number":
    case "integer":
      return pick([1, 2, 3]);
    case "string": {
      const fits = (text) => text.length >= (schema.minLength ?? 0) && new RegExp(schema.pattern ?? "").test(text);
      return pick([...TEXTS, "xa"].filter(fits));
    }
    case "array": {
      const length = Math.min((schema.minItems ?? 0) + pick([0, 1, 2]), schema.maxItems ?? Infinity);
      return Array.from({ length }, (_, at) => next(schema.prefixItems?.[at] ?? schema.items));
    }
    case "object":
      return objectValue(schema, pick, next);
    default:
      return pick(ANY_VALUES);
  }
}

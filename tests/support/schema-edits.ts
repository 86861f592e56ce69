// Random schemas, small edits to them and values near their limits. Everything comes from small pools, so that
// edits often overlap with what was there and values often sit on a boundary.

const KEYS = ["a", "b", "c", "x1"];
const NUMBERS = [-1, 0, 0.5, 1, 2, 3, 4, 6];
const TEXTS = ["", "a", "b", "ab", "x1", "abc"];
const SCALARS = [...NUMBERS, ...TEXTS, true, false, null];

export function seededRandom(seed) {
  let state = seed >>> 0 || 1;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  return {
    below,
    chance: (share) => next() < share,
    pick: (list) => list[below(list.length)],
    some: (list, share = 0.5) => list.filter(() => next() < share),
  };
}

/** `others` are the forms of `additionalProperties`. `logic` adds allOf, oneOf, not, conditions and key patterns. */
export function schemaSource({ below, chance, pick, some }, { others, logic = false }) {
  const count = () => below(4);
  const fill = (makers, share) =>
    Object.fromEntries(some(Object.entries(makers), share).map(([key, make]) => [key, make()]));
  const keywords = (type, depth) =>
    ({
      string: {
        minLength: count,
        maxLength: count,
        pattern: () => pick(["^a", "b$"]),
        enum: () => ["a", ...some(TEXTS.slice(2))],
      },
      number: {
        ...Object.fromEntries(
          ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"].map((key) => [key, () => pick(NUMBERS)]),
        ),
        multipleOf: () => pick([0.5, 1, 2, 3, 4]),
        enum: () => [1, ...some([0, 0.5, 2, 3])],
      },
      array: {
        minItems: count,
        maxItems: count,
        uniqueItems: () => chance(0.7),
        items: () => schema(depth),
        prefixItems: () => list(depth),
      },
      object: {
        minProperties: count,
        maxProperties: count,
        propertyNames: () => ({ maxLength: 1 + below(2) }),
        ...(logic && {
          patternProperties: () => ({ [pick(["^x", "1$"])]: schema(depth) }),
          dependentRequired: () => ({ a: [pick(KEYS)] }),
        }),
      },
    })[type === "integer" ? "number" : type] ?? {};
  const rest = (depth) => {
    const form = pick(others);
    return form === "schema" ? schema(depth) : form;
  };
  const object = (depth) => {
    const keys = [...new Set([pick(KEYS), ...some(KEYS, 0.3)])];
    const properties = Object.fromEntries(keys.map((key) => [key, schema(depth)]));
    return {
      type: "object",
      properties,
      required: some(keys, 0.35),
      additionalProperties: rest(depth),
      ...fill(keywords("object", depth), 0.06),
    };
  };
  const typed = (type, depth) => ({ type, ...fill(keywords([type].flat()[0], depth), 0.22) });
  const list = (depth) => Array.from({ length: 1 + below(3) }, () => schema(depth));
  const tagged = (depth) =>
    ["a", "b", "ab"].slice(below(2)).map((tag) => {
      const member = object(depth);
      return { ...member, properties: { ...member.properties, a: { const: tag } }, required: ["a"] };
    });
  function schema(depth) {
    const leaves = [
      () => typed(pick(["string", "number", "integer", "boolean", "null"]), 0),
      () => typed(pick(["string", "integer"]), 0),
      () => typed([pick(["string", "integer", "number"]), pick(["null", "boolean"])], 0),
      () => ({ enum: [...new Set([pick(SCALARS), pick(SCALARS), ...some([[1], { a: 1 }], 0.1)])] }),
      () => pick([{}, { const: pick(SCALARS) }, { $ref: "#/$defs/One" }, { $ref: "#/$defs/Two" }]),
    ];
    const inner = depth - 1;
    const nested = [
      () => object(inner),
      () => ({ ...typed("array", inner), items: schema(inner) }),
      () => ({ anyOf: list(inner) }),
      () => ({ [logic ? pick(["anyOf", "oneOf"]) : "anyOf"]: tagged(inner) }),
    ];
    const logical = [
      () => ({ [pick(["allOf", "oneOf"])]: list(inner) }),
      () => ({ allOf: [object(inner), object(inner)] }),
      () => ({ ...schema(inner), ...pick([{ not: schema(inner) }, { if: schema(inner), else: schema(inner) }]) }),
    ];
    return pick(depth === 0 ? leaves : [...leaves, ...nested, ...(logic ? logical : [])])();
  }
  const root = () => {
    const $defs = { One: object(1), Two: { type: "array", items: schema(1) } };
    return JSON.parse(JSON.stringify({ ...object(2), $defs }));
  };
  return { root, schema, keywords, rest, logic };
}

/** Each subschema that may be replaced, as its holder and its key there. */
function slotsOf(node) {
  const direct = ["items", "not", "if", "else", "additionalProperties"].map((key) => [node, key]);
  const held = ["properties", "patternProperties", "prefixItems", "anyOf", "oneOf", "allOf"].flatMap((key) =>
    Object.keys(node[key] ?? {}).map((member) => [node[key], member]),
  );
  const slots = [...direct, ...held].filter(([holder, key]) => typeof holder[key] === "object");
  return slots.flatMap(([holder, key]) => [[holder, key], ...slotsOf(holder[key])]);
}

export function edited(root, { below, chance, pick }, source) {
  const copy = structuredClone(root);
  for (let edits = 1 + below(2); edits > 0; edits--) {
    const tops = [copy, ...Object.values(copy.$defs)];
    const slots = tops.flatMap(slotsOf);
    const [holder, key] = pick(slots);
    const node = chance(0.2) ? pick(tops) : holder[key];
    const union = node.anyOf ?? node.oneOf ?? node.allOf;
    const limits = Object.entries(source.keywords([node.type].flat()[0], 0));
    const set = (target, name, value) => () => Object.assign(target, { [name]: value });
    const choices = [
      set(holder, key, source.schema(1)),
      set(holder, key, { anyOf: [holder[key], source.schema(1)] }),
      ...limits.flatMap(([name, make]) =>
        name in node
          ? [set(node, name, make()), () => delete node[name]]
          : chance(0.3)
            ? [set(node, name, make())]
            : [],
      ),
      ...(["number", "integer"].includes(node.type) ? [set(node, "type", pick(["number", "integer"]))] : []),
      ...(Array.isArray(node.type) ? [set(node, "type", pick(node.type))] : []),
      ...(node.enum ? [set(node, "enum", [...new Set([...node.enum.slice(below(2)), pick(SCALARS)])])] : []),
      ...(union
        ? [() => union.reverse(), () => union.push(source.schema(1)), () => union.length > 1 && union.pop()]
        : []),
      ...(node.oneOf ? [() => Object.assign(node, { anyOf: node.oneOf, oneOf: undefined })] : []),
      ...(node.anyOf && source.logic ? [() => Object.assign(node, { oneOf: node.anyOf, anyOf: undefined })] : []),
    ];
    if (node.properties) {
      const name = pick(KEYS);
      const required = node.required.includes(name)
        ? node.required.filter((one) => one !== name)
        : [...node.required, name];
      choices.push(set(node.properties, name, source.schema(1)), set(node, "additionalProperties", source.rest(0)));
      if (name in node.properties) choices.push(set(node, "required", required));
    }
    pick(choices)();
  }
  return JSON.parse(JSON.stringify(copy));
}

/** A value that often fits the schema, and often only just fails to. */
export function sampleOf(root, { below, chance, pick, some }) {
  const sample = (node, depth) => {
    if (depth > 6) return pick(SCALARS);
    if (typeof node !== "object" || (depth > 0 && chance(0.04)))
      return pick([...SCALARS, [], [1, 1], {}, { [pick(KEYS)]: pick(SCALARS) }]);
    if (node.$ref) return sample(root.$defs[node.$ref.split("/").at(-1)], depth + 1);
    if (node.enum || "const" in node) return pick(node.enum ?? [node.const]);
    const union = node.anyOf ?? node.oneOf ?? node.allOf;
    if (union) return sample(pick(union), depth + 1);
    const type = pick([node.type].flat());
    if (type === "array")
      return Array.from({ length: below(4) }, (_, at) => sample(node.prefixItems?.[at] ?? node.items, depth + 1));
    if (type === "object") {
      const keys = [...node.required, ...some(Object.keys(node.properties), 0.5), ...some(KEYS, 0.12)];
      const schemaOf = (key) =>
        node.properties[key] ?? Object.values(node.patternProperties ?? {})[0] ?? node.additionalProperties;
      return Object.fromEntries(keys.map((key) => [key, sample(schemaOf(key), depth + 1)]));
    }
    const pools = {
      string: TEXTS,
      number: NUMBERS,
      integer: NUMBERS.filter(Number.isInteger),
      boolean: [true, false],
      null: [null],
    };
    return type === undefined ? sample(true, depth) : pick(pools[type]);
  };
  return sample(root, 0);
}

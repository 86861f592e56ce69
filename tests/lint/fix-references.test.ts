import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { lint } from "../../src/lint/lint.js";

const options = { fix: true, strict: true, target: "openai-chat" };
const repaired = (schema) => JSON.parse(lint(JSON.stringify(schema), options).fixed);
const compile = (schema) => new Ajv2020({ strict: false, meta: false, validateSchema: false }).compile(schema);
const text = { type: "string" };
const object = (properties, ...required) => ({ type: "object", properties, required });

/** A schema in which references lead, by pointer or anchor, to any of its own nodes. */
function randomSchema(draw) {
  const pick = (list) => list[draw() % list.length];
  const [places, holders] = [[], []];
  const make = (pointer, depth, isMember) => {
    const kinds = ["text", "enum", "nullable", ...(isMember ? ["ref", "ref"] : [])];
    const kind =
      pointer === "#" ? "object" : pick(depth > 2 ? kinds : [...kinds, "object", "object", "list", "one", "union"]);
    const node = {};
    if (kind !== "ref") places.push({ pointer, node });
    const child = (path, isChildMember) => make(`${pointer}/${path}`, depth + 1, isChildMember);
    if (kind === "ref") holders.push(node);
    else if (kind === "list") Object.assign(node, { type: "array", items: child("items", true) });
    else if (kind === "one") node.allOf = [child("allOf/0")];
    else if (kind === "union") node.anyOf = [child("anyOf/0"), { type: "boolean" }];
    else if (kind !== "object") {
      Object.assign(node, { text, enum: { enum: [1, 2] }, nullable: { type: ["string", "null"] } }[kind]);
    } else {
      const keys = ["a", "b/ c", "allOf"].slice(0, pointer === "#" ? 3 : pick([1, 2]));
      const members = keys.map((key) => [key, child(`properties/${key.replace("/", "~1").replace(" ", "%20")}`, true)]);
      Object.assign(node, object(Object.fromEntries(members), ...keys.filter(() => pick([true, false]))));
    }
    return node;
  };
  const root = Object.assign(make("#", 0), { $defs: { Shared: make("#/$defs/Shared", 1) } });
  const form = pick(["pointer", "pointer", "anchor", "address"]);
  if (form === "address") root.$id = "https://example.invalid/tool";
  const targets = new Map();
  for (const [at, holder] of holders.entries()) {
    const { pointer, node } = pick(places);
    if (form === "anchor" && node !== root) node.$anchor ??= `n${at}`;
    holder.$ref = node.$anchor ? `#${node.$anchor}` : `${root.$id ?? ""}${pointer}`;
    targets.set(holder, node);
  }

  /** A value that may or may not fit, and the same with null for each optional property that it leaves out. */
  const values = (node, depth = 0) => {
    if (depth > 8 || draw() % 12 === 0)
      return pick([
        [null, null],
        [7, 7],
        [null, null],
      ]);
    const inner = targets.get(node) ?? node.allOf?.[0] ?? (node.anyOf && pick(node.anyOf));
    if (inner) return values(inner, depth + 1);
    if (node.items) return values(node.items, depth + 1).map((item) => [item]);
    if (!node.properties) return Array(2).fill(node.enum ? 1 : node.type === "boolean" || "x");
    const [loose, strict] = [{}, {}];
    for (const [key, member] of Object.entries(node.properties)) {
      const isOptional = !node.required.includes(key);
      const [one, other] = isOptional && pick([true, false]) ? [null, null] : values(member, depth + 1);
      if (one !== null || !isOptional) loose[key] = one;
      strict[key] = other;
    }
    return [loose, strict];
  };
  return { root, samples: Array.from({ length: 30 }, () => values(root)) };
}

test("a repaired schema takes the strict spelling of exactly the values that it took before", () => {
  const verdicts = { true: 0, false: 0 };
  fc.assert(
    fc.property(fc.noBias(fc.noShrink(fc.infiniteStream(fc.nat(1e6)))), (draws) => {
      const { root, samples } = randomSchema(() => draws.next().value);
      const fixed = repaired(root);
      const [before, after] = [compile(root), compile(fixed)];
      for (const [loose, strict] of samples) {
        verdicts[before(loose)]++;
        if (after(strict) !== before(loose)) expect.fail(JSON.stringify({ root, fixed, loose, strict }));
      }
      expect(repaired(fixed)).toEqual(fixed);
    }),
    { seed: 15, numRuns: Number(process.env.PROPERTY_RUNS ?? 80) },
  );
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(500);
});

test("a reference to a property that becomes nullable does not become so", () => {
  const fits = compile(repaired(object({ a: text, b: { $ref: "#/properties/a" } }, "b")));
  expect([fits({ a: null, b: "x" }), fits({ a: "x", b: null })]).toEqual([true, false]);
});

test("references within an $id, and under a key that is no keyword, follow too", () => {
  const inner = { $id: "inner", ...object({ a: text, b: { $ref: "#/properties/a" } }, "b") };
  const components = { C: { $ref: "#/properties/a" } };
  const fixed = repaired({
    ...object({ a: { type: "number" }, inner, c: { $ref: "#/components/C" } }, "inner", "c"),
    components,
  });
  const fits = (b, c) => compile(fixed)({ a: null, inner: { a: null, b }, c });
  expect([fits("x", 1), fits(null, 1), fits("x", null)]).toEqual([true, false, false]);
});

test.each([JSON.stringify, stringify])(
  "defaults and examples stay valid when properties become required (%#)",
  (write) => {
    const stops = {
      type: "array",
      items: { anyOf: [object({ code: text, hall: text }, "code"), { $ref: "#/$defs/Town" }] },
    };
    const parameters = {
      ...object({ stops: { ...stops, default: [{ town: "a" }] }, note: text }),
      $defs: { Town: { ...object({ town: text, zip: text }, "town"), examples: [{ town: "b", zip: "1" }] } },
    };
    const tool = { name: "a", input_schema: parameters, input_examples: [{}, { stops: [{ code: "c" }] }] };
    const { fixed, findings } = lint(write(tool), options);
    const { input_schema, input_examples } = parse(fixed);
    expect(input_schema.properties.stops.description).toContain('[{"town":"a","zip":null}]');
    expect(input_examples).toEqual([
      { stops: null, note: null },
      { stops: [{ code: "c", hall: null }], note: null },
    ]);
    expect(findings.filter(({ rule }) => rule.startsWith("invalid-"))).toEqual([]);
  },
);

const Base = object({ a: text });
const extra = { properties: { b: text } };
test.each([
  ["through an alias", { allOf: [{ $ref: "#/$defs/Alias" }, extra] }],
  ["by its anchor", { $ref: "#base", ...extra }],
  ["as a member of both parts", { allOf: [object({ m: { $ref: "#/$defs/Base" } }), object({ m: extra })] }],
])("an object that is a part of another %s is merged into it", (_, use) => {
  const $defs = { Base: { ...Base, $anchor: "base" }, Alias: { $ref: "#/$defs/Base" } };
  const fits = compile(repaired({ ...object({ use }, "use"), $defs }));
  const at = (value) => ({ use: use.allOf?.[0].properties ? { m: value } : value });
  expect([{ a: "x", b: null }, { a: null, b: "y" }, { a: "x" }].map((value) => fits(at(value)))).toEqual([
    true,
    true,
    false,
  ]);
});

import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkAsWritten, exportTools, targetNames } from "../../../src/targets/index.js";
import {
  array,
  callStrictly,
  exportOne,
  nothing,
  number,
  object,
  ref,
  string,
  tool,
  union,
} from "../../support/targets.js";

const convert = (x, more = {}) => exportOne(object({ x }, more));
const open = (members) => ({ ...object(members), additionalProperties: undefined });

describe("hand-written schemas made strict", () => {
  it.each([
    [
      "a list of types",
      { type: ["string", "number"], minLength: 1 },
      union({ ...string, description: "At least 1 character." }, number),
    ],
    ["nullable", { ...string, nullable: true, description: "D." }, { ...union(string, nothing), description: "D." }],
    ["oneOf", { oneOf: [string, number] }, union(string, number)],
    [
      "an enum without a type",
      { enum: ["a", 1, null] },
      union({ ...string, enum: ["a"] }, { ...number, enum: [1] }, nothing),
    ],
    ["properties without a type", { properties: { a: string }, required: ["a"] }, object({ a: string })],
    ["allOf", { allOf: [open({ a: string }), open({ b: number })] }, object({ a: string, b: number })],
    [
      "allOf with limits",
      {
        allOf: [
          { ...number, minimum: 1 },
          { type: "integer", minimum: 3 },
        ],
      },
      { type: "integer", minimum: 3 },
    ],
    ["a property that is false", object({ a: string, "b?": false, "c?": { not: {} } }), object({ a: string })],
  ])("%s", (_name, x, expected) => {
    const { schema, problems } = convert(x);
    expect(problems).toEqual([]);
    expect(schema.properties.x).toEqual(expected);
  });

  it("says so where the members of a oneOf overlap", () => {
    const { schema } = convert({ oneOf: [number, { type: "integer" }] });
    expect(schema.properties.x.description).toBe("Must fit exactly one alternative.");
  });

  it("spreads the keywords beside a union over its members", () => {
    const x = { ...open({ "a?": string, "b?": number }), anyOf: [{ required: ["a"] }, { required: ["b"] }] };
    const members = convert(x).schema.properties.x.anyOf;
    expect(members.map(({ properties }) => [properties.a.type, properties.b.type])).toEqual([
      ["string", undefined],
      [undefined, "number"],
    ]);
  });

  it.each([
    [{ type: "object" }, [{ key: "a", value: "[1]" }], { a: [1] }],
    [true, "5", 5],
    [{ type: "array" }, ["1"], [1]],
    [{ type: "array", items: [string, number], minItems: 2, additionalItems: false }, { 0: "a", 1: 1 }, ["a", 1]],
    [
      { ...object({ a: string }), additionalProperties: true },
      { a: "", other_properties: [{ key: "b", value: "1" }] },
      { a: "", b: 1 },
    ],
  ])("keeps the free-form %j free", async (x, sent, value) => {
    expect(convert(x).problems).toEqual([]);
    expect(await callStrictly(object({ x }), { x: sent })).toEqual({ received: { x: value } });
  });

  it("reads a root without properties as no arguments", () => {
    for (const input of [{}, { type: "object" }])
      expect(exportOne(input).schema).toEqual({ ...object({}), required: [] });
  });

  it("follows a root reference, `definitions` and `#`", () => {
    const definitions = {
      Root: open({ "next?": { $ref: "#" }, name: { allOf: [{ $ref: "#/definitions/Name" }] } }),
      Name: string,
    };
    const next = { ...union({ $ref: "#" }, nothing), description: "Use null to omit." };
    expect(exportOne({ $ref: "#/definitions/Root", definitions }).schema).toEqual(
      object({ next, name: ref("Name") }, { $defs: { Name: string } }),
    );
  });

  it("does not let a reference to an optional property pick up its null", () => {
    const { schema } = exportOne(object({ "a?": string, b: { $ref: "#/properties/a" } }));
    expect([schema.properties.b, schema.$defs]).toEqual([ref("a"), { a: string }]);
  });

  it("puts other constraints into words, and reports the annotations it drops", () => {
    const { schema, problems } = convert({ ...string, not: { const: "a" }, "x-order": 1 });
    expect(schema.properties.x).toEqual({ ...string, description: 'Schema rule: {"not":{"const":"a"}}.' });
    expect(problems).toMatchObject([{ rule: "dropped-on-convert", pointer: "/input/properties/x/x-order" }]);
  });

  it.each(["openai-chat", "anthropic"])("leaves a schema that is already strict for %s as it is", (target) => {
    const members = { a: { type: ["string", "null"], title: "A" }, b: { $ref: "#/definitions/B" } };
    const input = object(members, {
      $schema: "http://json-schema.org/draft-07/schema#",
      definitions: { B: array(number) },
    });
    expect(JSON.stringify(exportOne(input, target).schema)).toBe(JSON.stringify(input));
  });

  it.each([
    [{ type: "dict" }, "/type", "the value of `type` is not valid"],
    [{ type: "object", properties: [] }, "/properties", "the value of `properties` is not valid"],
    [{ ...object({ a: string }), required: ["b"] }, "/required", '`required` names "b"'],
    [{ $ref: "https://example.com/a.json" }, "", "does not lead to a schema"],
    [{ type: "array", enum: ["a"] }, "", "none of its listed values has the type array"],
    [{ allOf: [string, number] }, "", "no type in common"],
    [{ allOf: [{ pattern: "^a$" }, { pattern: "^b$" }] }, "", "set `pattern` differently"],
    [{ ...string, allOf: [{ $ref: "#/properties/x" }] }, "", "defined as itself"],
    [union({ $ref: "#/properties/x" }, string), "/anyOf/0", "defined as itself"],
  ])("gives the reason why %j has no strict spelling", (x, below, reason) => {
    const { entry, schema, problems } = convert(x);
    expect(problems).toMatchObject([{ rule: "strict-unsupported-shape", pointer: `/input/properties/x${below}` }]);
    expect(problems[0].message).toContain(reason);
    expect([entry.function.strict, schema]).toEqual([false, object({ x })]);
  });

  it("stops at a schema that grows without end as it is merged", () => {
    const grows = { allOf: [ref("A"), open({ "more?": string })] };
    const { problems } = convert(ref("A"), { $defs: { A: open({ "left?": grows, "right?": grows }) } });
    expect(problems.map(({ message }) => message)).toEqual([expect.stringContaining("grows without end")]);
  });

  it("survives a chain of references longer than the stack", () => {
    const $defs = Object.fromEntries(
      Array.from({ length: 9000 }, (_, at) => [`T${at}`, at < 8999 ? array(ref(`T${at + 1}`)) : string]),
    );
    const problems = checkAsWritten([tool(object({ x: ref("T0") }, { $defs }))], "anthropic", () => true);
    expect(problems).toMatchObject([{ rule: "unsupported-schema" }]);
  });
});

it("any JSON gives a strict schema or a reason, never a crash", () => {
  const types = fc.constantFrom("object", "object", "array", "string", "integer", "null");
  const key = fc.constantFrom("a", "b", "value", "__proto__");
  const junk = fc.constantFrom(null, 1, "a", true, false, [], {}, [null], [[]], { a: 1 }, { toString: 1 }, [
    { toString: 1 },
  ]);
  const { schema } = fc.letrec((tie) => {
    const child = fc.oneof(
      { maxDepth: 3, depthIdentifier: "schema" },
      fc.constantFrom(string, {}, true, false),
      tie("schema"),
    );
    const list = fc.array(child, { minLength: 1, maxLength: 2 });
    const map = fc.array(fc.tuple(key, child), { maxLength: 2 }).map(Object.fromEntries);
    const values = {
      type: fc.oneof(types, fc.array(types, { maxLength: 2 })),
      $ref: fc.constantFrom("#", "#/$defs/a", "#/properties/a", "#/properties", "#/%", "b.json"),
      required: fc.array(key, { maxLength: 2 }),
      enum: fc.array(junk, { maxLength: 2 }),
      pattern: fc.constantFrom("a", "(", "(?=a)"),
      ...Object.fromEntries(["properties", "patternProperties", "$defs"].map((name) => [name, map])),
      ...Object.fromEntries(["anyOf", "oneOf", "allOf", "prefixItems"].map((name) => [name, list])),
      ...Object.fromEntries(
        ["items", "additionalProperties", "not", "propertyNames", "unevaluatedProperties", "additionalItems"].map(
          (name) => [name, child],
        ),
      ),
      ...Object.fromEntries(
        [
          "const",
          "default",
          "examples",
          "nullable",
          "minItems",
          "maxItems",
          "description",
          "format",
          "__proto__",
          "x-toolgen-spelling",
        ].map((name) => [name, junk]),
      ),
    };
    const pair = fc.oneof(
      ...Object.entries(values).map(([name, value]) =>
        fc.tuple(fc.constant(name), fc.oneof({ weight: 12, arbitrary: value }, junk)),
      ),
    );
    return { schema: fc.array(pair, { maxLength: 3 }).map(Object.fromEntries) };
  });
  const inputs = fc.oneof(
    schema,
    fc.tuple(schema, schema).map(([a, b]) => object({ a, "b?": a }, { $defs: { a: b } })),
  );
  let converted = 0;
  const property = fc.property(inputs, (input) => {
    const before = JSON.stringify(input);
    for (const target of targetNames) {
      const found = [
        ...checkAsWritten([tool(input)], target, () => true),
        ...exportTools([tool(input)], target, { strict: false }).problems,
      ];
      expect(found.filter(({ message }) => message.includes("too deeply"))).toEqual([]);
    }
    for (const target of ["openai-responses", "anthropic"]) {
      const { entry, schema: strict, problems } = exportOne(input, target, { examples: [{ a: {} }] });
      expect(problems.filter(({ message }) => message.includes("too deeply"))).toEqual([]);
      if (!entry.strict) expect(problems.some(({ rule }) => rule !== "dropped-on-convert")).toBe(true);
      else {
        expect(exportOne(strict, target).schema).toEqual(strict);
        converted++;
      }
    }
    expect(JSON.stringify(input)).toBe(before);
  });
  fc.assert(property, { seed: 5, numRuns: Number(process.env.PROPERTY_RUNS ?? 300) });
  expect(converted).toBeGreaterThan(100);
});

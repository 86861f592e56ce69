import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test } from "vitest";
import { findingsOf, mcpTool, only } from "../support/lint.js";

const text = { type: "string" };
const paths = (rule, properties, schema = {}) => only(rule, mcpTool(properties, schema)).map(({ path }) => path);

test("invalid-schema agrees with the 2020-12 meta-schema on every keyword and kind of value", () => {
  const ajv = new Ajv2020();
  const keywords = `type title description pattern format $ref $comment minimum exclusiveMaximum multipleOf minLength maxItems
    minProperties uniqueItems deprecated readOnly enum examples required dependentRequired items contains not if
    additionalProperties propertyNames allOf anyOf oneOf prefixItems properties patternProperties $defs const default x-own`;
  const values = [
    null,
    true,
    0,
    1,
    -1,
    1.5,
    "string",
    "a",
    [],
    ["null"],
    ["null", "null"],
    [1],
    [{}],
    {},
    { a: {} },
    { a: 1 },
    { a: ["b"] },
  ];
  const schemas = keywords.split(/\s+/).flatMap((keyword) => values.map((value) => ({ [keyword]: value })));
  const properties = Object.fromEntries(schemas.map((schema, at) => [`p${at}`, schema]));
  const refused = new Set(paths("invalid-schema", properties).map((path) => Number.parseInt(path.slice(1), 10)));
  const disagreements = schemas.filter((schema, at) => ajv.validateSchema(schema) === refused.has(at));
  expect(disagreements).toEqual([]);
});

test.each([
  [{ type: "dict" }, 'write "object"'],
  [{ type: "strnig" }, 'write "string"'],
  [{ type: "string", required: true }, '"required" array'],
  [{ type: "string", pattern: "(?P<a>x)" }, "JavaScript"],
  ["string", '{"type": "string"}'],
])("invalid-schema says what to write for %j", (schema, hint) => {
  expect(only("invalid-schema", mcpTool({ a: schema }))).toMatchObject([
    { hint: expect.stringContaining(hint), path: "a" },
  ]);
});

test("a misnamed root type is one finding", () => {
  expect(findingsOf(mcpTool({}, { type: "dict" })).map(({ rule }) => rule)).toEqual(["invalid-schema"]);
});

test("dangling-ref", () => {
  const refs = {
    defined: "#/$defs/a~1b",
    anchor: "#top",
    root: "#",
    boolean: "#/$defs/any",
    missing: "#/$defs/toString",
    remote: "https://example.invalid/a",
    loop: "#/properties/loop",
  };
  const properties = Object.fromEntries(Object.entries(refs).map(([name, $ref]) => [name, { $ref }]));
  const $defs = { "a/b": { $anchor: "top", ...text }, any: true };
  expect(paths("dangling-ref", properties, { $defs })).toEqual(["missing", "remote", "loop"]);
});

test("unknown-required-property looks wherever the object's properties may be declared", () => {
  const properties = {
    branch: { properties: { a: text }, oneOf: [{ required: ["a"] }] },
    merged: { allOf: [{ $ref: "#/$defs/A" }, { required: ["a"] }] },
    record: { additionalProperties: text, required: ["a"] },
    wrong: { properties: { a: text }, anyOf: [{ required: ["b"] }] },
  };
  expect(paths("unknown-required-property", properties, { $defs: { A: { properties: { a: text } } } })).toEqual([
    "wrong",
  ]);
});

test("empty-range", () => {
  const properties = {
    point: { type: "number", minimum: 1, maximum: 1 },
    open: { type: "number", exclusiveMinimum: 1, maximum: 1 },
    between: { type: "number", exclusiveMinimum: 1, exclusiveMaximum: 2 },
    whole: { type: "integer", exclusiveMinimum: 1, exclusiveMaximum: 2 },
    length: { type: "string", minLength: 2, maxLength: 1 },
  };
  expect(paths("empty-range", properties)).toEqual(["open", "whole", "length"]);
});

test("defaults and examples are checked through references, at any depth", () => {
  const $defs = { Row: { type: "integer" } };
  const properties = { rows: { type: "array", items: { $ref: "#/$defs/Row", default: "1" }, default: [1] } };
  expect(paths("invalid-default", properties, { $defs })).toEqual(["rows[]"]);
  const tool = {
    name: "a",
    input_schema: { type: "object", properties, $defs },
    input_examples: [{ rows: [1] }, { rows: ["1"] }],
  };
  expect(only("invalid-example", tool)).toMatchObject([{ message: expect.stringContaining("rows[0]") }]);
});

test("a pattern that never finishes on its default is reported", () => {
  const a = { type: "string", pattern: "^(a+)+$", default: `${"a".repeat(80)}!` };
  expect(only("invalid-default", mcpTool({ a }))).toMatchObject([{ message: expect.stringContaining("seconds") }]);
});

describe("unions", () => {
  const branch = (kind) => ({ type: "object", properties: { kind: { type: "string", enum: [kind] } } });
  const properties = {
    inline: { description: "What to do.", oneOf: [branch("a"), branch("b")] },
    shared: { description: "What next.", anyOf: [{ $ref: "#/$defs/C" }, branch("d")] },
    nullable: { description: "Nothing to choose.", anyOf: [branch("e"), { type: "null" }] },
  };

  test.each(["single-value-enum", "missing-parameter-description"])("%s spares discriminators only", (rule) => {
    expect(paths(rule, properties, { $defs: { C: branch("c") } })).toEqual(["nullable.kind"]);
  });

  test("a discriminator may have several values in one member, but none that another has", () => {
    const member = (match) => ({ type: "object", properties: { match } });
    const union = (...matches) => ({ description: "How to choose.", anyOf: matches.map(member) });
    const unions = {
      listed: union({ enum: ["all", "any"] }, { const: "label" }),
      referred: union({ $ref: "#/$defs/Both" }, { enum: ["x", "y"] }),
      shared: union({ enum: ["all", "any"] }, { enum: ["all", "none"] }),
    };
    const $defs = { Both: { anyOf: [{ const: "all" }, { const: 1 }] } };
    expect([...new Set(paths("missing-parameter-description", unions, { $defs }))]).toEqual(["shared.match"]);
  });
});

describe("missing-parameter-description", () => {
  const rule = "missing-parameter-description";

  test("reaches every depth of the input, once, and not the output", () => {
    const Node = {
      type: "object",
      properties: { label: { ...text, description: " " }, next: { $ref: "#/$defs/Node", description: "Then." } },
    };
    const list = { type: "array", description: "Steps.", items: { $ref: "#/$defs/Node" } };
    const map = { type: "object", description: "By name.", additionalProperties: { properties: { "a b": text } } };
    const tool = mcpTool(
      { list, map },
      { $defs: { Node } },
      { outputSchema: { type: "object", properties: { b: text } } },
    );
    expect(only(rule, tool).map(({ path }) => path)).toEqual(['map.*["a b"]', "list[].label"]);
  });

  test("a type's description serves one property, and not two siblings", () => {
    const $defs = { Id: { ...text, description: "An account." } };
    const id = { $ref: "#/$defs/Id" };
    expect(paths(rule, { from: id }, { $defs })).toEqual([]);
    expect(paths(rule, { from: id, to: { anyOf: [id, { type: "null" }] } }, { $defs })).toEqual(["from", "to"]);
  });

  test("a condition on a described property needs none", () => {
    const schema = { if: { properties: { a: { enum: ["x"] } } }, allOf: [{ properties: { a: { minLength: 1 } } }] };
    const found = findingsOf(mcpTool({ a: { ...text, description: "Which one." } }, schema), { target: "gemini" });
    expect(found).toEqual([]);
  });
});

test("host traps apply to mcp alone", () => {
  const properties = {
    any: true,
    pair: { type: "array", prefixItems: [text], items: false },
    seat: { $ref: "#/$defs/Seat" },
  };
  const outputSchema = { $schema: "http://json-schema.org/draft-07/schema#", type: "object" };
  const tool = mcpTool(properties, { $defs: { Seat: { type: "object" } }, anyOf: [{}] }, { outputSchema });
  expect(only("unportable-schema", tool)).toHaveLength(5);
  expect(only("unportable-schema", tool, { target: "anthropic" })).toEqual([]);
});

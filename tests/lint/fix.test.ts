import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { toStrictJsonSchema } from "openai/lib/transform";
import { describe, expect, test } from "vitest";
import { lint } from "../../src/lint/lint.js";
import { mcpTool } from "../support/lint.js";

const strict = { fix: true, strict: true, target: "openai-chat" };
const fixedSchema = (schema, options = strict) => JSON.parse(lint(JSON.stringify(schema), options).fixed);
const holding = (a) => ({ type: "object", properties: { a }, $defs: { N: { type: "number" } } });

describe("layout", () => {
  const before = [
    "{",
    '\t"type": "dict", // why',
    '\t"properties": {',
    '\t\t"rows": { "type": "list" },',
    '\t\t"note": {',
    '\t\t\t"type": "list", /* kept */',
    "\t\t},",
    "\t},",
    '\t"required": [',
    '\t\t"rows" // always',
    "\t]",
    "}",
  ];
  const after = [
    "{",
    '\t"type": "object", // why',
    '\t"properties": {',
    '\t\t"rows": { "type": "array", "items": {} },',
    '\t\t"note": {',
    '\t\t\t"type": ["array", "null"], /* kept */',
    '\t\t\t"items": {},',
    "\t\t},",
    "\t},",
    '\t"required": [',
    '\t\t"rows", // always',
    '\t\t"note"',
    "\t],",
    '\t"additionalProperties": false',
    "}",
  ];

  test.each(["\n", "\r\n"])("indents, comments, trailing commas and %j stay", (lineEnd) => {
    expect(lint(before.join(lineEnd), strict).fixed).toBe(after.join(lineEnd));
  });

  test("a BOM and the Markdown around a fence stay", () => {
    const wrap = (lines) => `\uFEFF# Tools\n\`\`\`json\n${lines.join("\n")}\n\`\`\`\nDone.\n`;
    expect(lint(wrap(before), strict).fixed).toBe(wrap(after));
  });

  test("minified JSON Lines stay minified lines", () => {
    const line = (type) => `{"name":"a","arguments":[{"name":"b","type":${type}}]}\n`;
    expect(lint(line('"list"').repeat(2), { fix: true }).fixed).toBe(line('"array","items":{}').repeat(2));
  });
});

describe("what is repaired", () => {
  test("outside strict mode, only types and items; the element type stays a finding", () => {
    const { fixed, findings } = lint(JSON.stringify(mcpTool({ type: { type: ["list", "None"] } })), { fix: true });
    expect(JSON.parse(fixed)).toEqual(mcpTool({ type: { type: ["array", "null"], items: {} } }));
    expect(findings.map(({ rule }) => rule)).toEqual(["missing-parameter-description", "untyped-value"]);
  });

  test("data that looks like a schema is not touched", () => {
    const schema = { type: "object", properties: { type: "str", b: { type: "object", default: { type: "list" } } } };
    expect(fixedSchema(schema, { fix: true })).toEqual(schema);
  });

  test("Anthropic's strict mode keeps optionals", () => {
    const schema = holding({ type: "string" });
    expect(fixedSchema(schema, { ...strict, target: "anthropic" })).toEqual({ ...schema, additionalProperties: false });
  });

  test("a rule that is off is not repaired", () => {
    const schema = holding({ type: "array" });
    expect(fixedSchema(schema, { fix: true, rules: { "array-without-items": "off" } })).toEqual(schema);
  });

  test.each([
    [
      { type: "string", enum: ["x", "y"] },
      { type: ["string", "null"], enum: ["x", "y", null] },
    ],
    [{ type: ["string", "null"] }, { type: ["string", "null"] }],
    [
      { type: "string", const: "x" },
      { type: ["string", "null"], anyOf: [{ const: "x" }, { type: "null" }] },
    ],
    [{ anyOf: [{ type: "string" }] }, { anyOf: [{ type: "string" }, { type: "null" }] }],
    [
      { description: "d", $ref: "#/$defs/N" },
      { description: "d", anyOf: [{ $ref: "#/$defs/N" }, { type: "null" }] },
    ],
  ])("optional %j becomes nullable", (before, after) => {
    expect(fixedSchema(holding(before))).toEqual({ ...holding(after), required: ["a"], additionalProperties: false });
  });

  const text = { type: "string" };
  test.each([
    ["a free-form object", { type: "object" }],
    ["one with no properties", { type: "object", properties: {} }],
    ["a record", { type: "object", additionalProperties: text }],
    [
      "a record with fixed keys",
      { type: "object", properties: { a: text }, required: ["a"], additionalProperties: text },
    ],
    ["patterned keys", { type: "object", properties: { a: text }, required: ["a"], patternProperties: { "^x": text } }],
    ["an undeclared required key", { type: "object", properties: { a: text }, required: ["a", "b"] }],
    [
      "one of two keys",
      { type: "object", properties: { a: text, b: text }, oneOf: [{ required: ["a"] }, { required: ["b"] }] },
    ],
    ["parts of one object", { properties: { a: text }, anyOf: [{ type: "object", properties: { b: text } }] }],
  ])("%s is left as it is, and reported", (_, inner) => {
    const schema = { type: "object", properties: { inner }, required: ["inner"], additionalProperties: false };
    const { fixed, findings } = lint(JSON.stringify(schema), strict);
    expect(JSON.parse(fixed)).toEqual(schema);
    expect(findings.map(({ rule }) => rule)).toContain("strict-additional-properties");
  });

  test("a shared schema that another extends is not closed", () => {
    const Base = { type: "object", properties: { a: text } };
    const schema = { ...holding({ allOf: [{ $ref: "#/$defs/Base" }, { properties: { b: text } }] }), $defs: { Base } };
    expect(fixedSchema(schema).$defs.Base).toEqual(Base);
  });
});

test("repaired schemas pass OpenAI's transform unchanged, and take the old arguments with null for what was left out", () => {
  const leaf = fc.constantFrom(
    { schema: { type: "str" }, value: "x" },
    { schema: { type: "int", enum: [1, 2] }, value: 2 },
    { schema: { type: ["boolean", "null"] }, value: true },
    { schema: { type: "string", const: "k" }, value: "k" },
    { schema: { $ref: "#/$defs/N" }, value: 1.5 },
  );
  const key = fc.constantFrom("a", "type", "properties", "additionalProperties", "items", "a/b~");
  const { object } = fc.letrec((tie) => ({
    any: fc.oneof({ maxDepth: 2 }, leaf, tie("object"), tie("list"), tie("union")),
    list: tie("any").map(({ schema, value }) => ({ schema: { type: "list", items: schema }, value: [value] })),
    union: fc
      .tuple(tie("any"), tie("any"))
      .map(([a, b]) => ({ schema: { anyOf: [a.schema, b.schema] }, value: b.value })),
    object: fc
      .uniqueArray(fc.tuple(key, tie("any"), fc.constantFrom("required", "sent", "left out")), {
        minLength: 1,
        maxLength: 3,
        selector: ([name]) => name,
      })
      .map((members) => ({
        schema: {
          type: "dict",
          properties: Object.fromEntries(members.map(([name, { schema }]) => [name, schema])),
          required: members.filter(([, , use]) => use === "required").map(([name]) => name),
        },
        value: Object.fromEntries(members.map(([name, { value }, use]) => [name, use === "left out" ? null : value])),
      })),
  }));
  const ajv = new Ajv2020({ strict: false });
  fc.assert(
    fc.property(object, fc.nat(2), ({ schema, value }, indent) => {
      const { fixed, findings } = lint(
        JSON.stringify({ ...schema, $defs: { N: { type: "float" } } }, null, indent),
        strict,
      );
      const repaired = JSON.parse(fixed);
      expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
      expect(toStrictJsonSchema(structuredClone(repaired))).toEqual(repaired);
      expect(ajv.validate(repaired, value)).toBe(true);
      expect(lint(fixed, strict).fixed).toBe(fixed);
    }),
    { seed: 4, numRuns: 60 },
  );
});

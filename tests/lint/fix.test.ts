import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { toStrictJsonSchema } from "openai/lib/transform";
import { describe, expect, test } from "vitest";
import { convert } from "../../src/convert/convert.js";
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
    '\t\t"rows": { "type": "list", "items": { "type": "int" } },',
    '\t\t"note": {',
    '\t\t\t"type": "str", /* kept */',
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
    '\t\t"rows": { "type": "array", "items": { "type": "integer" } },',
    '\t\t"note": {',
    '\t\t\t"type": ["string", "null"], /* kept */',
    '\t\t\t"description": "Use null to omit.",',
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
    expect(fixedSchema(schema, { ...strict, target: "anthropic" })).toEqual({
      type: "object",
      properties: schema.properties,
      additionalProperties: false,
    });
  });

  test("a rule that is off is not repaired", () => {
    const schema = holding({ type: "array" });
    expect(fixedSchema(schema, { fix: true, rules: { "array-without-items": "off" } })).toEqual(schema);
  });

  const description = "Use null to omit.";
  test.each([
    [
      { type: "string", enum: ["x", "y"] },
      { type: ["string", "null"], enum: ["x", "y", null], description },
    ],
    [
      { type: "string", const: "x" },
      { anyOf: [{ type: "string", const: "x" }, { type: "null" }], description },
    ],
    [{ anyOf: [{ type: "string" }] }, { type: ["string", "null"], description }],
    [
      { description: "D.", $ref: "#/$defs/N" },
      { description: `D. ${description}`, anyOf: [{ $ref: "#/$defs/N" }, { type: "null" }] },
    ],
  ])("optional %j becomes nullable", (before, after) => {
    const { properties, required, additionalProperties } = fixedSchema(holding(before));
    expect([properties.a, required, additionalProperties]).toEqual([after, ["a"], false]);
  });

  test("an optional value that may be null keeps its form", () => {
    expect(fixedSchema(holding({ type: ["string", "null"] })).properties.a.type).toEqual(["string", "null"]);
  });

  const text = { type: "string" };
  const around = (inner) => ({
    type: "object",
    properties: { inner },
    required: ["inner"],
    additionalProperties: false,
  });
  test.each([
    ["a list without items", { type: "array" }],
    ["a free-form object", { type: "object" }],
    ["a record", { type: "object", additionalProperties: text }],
    [
      "a record with fixed keys",
      { type: "object", properties: { a: text }, required: ["a"], additionalProperties: text },
    ],
    ["patterned keys", { type: "object", properties: { a: text }, required: ["a"], patternProperties: { "^x": text } }],
  ])("%s is written as convert writes it, with a warning that the handler gets another form", (_, inner) => {
    const source = JSON.stringify({ name: "a", description: "Store a value.", parameters: around(inner) });
    const { fixed, findings } = lint(source, strict);
    const filled = JSON.stringify({
      name: "a",
      parameters: around(inner.type === "array" ? { ...inner, items: {} } : inner),
    });
    expect(JSON.parse(fixed).parameters).toEqual(
      convert(filled, { ...strict, target: "openai-responses" }).definitions[0].parameters,
    );
    expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
    expect(findings).toContainEqual(
      expect.objectContaining({ rule: "dropped-on-convert", hint: "have the handler read that form" }),
    );
  });

  test("a schema without a strict spelling is left as it is, and reported", () => {
    const schema = around({ type: "object", properties: { a: text }, required: ["a", "b"] });
    const { fixed, findings } = lint(JSON.stringify(schema), strict);
    expect(JSON.parse(fixed)).toEqual(schema);
    expect(findings.map(({ rule }) => rule)).toContain("strict-additional-properties");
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

import { describe, expect, it } from "vitest";
import { exportTools, readPath, strictSchemaFor, targetNames, targets } from "../../src/targets/index.js";
import {
  array,
  exportOne,
  fitsByAjv,
  nothing,
  number,
  object,
  record,
  ref,
  string,
  tool,
  union,
} from "../support/targets.js";

const input = object({ text: string });
const output = { type: "object", properties: { label: string } };
const full = {
  name: "trim",
  title: "Trim",
  description: "Trims.",
  input,
  output,
  annotations: { readOnlyHint: true },
  examples: [{ text: "a" }],
};
const named = { name: "trim", description: "Trims." };
const many = (count, schema = input) => Array.from({ length: count }, (_, at) => tool(schema, { name: `t${at}` }));
const members = (count, schema, mark = "") =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`p${at}${mark}`, schema]));
const found = (tools, target, strict = true) =>
  exportTools(tools, target, { strict }).problems.map(({ rule, index, pointer }) => [rule, index, pointer]);

describe("envelopes", () => {
  it.each([
    ["mcp", { ...named, title: "Trim", inputSchema: input, outputSchema: output, annotations: { readOnlyHint: true } }],
    ["openai-chat", { type: "function", function: { ...named, parameters: input, strict: false } }],
    ["openai-responses", { type: "function", ...named, parameters: input, strict: false }],
    ["anthropic", { ...named, input_schema: input, input_examples: [{ text: "a" }] }],
    ["gemini", { functionDeclarations: [{ ...named, parametersJsonSchema: input }] }],
    ["bedrock", { toolSpec: { ...named, inputSchema: { json: input } } }],
  ])("%s is written as its API takes it, and recognised by no other", (target, entry) => {
    expect(exportTools([full], target, { strict: false })).toStrictEqual({ definitions: [entry], problems: [] });
    expect(targetNames.filter((name) => targets[name].envelope.recognises(entry))).toEqual([target]);
    expect(exportTools([], target, { strict: true })).toEqual({ definitions: [], problems: [] });
  });

  it.each(targetNames)("%s gets fresh copies without private keys", (target) => {
    const date = { ...string, format: "date-time", "x-toolgen-native": "Date" };
    const dated = tool(object({ a: date, "b?": record(date) }), {
      output: { type: "object", properties: { date } },
      origins: {},
    });
    for (const strict of [false, true]) {
      const { definitions } = exportTools([dated], target, { strict });
      expect(JSON.stringify(definitions)).not.toMatch(/x-toolgen|origins/);
      expect(definitions).toStrictEqual(JSON.parse(JSON.stringify(definitions)));
    }
    const { schema } = exportOne(input, target);
    schema.properties.text.type = "changed";
    expect(string).toEqual({ type: "string" });
  });

  it("leaves an empty description out, which Bedrock would refuse", () => {
    expect(exportOne(input, "bedrock", { description: "" }).entry.toolSpec).not.toHaveProperty("description");
  });
});

describe("turning strict mode off", () => {
  const loose = object({ "a?": record(string) });

  it.each([
    [true, "openai-chat", false],
    [true, "anthropic", undefined],
    [["anthropic"], "anthropic", undefined],
    [["anthropic"], "openai-responses", true],
    [undefined, "bedrock", true],
  ])("strictOff %j gives %s the flag %s", (strictOff, target, flag) => {
    const { entry, schema } = exportOne(loose, target, { strictOff });
    expect(readPath(entry, targets[target].envelope.paths.strict)).toBe(flag);
    expect(strictSchemaFor(tool(loose, { strictOff }), target) !== undefined).toBe(flag === true);
    if (!flag) expect(schema).toEqual(loose);
  });

  it("Gemini has none, and says so once", () => {
    expect(found(many(3), "gemini")).toEqual([["strict-unavailable", 0, ""]]);
    expect(exportOne(loose, "gemini").schema).toEqual(loose);
    expect(strictSchemaFor(tool(loose), "gemini")).toBeUndefined();
  });
});

describe("Anthropic's examples", () => {
  const scored = object({ scores: record({ ...number, maximum: 5 }), "note?": {} });
  const examples = [{ scores: { a: 1 }, note: [1] }, { scores: { a: 9 } }, { other: 1 }];

  it.each([
    [false, [{ scores: { a: 1 }, note: [1] }]],
    [true, [{ scores: [{ key: "a", value: 1 }], note: "[1]" }]],
  ])("fit the schema that is sent (strict: %s)", (strict, expected) => {
    const { entry, schema } = exportOne(scored, "anthropic", { strict, examples });
    expect(entry.input_examples).toEqual(expected);
    expect(fitsByAjv(schema)(expected[0])).toBe(true);
  });
});

describe("Gemini's dialect", () => {
  const loose = (schema) => exportOne(schema, "gemini", { strict: false });

  it.each([
    [
      { ...string, const: "a" },
      { ...string, enum: ["a"] },
    ],
    [
      { type: "boolean", const: true },
      { type: "boolean", description: "Always true." },
    ],
    [
      { ...number, exclusiveMinimum: 0, maximum: 2 },
      { ...number, maximum: 2, description: "More than 0." },
    ],
    [
      { ...record(false), patternProperties: { "^\\d+$": string } },
      { ...record(string), description: "Keys must match /^\\d+$/." },
    ],
    [
      { ...record(string), propertyNames: { ...string, format: "uuid" } },
      { ...record(string), description: "For each key: Format: uuid." },
    ],
    [ref("A", { minItems: 1, default: ["a"] }), ref("A", { default: ["a"], description: "At least 1 item." })],
  ])("writes %j as %j", (x, expected) => {
    const { schema, problems } = loose(object({ x }, { $defs: { A: array(string) } }));
    expect([schema.properties.x, problems]).toEqual([expected, []]);
  });

  it.each([
    [{ next: union(ref("Node"), nothing) }, ["/input/$defs/Node/properties/next/anyOf/0"]],
    [{ next: array(ref("Node"), { minItems: 1 }) }, ["/input/$defs/Node/properties/next/items"]],
    [{ "next?": ref("Node") }, []],
    [{ next: array(ref("Node")) }, []],
  ])("judges the loop %j", (node, pointers) => {
    const { problems } = loose(object({ "x?": ref("Node") }, { $defs: { Node: object(node) } }));
    expect(problems).toMatchObject(pointers.map((pointer) => ({ rule: "unsupported-schema", pointer })));
  });
});

describe("provider rules", () => {
  const refusing = (tools) => targetNames.filter((target) => found(tools, target, false).length > 0);

  it.each([
    ["a".repeat(64), []],
    ["a".repeat(65), ["openai-chat", "openai-responses", "bedrock"]],
    ["a".repeat(129), targetNames],
    ["files.read", ["openai-chat", "openai-responses", "anthropic", "bedrock"]],
    ["2fa", ["gemini"]],
    ["größe", targetNames],
    ["a\n", targetNames],
  ])("the name %j is refused by %j", (name, expected) => {
    expect(refusing([tool(input, { name })])).toEqual(expected);
  });

  it("an odd key is an error only for the targets that refuse it", () => {
    const odd = [tool(object({ $filter: string }))];
    expect(refusing(odd)).toEqual(["anthropic", "gemini", "bedrock"]);
    expect(found(odd, "anthropic")).toEqual([["invalid-property-key", 0, "/input/properties/$filter"]]);
    expect(refusing([tool(object({ a: object({ $filter: string }) }))])).toEqual([]);
  });

  it("a union at the root is refused once", () => {
    const either = [tool({ type: "object", oneOf: [object({ a: string }), object({ b: string })] })];
    expect(refusing(either)).toEqual(["openai-chat", "openai-responses", "anthropic", "bedrock"]);
    expect(found(either, "mcp")).toEqual([["invalid-root-schema", 0, "/input/oneOf"]]);
  });

  it.each([
    ["openai-chat", 128],
    ["gemini", 512],
  ])("%s takes %i tools", (target, limit) => {
    expect(found(many(limit), target, false)).toEqual([]);
    expect(found(many(limit + 1), target, false)).toEqual([["provider-tool-limit", limit, ""]]);
  });
});

describe("OpenAI's strict limits", () => {
  const nested = (levels, leaf = string) => (levels === 0 ? leaf : object({ a: nested(levels - 1, leaf) }));
  const values = (count, length = 1) => ({
    ...string,
    enum: Array.from({ length: count }, (_, at) => String(at).padStart(length, "v")),
  });
  const at = (pointer) => [["strict-size-limit", 0, pointer]];

  it.each([
    ["levels", nested(10), nested(11), `/input${"/properties/a".repeat(10)}`],
    [
      "levels that spelling adds",
      nested(9, record(string)),
      nested(10, record(string)),
      `/input${"/properties/a".repeat(10)}`,
    ],
    [
      "levels behind a reference",
      object({ x: ref("A") }, { $defs: { A: nested(9) } }),
      object({ x: ref("A") }, { $defs: { A: nested(10) } }),
      `/input/$defs/A${"/properties/a".repeat(9)}`,
    ],
    ["properties", object(members(5000, string)), object(members(5001, string)), "/input"],
    [
      "enum values",
      object({ a: values(400), "b?": values(600) }),
      object({ a: values(400), "b?": values(601) }),
      "/input/properties/b",
    ],
    ["a long enum", object({ a: values(250, 61) }), object({ a: values(251, 61) }), "/input/properties/a"],
    ["characters", object({ a: values(100, 1199) }), object({ a: values(100, 1200) }), "/input"],
  ])("%s", (_name, within, past, pointer) => {
    expect(found([tool(within)], "openai-chat")).toEqual([]);
    expect(found([tool(past)], "openai-chat")).toEqual(at(pointer));
    expect(found([tool(past, { strictOff: true })], "openai-chat")).toEqual([]);
  });
});

describe.each(["anthropic", "bedrock"])("strict limits of %s", (target) => {
  it("recursion is an error at the place that closes the loop, with the way out", () => {
    const tree = object({ x: ref("Tree") }, { $defs: { Tree: object({ children: record(ref("Tree")) }) } });
    const { problems } = exportOne(tree, target);
    expect(problems).toMatchObject([
      { rule: "strict-recursion", pointer: "/input/$defs/Tree/properties/children/additionalProperties" },
    ]);
    expect(problems[0].hint).toContain("@strict false");
  });

  it.each([
    ["tools", 20, input],
    ["optional parameters", 4, object(members(6, string, "?"))],
    [
      "optional parameters of a type used twice",
      2,
      object(members(2, ref("A")), { $defs: { A: object(members(6, string, "?")) } }),
    ],
    ["union parameters", 4, object(members(4, union(string, nothing)))],
  ])("%s are summed over the strict tools", (_name, count, schema) => {
    expect(found(many(count, schema), target)).toEqual([]);
    expect(found(many(count + 2, schema), target)).toEqual([["strict-budget", count, ""]]);
    expect(found([tool(schema, { strictOff: [target] }), ...many(count, schema)], target)).toEqual([]);
  });
});

import { toStrictJsonSchema } from "openai/lib/transform";
import { expect, test } from "vitest";
import { convert } from "../../src/convert/convert.js";
import { diff } from "../../src/diff/diff.js";
import { targetNames } from "../../src/targets/index.js";
import { shortenPatternDeadline } from "../support/deadline.js";

const text = { type: "string" };
const schema = (properties = { city: text }) => ({ type: "object", properties, required: Object.keys(properties) });
const tool = (more = {}) => ({ name: "weather", description: "Look it up.", inputSchema: schema(), ...more });
const run = (value, target, options) => convert(JSON.stringify(value, null, 2), { target, ...options });
const messages = ({ findings }) =>
  findings.map(({ rule, path, message }) => `${rule}${path ? ` ${path}` : ""}: ${message}`);

test("definitions go from each target to each other with no finding and no change", () => {
  const original = [tool(), tool({ name: "tide" })];
  for (const from of targetNames) {
    const { definitions } = run(original, from);
    for (const to of targetNames) {
      const result = run(definitions, to);
      expect(result).toEqual({ ok: true, findings: [], definitions: run(original, to).definitions });
      expect(diff(JSON.stringify(original), JSON.stringify(result.definitions)).changes).toEqual([]);
    }
  }
  expect(run(original, "anthropic").definitions[0]).toEqual({
    name: "weather",
    description: "Look it up.",
    input_schema: schema(),
  });
});

test("each part that a target has no place for is reported at its line", () => {
  const rich = tool({ title: "Weather", outputSchema: schema(), annotations: { readOnlyHint: true }, _meta: { a: 1 } });
  const result = run([rich], "openai-chat");
  expect(messages(result)).toEqual([
    "dropped-on-convert: openai-chat definitions are written without a title",
    "dropped-on-convert: openai-chat definitions are written without an output schema",
    "dropped-on-convert: openai-chat definitions are written without annotations",
    "dropped-on-convert: openai-chat definitions are written without _meta",
  ]);
  const lines = JSON.stringify([rich], null, 2).split("\n");
  expect(result.findings.map(({ line }) => lines[line - 1].split('"')[1])).toEqual([
    "title",
    "outputSchema",
    "annotations",
    "_meta",
  ]);
  expect(result.ok).toBe(true);
});

test("so are vendor keys at any level, examples, the strict flag and built-in tools", () => {
  const cached = {
    name: "a",
    input_schema: schema(),
    input_examples: [{ city: "Oslo" }, { city: 1 }],
    strict: true,
    cache_control: {},
  };
  const nested = { type: "function", function: { name: "b", parameters: schema(), cost: 1 } };
  const request = { model: "m", tools: [cached, nested, { type: "web_search_20250305", name: "web_search" }] };
  expect(messages(run(request, "gemini")).map((line) => line.replace("dropped-on-convert: ", ""))).toEqual([
    "gemini definitions are written without examples",
    'gemini definitions have no "strict" flag',
    '"cache_control" is left out, as it is not a part that targets share',
    '"cost" is left out, as it is not a part that targets share',
    "a provider's built-in tool is left out",
  ]);
  expect(messages(run([cached], "anthropic")).slice(0, 2)).toEqual([
    "dropped-on-convert: left out 1 of the examples: Anthropic refuses one that fails the schema",
    "dropped-on-convert: the definition is no longer strict",
  ]);
});

test("strict mode passes OpenAI's own check, and says what the handler must now do", () => {
  const inputSchema = schema({
    name: { ...text, maxLength: 9, "x-order": 1 },
    labels: { type: "object", additionalProperties: text },
    anything: {},
  });
  inputSchema.properties.limit = { type: "integer", minimum: 1 };
  const result = run([tool({ inputSchema })], "openai-chat", { strict: true });
  const { parameters, strict } = result.definitions[0].function;
  expect(strict).toBe(true);
  expect(toStrictJsonSchema(parameters)).toEqual(parameters);
  expect(messages(result)).toEqual([
    'dropped-on-convert name: "maxLength" is not kept as a keyword for OpenAI',
    expect.stringMatching(/^dropped-on-convert name: .*x-order/),
    'dropped-on-convert labels: in strict mode this object arrives as a list of { "key", "value" }',
    "dropped-on-convert anything: in strict mode this value arrives as JSON text",
  ]);
});

test("Python's type names become JSON Schema's, and data that looks like them stays", () => {
  const parameters = {
    type: "dict",
    properties: { type: { type: "float" }, kind: { type: "dict", default: { type: "dict" } } },
  };
  expect(run([{ name: "a", parameters }], "mcp").definitions[0].inputSchema).toEqual({
    type: "object",
    properties: { type: { type: "number" }, kind: { type: "object", default: { type: "dict" } } },
  });
});

test.each([
  ["invalid-tool-name", [tool({ name: "two words" })]],
  ["duplicate-tool", [tool(), tool()]],
  ["array-without-items", [tool({ inputSchema: schema({ list: { type: "array" } }) })]],
  ["dangling-ref", [tool({ inputSchema: schema({ a: { $ref: "#/$defs/Gone" } }) })]],
  ["unknown-shape", [tool(), 5]],
])("%s is an error, and gives no definitions", (rule, definitions) => {
  expect(run(definitions, "openai-chat")).toMatchObject({
    ok: false,
    definitions: [],
    findings: [{ rule, severity: "error" }],
  });
});

test("a fault in a part that is left out anyway is no error", () => {
  const faulty = [tool({ outputSchema: { type: "object", required: 5 } })];
  expect([run(faulty, "mcp").ok, run(faulty, "anthropic").ok]).toEqual([false, true]);
});

test("a loss can be made an error", () => {
  expect(run([tool({ title: "W" })], "bedrock", { rules: { "dropped-on-convert": "error" } }).ok).toBe(false);
});

test("impossible options are refused", () => {
  expect(() => run([], "openai")).toThrow('unknown target "openai"');
  expect(() => run([], "gemini", { strict: true })).toThrow("gemini has no strict mode");
});

test("a number that cannot be kept exactly is reported at that number", () => {
  const source = `{"name":"t","inputSchema":{"type":"object","properties":{"a":{"type":"integer","minimum":1.0e2,"enum":[
9007199254740993],"maximum":
9223372036854775807}}},"outputSchema":{"type":"object","maxProperties":
9007199254740995}}`;
  const rounded = (target) =>
    convert(source, { target })
      .findings.filter(({ message }) => message.includes("exactly"))
      .map(({ rule, line, column, message }) => `${rule} ${line}:${column} ${message}`);
  expect(rounded("anthropic")).toEqual([
    "dropped-on-convert 2:1 9007199254740993 cannot be kept exactly, and becomes 9007199254740992",
    "dropped-on-convert 3:1 9223372036854775807 cannot be kept exactly, and becomes 9223372036854776000",
  ]);
  expect(rounded("mcp")).toHaveLength(3);
});

test("what Gemini gets only in words is reported", () => {
  const inputSchema = schema({
    agreed: { type: "boolean", const: true },
    kind: { type: "string", const: "a" },
    sizes: { type: "object", patternProperties: { "^x": text }, additionalProperties: false },
  });
  expect(messages(run(tool({ inputSchema }), "gemini"))).toEqual([
    'dropped-on-convert agreed: "const" is not kept as a keyword for Gemini',
    expect.stringMatching(/^dropped-on-convert sizes.*: "patternProperties" is not kept as a keyword for Gemini$/),
  ]);
  expect(messages(run(tool({ inputSchema }), "anthropic"))).toEqual([]);
});

test("a pattern that never finishes on a default or an example is an error", () => {
  shortenPatternDeadline();
  const [city, long] = [{ ...text, pattern: "^(a+)+$" }, `${"a".repeat(80)}!`];
  const strict = run(tool({ inputSchema: schema({ city: { ...city, default: long } }) }), "openai-chat", {
    strict: true,
  });
  expect(messages(strict)).toEqual(["invalid-default city: the default takes a pattern more than 2 seconds to check"]);
  expect(strict.ok).toBe(false);
  const plain = run({ name: "t", input_schema: schema({ city }), input_examples: [{ city: long }] }, "anthropic");
  expect(messages(plain)).toContain("invalid-example: the example takes a pattern more than 2 seconds to check");
}, 30_000);

import { expect, it } from "vitest";
import { checkAsWritten } from "../../src/targets/index.js";
import { array, number, object, record, ref, string, tool, union } from "../support/targets.js";

const check = (input, target = "openai-chat") => checkAsWritten([tool(input)], target, () => true);

it("an optional property has the fixed message, and only where the tool is strict", () => {
  const tools = [tool(object({ "a?": string })), tool(object({ "a/b?": string }))];
  expect(checkAsWritten(tools, "openai-chat", (index) => index === 1)).toEqual([
    {
      rule: "strict-optional-property",
      index: 1,
      pointer: "/input/properties/a~1b",
      message: "strict mode requires every property to be listed as required",
      hint: 'list "a/b" in `required`, and allow null instead',
    },
  ]);
  expect(checkAsWritten(tools, "anthropic", (index) => index === 0).filter(({ index }) => index === 0)).toEqual([]);
});

it.each([
  ["openai-chat", { type: "object", properties: {} }, "strict-additional-properties", ""],
  ["openai-chat", { type: ["object", "null"] }, "strict-additional-properties", ""],
  ["openai-chat", record({}), "strict-additional-properties", "/additionalProperties"],
  ["openai-chat", { ...string, format: "uri" }, "strict-unsupported-keyword", "/format"],
  ["openai-chat", { ...string, pattern: "(?<!a)b" }, "strict-unsupported-keyword", "/pattern"],
  ["openai-chat", { oneOf: [string, number] }, "strict-unsupported-keyword", "/oneOf"],
  ["openai-chat", { ...string, not: { properties: { a: {} } } }, "strict-unsupported-keyword", "/not"],
  ["openai-chat", ref("A", { description: "D." }), "strict-unsupported-keyword", "/description"],
  ["openai-chat", { description: "D." }, "strict-unsupported-shape", ""],
  ["openai-chat", true, "strict-unsupported-shape", ""],
  ["openai-chat", array([string, number]), "strict-unsupported-shape", "/items"],
  ["openai-chat", { $ref: "other.json" }, "strict-unsupported-shape", "/$ref"],
  ["anthropic", { ...number, minimum: 1 }, "strict-unsupported-keyword", "/minimum"],
  ["anthropic", array(string, { minItems: 2 }), "strict-unsupported-keyword", "/minItems"],
  ["anthropic", { type: ["string", "null"], enum: ["a", null] }, "strict-unsupported-shape", ""],
  ["anthropic", { ...string, ...union({ const: "a" }) }, "strict-unsupported-shape", ""],
  ["anthropic", { $ref: "#" }, "strict-recursion", ""],
  ["gemini", ref("A", { minLength: 1 }), "unsupported-schema", ""],
])("%s refuses %j", (target, x, rule, below) => {
  const problems = check(object({ x }, { $defs: { A: string } }), target).filter(
    (problem) => problem.rule !== "strict-unavailable",
  );
  expect(problems).toMatchObject([{ rule, pointer: `/input/properties/x${below}` }]);
});

it.each([
  [{ ...string, default: "a", minLength: 1, examples: ["b"], "x-order": 1 }],
  [{ type: ["string", "null"], enum: ["a", null] }],
  [{ enum: ["a", "b"] }],
  [{ type: "dict" }],
])("OpenAI is not known to refuse %j for strictness", (x) => {
  expect(check(object({ x }))).toEqual([]);
});

it("a root that is no object is reported as written", () => {
  expect(checkAsWritten([tool({}), tool(array(string))], "mcp", () => false)).toMatchObject([
    { rule: "invalid-root-schema", pointer: "/input" },
    { rule: "invalid-root-schema", pointer: "/input/type" },
  ]);
});

import { expect, test } from "vitest";
import { convert } from "../../src/convert/convert.js";
import { mcpTool, only } from "../support/lint.js";

const closed = (properties) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const taking = (a, rest) => mcpTool({}, closed({ a }), rest);
const text = { type: "string" };

test.each([
  ["At most 5.", "number", { target: "anthropic", strict: true }, 0],
  ["At most 5.", "number", { target: "anthropic" }, 1],
  ["At most 5.", "number", { target: "openai-chat", strict: true }, 1],
  ["Up to 5. At most 9.", "number", { target: "anthropic", strict: true }, 1],
  ["Up to 5. Less than 5.", "number", { target: "gemini" }, 0],
  ["Up to 5. Less than 5.", "number", {}, 1],
  ["At most 5 characters.", "string", {}, 0],
  ["At most 5 characters.", "string", { target: "openai-chat" }, 1],
])("%j on a %s, with %j, is an undeclared range %i times", (description, type, options, count) => {
  expect(only("undeclared-range", taking({ type, description }), options)).toHaveLength(count);
});

test("an MCP schema that is not in strict form has a place for every limit", () => {
  expect(only("undeclared-range", mcpTool({ a: { ...text, description: "At most 5 characters." } }))).toHaveLength(1);
});

test("only the keys of a strict spelling need no description", () => {
  const missing = (a) => only("missing-parameter-description", taking({ description: "More.", ...a })).length;
  const entry = closed({ key: text, value: text });
  expect(missing({ type: "array", items: entry })).toBe(0);
  expect(missing(closed({ 0: text, rest: text }))).toBe(0);
  expect(missing({ anyOf: [closed({ value: text }), { type: "null" }] })).toBe(0);
  expect(missing(entry)).toBe(2);
  expect(missing({ type: "array", items: { ...entry, additionalProperties: true } })).toBe(2);
  expect(missing({ type: "array", items: closed({ key: text, value: closed({ size: text }) }) })).toBe(1);
  expect(missing(closed({ rest: text }))).toBe(1);
});

test("a description that strict mode makes too long for a host is a warning of the export", () => {
  const source = JSON.stringify(taking({ ...text, description: "a".repeat(1020), minLength: 2 }));
  const rulesFor = (target) => convert(source, { target, strict: true }).findings.map(({ rule }) => rule);
  expect(rulesFor("mcp")).toEqual(["description-too-long", "dropped-on-convert"]);
  expect(rulesFor("openai-chat")).toEqual(["dropped-on-convert"]);
});

test("a parameter that is only a reference is fine where its type holds itself", () => {
  const node = { $ref: "#/$defs/Node" };
  const warnings = (next) => only("unportable-schema", mcpTool({ node }, { $defs: { Node: closed({ next }) } }));
  expect([warnings(node).length, warnings(text).length]).toEqual([0, 1]);
});

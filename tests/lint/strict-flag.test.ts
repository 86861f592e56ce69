import { expect, test } from "vitest";
import { findingsOf } from "../support/lint.js";

const about = { name: "book_seat", description: "Reserve a place. Use it after payment. Returns the ticket." };
const row = { type: "integer", minimum: 1, description: "Counted from the front." };
const schema = { type: "object", properties: { row }, additionalProperties: false };
const [openai, anthropic, unread] = ["strict-optional-property", "strict-unsupported-keyword", "strict-unavailable"];

test.each([
  ["beside inputSchema", (strict) => ({ ...about, strict, inputSchema: schema }), [openai]],
  ["beside parameters", (strict) => ({ ...about, strict, parameters: schema }), [openai]],
  ["beside input_schema", (strict) => ({ ...about, strict, input_schema: schema }), [anthropic]],
  ["beside parametersJsonSchema", (strict) => ({ ...about, strict, parametersJsonSchema: schema }), [unread]],
  ["beside parameters_json_schema", (strict) => ({ ...about, strict, parameters_json_schema: schema }), [unread]],
  ["in function", (strict) => ({ function: { ...about, strict, parameters: schema } }), [openai]],
  ["beside function", (strict) => ({ strict, function: { ...about, parameters: schema } }), [unread, openai]],
  [
    "beside toolSpec",
    (strict) => ({ strict, toolSpec: { ...about, inputSchema: { json: schema } } }),
    [unread, anthropic],
  ],
  ["in inputSchema", (strict) => ({ ...about, inputSchema: { strict, ...schema } }), [openai]],
  ["in parameters", (strict) => ({ ...about, parameters: { strict, ...schema } }), [unread, openai]],
  ["in a bare schema", (strict) => ({ strict, ...schema }), [openai]],
])("the flag counts %s", (_, definition, expected) => {
  expect(findingsOf(definition(true)).map(({ rule }) => rule)).toEqual(expected);
  expect(findingsOf(definition(false))).toEqual([]);
});

test("the flag in the provider's own place wins", () => {
  expect(findingsOf({ strict: true, function: { ...about, strict: false, parameters: schema } })).toEqual([]);
});

import { describe, expect, test } from "vitest";
import { only } from "../support/lint.js";
import { array, object, record, string, tool, toolsetOf } from "../support/targets.js";

const upper = { ...string, pattern: "^\\P{Ll}*$" };
const input = object({
  code: upper,
  codes: array(upper),
  named: { ...record(string), propertyNames: upper },
  keyed: { type: "object", patternProperties: { "^\\p{Lu}+$": string }, additionalProperties: false },
  path: { ...string, pattern: "^\\\\p+$" },
});

describe.each(["openai-chat", "openai-responses"])("%s", (target) => {
  test.each([false, true])("with strict: %s, a property escape is only in words, and is still enforced", (strict) => {
    const tools = toolsetOf([tool(input)], { t: () => {} });
    const definitions = tools.definitions(target, { strict });
    expect(JSON.stringify(definitions)).toContain(JSON.stringify("Must match /^\\P{Ll}*$/."));
    const keywords = JSON.stringify(definitions, (key, value) => (key === "description" ? undefined : value));
    expect(keywords).not.toMatch(/p\{/i);
    expect(keywords).toContain(JSON.stringify(input.properties.path.pattern));
    const args = { code: "osl", codes: [], named: strict ? [] : {}, keyed: strict ? [] : {}, path: "\\p" };
    expect(tools.check("t", args, { target, strict }).error.issues).toMatchObject([{ path: "code" }]);
  });
});

test("lint reports a hand-written one, under one rule", () => {
  const definition = (strict) => ({ type: "function", name: "t", parameters: object({ code: upper }), strict });
  expect(only("unsupported-schema", definition(false))).toHaveLength(1);
  expect(only("unsupported-schema", definition(true))).toEqual([]);
  expect(only("strict-unsupported-keyword", definition(true))).toHaveLength(1);
});

import { expect, test } from "vitest";
import { convert } from "../../src/convert/convert.js";
import { lint } from "../../src/lint/lint.js";
import { findingsOf, mcpTool, only } from "../support/lint.js";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const text = { type: "string", description: "As given." };
const object = (properties, rest) => ({ type: "object", properties, ...rest });
const ref = (at) => ({ $ref: `#/$defs/Level${at}` });

/** Each level joins the two before it, so about 10¹² routes lead from the last to the first. */
function ladder(base, extra = {}, joiner = "allOf") {
  const levels = times(60, (at) => [`Level${at}`, at < 2 ? base(at) : { [joiner]: [ref(at - 1), ref(at - 2)] }]);
  return mcpTool(
    { record: { ...ref(59), description: "What to save.", ...extra } },
    { $defs: Object.fromEntries(levels) },
  );
}
const field = (at) => object({ [`field${at}`]: text });

test.each(["mcp", "openai-chat", "anthropic"])("shared bases are merged for %s's strict mode", (target) => {
  const nested = (at) => object({ inner: field(at) });
  const { ok, definitions } = convert(JSON.stringify(ladder(nested)), { target, strict: true });
  expect(ok).toBe(true);
  expect(
    JSON.stringify(definitions)
      .match(/"field\d":/g)
      .sort(),
  ).toEqual(['"field0":', '"field1":']);
});

test("shared bases that are unions, and so multiply, are refused in strict mode and kept outside it", () => {
  const source = JSON.stringify(ladder((at) => ({ anyOf: [field(at), field(at + 2)] })));
  expect(convert(source, { target: "openai-chat", strict: true }).findings).toMatchObject([
    { rule: "strict-unsupported-shape" },
  ]);
  expect(convert(source, { target: "gemini" }).ok).toBe(true);
});

test.each([
  ["allOf", field, { field0: "a" }, { field0: 1 }],
  ["allOf", () => text, "a", 1],
  ["allOf", () => ({ type: "array", items: text }), ["a"], [1]],
  ["anyOf", () => text, "a", 1],
])("a default is checked against the bases that %s shares (%#)", (joiner, base, good, bad) => {
  const faults = (value) => only("invalid-default", ladder(base, { default: value }, joiner));
  expect(faults(good)).toEqual([]);
  expect(faults(bad)).toMatchObject([{ message: expect.stringContaining("got 1; use a string") }]);
});

test("--fix merges a long ladder of shared bases into one object", () => {
  const { inputSchema } = JSON.parse(lint(JSON.stringify(ladder(field)), { fix: true, strict: true }).fixed);
  expect(inputSchema.required).toEqual(["record"]);
  expect(Object.keys(inputSchema.$defs)).toEqual(["Level59"]);
  expect(inputSchema.$defs.Level59.required.sort()).toEqual(["field0", "field1"]);
});

test("a name that a late member of a long allOf declares is not called unknown", () => {
  const all = { allOf: times(300, field), required: ["field299"] };
  expect(only("unknown-required-property", mcpTool({ all }))).toEqual([]);
});

test("each of many faults is reported, and the first are explained", () => {
  const values = times(100, (at) => `value${at}`);
  const examples = [...values, ...values.map((value) => `${value}x`)];
  const findings = findingsOf(
    mcpTool(
      { pick: { ...text, enum: values, examples } },
      { required: values.map((value) => `pick${value}`).with(0, "pik") },
    ),
  );
  const [wrong, unknown] = ["invalid-example", "unknown-required-property"].map((name) =>
    findings.filter(({ rule }) => rule === name),
  );
  expect([wrong.length, unknown.length]).toEqual([100, 100]);
  expect(wrong[0].message).toContain('did you mean "value0"?');
  expect(wrong[99].message).toBe('the example "value99x" fails its schema');
  expect(unknown[0].hint).toBe('write "pick"');
});

test("more findings than memory holds end the run with a message", () => {
  const tool = mcpTool({ pick: { ...text, allOf: Array(750_001).fill(0) } });
  expect(() => findingsOf(tool)).toThrow(/more than 750,000 findings; split/);
});

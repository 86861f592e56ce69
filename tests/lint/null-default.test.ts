import { expect, test } from "vitest";
import { convert } from "../../src/convert/convert.js";
import { lint } from "../../src/lint/lint.js";
import { findingsOf, mcpTool } from "../support/lint.js";

const note = { type: "string", description: "For the guard.", default: null };
const verdicts = (...parts) => findingsOf(mcpTool(...parts)).map(({ severity, rule }) => `${severity} ${rule}`);

test("it is a warning on an optional property, and an error on a required one", () => {
  expect(verdicts({ note })).toEqual(["warning null-default"]);
  expect(verdicts({ note }, { required: ["note"] })).toEqual(["error invalid-default"]);
  expect(verdicts({ note: { ...note, type: ["string", "null"] } })).toEqual([]);
});

test.each([
  ['{"default": null, "type": "str"}', '{"type": "string"}'],
  ['{"type": "string", "default": null, "title": "A"}', '{"type": "string", "title": "A"}'],
  ['{\r\n  "type": "string",\r\n  "default": null\r\n}', '{\r\n  "type": "string"\r\n}'],
  ['{\n  "type": "string",\n  "default": null,\n}', '{\n  "type": "string",\n}'],
  ['{"type": "string" /* a, b */, "default": null}', '{"type": "string" /* a, b */}'],
  ['{"type": "string", // a\n "default": null,\n "title": "A"}', '{"type": "string", // a\n "title": "A"}'],
  ['{"type": "list", "default": null}', '{"type": "array", "items": {}}'],
])("--fix removes it from %j", (before, after) => {
  const holding = (property) => `{"type": "object", "properties": {"note": ${property}}}`;
  expect(lint(holding(before), { fix: true }).fixed).toBe(holding(after));
});

test.each(["openai-chat", "anthropic"])("convert --strict for %s does not offer null as the default", (target) => {
  const { ok, definitions } = convert(JSON.stringify(mcpTool({ note })), { target, strict: true });
  expect(ok).toBe(true);
  expect(JSON.stringify(definitions)).not.toMatch(/default/i);
});

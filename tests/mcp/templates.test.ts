import fc from "fast-check";
import { parseTemplate } from "url-template";
import { expect, test } from "vitest";
import { findResource } from "../../src/mcp/offer-arguments.js";
import { read } from "../support/read.js";

const text = { type: "string" };
const list = { type: "array", items: text };
const anyText = fc.string({ unit: "grapheme", minLength: 1, maxLength: 4 });
const tricky = fc.string({ unit: fc.constantFrom(..."ab.,-?#&=%+ é:;*"), minLength: 1, maxLength: 5 });
const word = fc.oneof(anyText, tricky).filter((value) => !/[/\\]|^\.\.$|%[\da-f]{2}/i.test(value));
const dotless = word.filter((value) => !value.includes("."));
const some = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
const path = some(word).map((segments) => segments.join("/"));
const format = [{ type: "string", enum: ["json", "csv"] }, fc.constantFrom("json", "csv")];
const page = [{ type: "integer" }, fc.integer()];

// A name that ends in ? is optional. url-template is the independent reading of RFC 6570.
test.each([
  ["a://x/{name}", { name: [text, word] }],
  ["a://x/{name}{.format}", { name: [text, word], "format?": format }],
  ["a://x/{name}{.kind}", { name: [text, dotless], "kind?": [text, dotless] }],
  ["a://x{/page}", { "page?": page }],
  ["a://x{/page}/end", { "page?": page }],
  ["a://x{/format}{/page}", { "format?": format, "page?": page }],
  ["a://x{/parts*}", { "parts?": [list, some(word)] }],
  ["a://x{/parts}", { parts: [list, some(word)] }],
  ["a://x/{ids}/{more*}", { ids: [list, some(word)], more: [list, some(word)] }],
  ["a://x/a{.labels*}", { "labels?": [list, some(dotless)] }],
  ["a://é/{page}-{name}", { page, name: [text, word] }],
  ["a://{name}/{+path}", { name: [text, word], path: [text, path] }],
  [
    "a://x/{+path}{?q,tags,ids*}",
    {
      path: [text, path.filter((value) => !value.endsWith("?"))],
      "q?": [text, path],
      "tags?": [list, some(word)],
      "ids?": [list, some(word)],
    },
  ],
])("every address of %s gives its values back", (uri, variables) => {
  const entries = Object.entries(variables).map(([key, [schema, values]]) => ({
    name: key.replace("?", ""),
    key,
    schema,
    values,
  }));
  const required = entries.filter(({ name, key }) => name === key).map(({ name }) => name);
  const input = {
    type: "object",
    properties: Object.fromEntries(entries.map(({ name, schema }) => [name, schema])),
    required,
  };
  const values = fc.record(Object.fromEntries(entries.map((entry) => [entry.name, entry.values])), {
    requiredKeys: required,
  });
  const check = (given) => {
    // The library leaves a stray % in {+path} as it is, where the RFC encodes it.
    const address = parseTemplate(uri)
      .expand(given)
      .replace(/%(?![\da-f]{2})/gi, "%25");
    const expected = Object.entries(given).map(([key, value]) => [key, Array.isArray(value) ? value : String(value)]);
    const { args, refusal } = findResource([{ offer: { uri }, input }], address) ?? {};
    expect({ address, args, refusal }).toEqual({ address, args: Object.fromEntries(expected) });
  };
  fc.assert(fc.property(values, check), { seed: 6570, numRuns: 200 });
});

test("a query's required text may be empty", () => {
  const input = { type: "object", properties: { q: text }, required: ["q"] };
  expect(findResource([{ offer: { uri: "a://find{?q}" }, input }], "a://find?q=").args).toEqual({ q: "" });
});

test("a template whose variables touch is refused at its line", () => {
  const source = `/**\n * One cell.\n * @mcpResource cells://{row}{column}\n * @param row - From the top.\n * @param column - From the left.\n */\nexport const cell = (row: string, column: string): string => row + column;`;
  expect(read({ "a.ts": source }).reports).toMatchObject([
    { rule: "invalid-tag", line: 3, message: expect.stringContaining("{row}{column}") },
  ]);
});

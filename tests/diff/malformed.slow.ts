import fc from "fast-check";
import { expect, test } from "vitest";
import { convert } from "../../src/convert/convert.js";
import { diff } from "../../src/diff/diff.js";
import { withoutColour } from "../../src/report/colour.js";
import { formatListing } from "../../src/report/listing.js";

const keyword = fc.constantFrom(
  ...["type", "enum", "const", "minimum", "exclusiveMinimum", "multipleOf", "pattern", "format", "nullable", "default"],
  ...["items", "prefixItems", "additionalItems", "properties", "required", "patternProperties", "additionalProperties"],
  ...[
    "propertyNames",
    "anyOf",
    "oneOf",
    "allOf",
    "not",
    "$ref",
    "$defs",
    "$id",
    "description",
    "unevaluatedProperties",
  ],
  ...["a", "(", "__proto__", "constructor"],
);
const leaf = fc.constantFrom(
  null,
  true,
  false,
  0,
  -1,
  2.5,
  "",
  "object",
  "array",
  "string",
  "(",
  "#",
  "#/$defs/a",
  "#/properties/a",
);
const { node } = fc.letrec((tie) => ({
  node: fc.dictionary(keyword, tie("value"), { maxKeys: 4 }),
  value: fc.oneof({ maxDepth: 4, depthSize: "large" }, leaf, tie("node"), fc.array(tie("value"), { maxLength: 3 })),
}));

test("no malformed schema makes diff, list or convert fail", () => {
  const property = fc.property(node, node, node, (shared, one, other) => {
    const [before, after] = [one, other].map((own) => ({
      type: "object",
      properties: { a: { ...shared, ...own } },
      $defs: { a: own },
    }));
    const file = (inputSchema, outputSchema) => JSON.stringify({ name: "t", inputSchema, outputSchema });
    expect(diff(file(before, one), file(before, one)).changes).toEqual([]);
    expect(diff(file(before, one), file(after, other)).changes).toBeInstanceOf(Array);
    expect(
      formatListing({ source: "s", tools: [{ tool: { name: "t", input: after }, tokens: 1 }] }, true, withoutColour),
    ).toContain("1 tool");
    expect(convert(file(after), { target: "openai-chat", strict: true }).findings).toBeInstanceOf(Array);
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

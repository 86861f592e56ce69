import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { lint } from "../../src/lint/lint.js";
import { CouldNotRun } from "../../src/support/could-not-run.js";

const strict = { fix: true, strict: true, target: "openai-chat" };
const loose = { fix: true };
const valuesIn = (text) => parse(text, { merge: true, maxAliasCount: -1 });

const before = `# Seats
type: dict # why
properties:
  rows: { type: "list" }
  note:
    default: null # unset
    type: str
    description: |
      Free text.

  # The class.
  kind:
    const: first # only
  meal:
    enum:
    - fish
    default: null
  seat: {type: int}
required:
  - seat # always
`;
const after = `# Seats
type: object # why
properties:
  rows: { type: [ array, "null" ], items: { type: string, description: "Any value, as JSON text: a string needs its quotes." }, description: Use null to omit. }
  note:
    # unset
    type: [ string, "null" ]
    description: Free text. Use null to omit.

  # The class.
  kind:
    # only
    anyOf:
    - type: string
      const: first
    - type: "null"
    description: Use null to omit.
  meal:
    enum:
    - fish
    - null
    type: [ string, "null" ]
    description: Use null to omit.
  seat: { type: integer }
required:
- rows
- note
- kind
- meal
- seat # always
additionalProperties: false
`;

test.each(["\n", "\r\n", "\r"])("comments, blank lines and %j stay", (lineEnd) => {
  const removed = lint(before.replaceAll("\n", lineEnd), loose).fixed;
  expect(lint(removed, strict).fixed).toBe(after.replaceAll("\n", lineEnd));
});

test("an anchor is fixed once for all its uses", () => {
  const text = (type, items) =>
    `shared:\n  - &tags\n    type: ${type}${items}\n  - &both {a: *tags, b: *tags}\ntools:\n  - name: a\n    parameters: {type: object, properties: *both}\n`;
  expect(lint(text("list", ""), loose).fixed).toBe(text("array", "\n    items: {}"));
});

test("a use that needs another repair than its anchor is written out", () => {
  const text = `type: object\nproperties:\n  a: &id {type: string}\n  b: *id\n  c:\n    <<: *id\n  d: *id\nrequired: [a, d]\n`;
  const [plain, optional] = [{ type: "string" }, { type: ["string", "null"], description: "Use null to omit." }];
  expect(valuesIn(lint(text, strict).fixed)).toEqual({
    type: "object",
    properties: { a: plain, b: optional, c: optional, d: plain },
    required: ["a", "b", "c", "d"],
    additionalProperties: false,
  });
});

test.each([
  [
    "a merged member would have to go",
    "a: &a {type: [string, 'null'], default: null}\n  b: {<<: *a, type: string}",
    loose,
  ],
  ["a number would be rounded", "a: &a {type: integer, maximum: 9007199254740993}\n  b: *a", strict],
])("nothing changes where %s", (_, properties, options) => {
  const text = `type: object\nproperties:\n  ${properties}\nrequired: [a]\n`;
  expect(() => lint(text, options)).toThrow(CouldNotRun);
  expect(() => lint(text, options)).toThrow(/^<stdin>:1:1: cannot repair .* changed nothing/);
});

test("YAML in any style gets the values that JSON gets, and keeps every comment", () => {
  const description = fc.constantFrom("Plain.", "Two\nlines.\n", "a: b # c", "long words ".repeat(12), " lead\nmore");
  const leaves = [
    { type: "str" },
    { type: "list" },
    { default: null, type: "integer" },
    { type: ["string", "number"], default: null },
    { enum: ["a", "no"] },
    { const: { a: [1] } },
    { $ref: "#/$defs/N" },
    { $ref: "#/properties/a" },
    { anyOf: [{ type: "string" }, { type: "list" }] },
    { allOf: [{ type: "string" }, { minLength: 1 }] },
  ];
  const names = ["a", "on", "b, c", "1"];
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(...leaves),
      fc.tuple(fc.constantFrom(...leaves), description).map(([leaf, text]) => ({ ...leaf, description: text })),
      tie("object"),
    ),
    object: fc
      .tuple(fc.subarray(names), fc.array(tie("value"), { minLength: 4, maxLength: 4 }), fc.nat(4))
      .map(([required, values, count]) => ({
        type: "object",
        ...(required.length < 4 && { required: required.filter((name) => names.indexOf(name) < count) }),
        properties: Object.fromEntries(names.slice(0, count).map((name, at) => [name, values[at]])),
      })),
  }));
  const style = fc.record({
    indent: fc.constantFrom(2, 4),
    indentSeq: fc.boolean(),
    aliasDuplicateObjects: fc.boolean(),
    collectionStyle: fc.constantFrom("any", "any", "flow"),
    defaultStringType: fc.constantFrom("PLAIN", "QUOTE_DOUBLE", "QUOTE_SINGLE"),
    defaultKeyType: fc.constant("PLAIN"),
  });
  fc.assert(
    fc.property(object, style, fc.constantFrom(strict, loose), (schema, options, flags) => {
      const value = [{ name: "a", parameters: { $defs: { N: { type: "number" } }, ...schema } }];
      const text = `---\n${stringify(value, options).replace(/^ *(?:- )?(?:type|default|\$ref): .+$/gm, "$& # kept")}`;
      const { fixed } = lint(text, flags);
      expect(valuesIn(fixed)).toEqual(JSON.parse(lint(JSON.stringify(valuesIn(text)), flags).fixed));
      expect(fixed.match(/# kept/g)).toEqual(text.match(/# kept/g));
    }),
    { seed: 5, numRuns: 80 },
  );
});

test("a scalar that is not repaired stays as it was written", () => {
  const text = (type) =>
    `account: 123456789012345678901234\nempty:\nnothing: ~\ntools:\n  - name: a\n    input_schema:\n      type: ${type}\n      properties:\n        z: {type: integer, default: 0644, minimum: 0xF, maximum: 9223372036854775807}\n`;
  expect(lint(text("dict"), loose).fixed).toBe(text("object"));
});

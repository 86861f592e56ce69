import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { canonicalText } from "../../src/support/json.js";
import { findIssues } from "../../src/validate/check-value.js";
import { firstRepeat } from "../../src/validate/repeats.js";
import {
  array,
  asLine,
  bigint,
  boolean,
  bytes,
  closed,
  date,
  integer,
  literal,
  nothing,
  number,
  oneOfValues,
  record,
  ref,
  set,
  string,
  union,
  url,
} from "../support/toolset.js";

const faults = (value, schema) => findIssues(value, schema, schema).map(asLine);

describe("a fault says what came and what is allowed", () => {
  test.each([
    [3, string, "got 3; use a string"],
    [2.5, integer, "got 2.5; use an integer"],
    ["yes", boolean, 'got "yes"; use true or false'],
    [[], closed({ a: string, b: string }), "got an array; use an object with a and b"],
    ["hihg", oneOfValues("low", "high"), 'got "hihg"; use "low" or "high"; did you mean "high"?'],
    ["Low", union(oneOfValues("low", "high"), nothing), 'got "Low"; use "low", "high" or null; did you mean "low"?'],
    [true, union(string, array(string), nothing), "got true; use a string, an array or null"],
    [0, { ...integer, minimum: 1, maximum: 80 }, "got 0; use at least 1 and at most 80"],
    [0, union({ ...number, exclusiveMinimum: 0 }, nothing), "got 0; use more than 0"],
    [19.995, { ...number, multipleOf: 0.01 }, "got 19.995; use a multiple of 0.01"],
    ["😀😀", { ...string, maxLength: 1 }, 'got "😀😀" (2 characters); use at most 1'],
    ["a", { ...string, pattern: "^\\d+$" }, 'got "a"; use a string matching /^\\d+$/'],
    [[1], { ...array(number), minItems: 2, maxItems: 2 }, "got 1 item; use exactly 2"],
    [["a", "b", "a"], set(string), 'got "a" again at [2]; use each item once'],
    ["2025-02-30T00:00:00Z", date, 'got "2025-02-30T00:00:00Z"; use a valid date-time, like "2025-01-31T09:30:00Z"'],
    ["2016-12-31T23:59:60Z", date, 'got "2016-12-31T23:59:60Z"; use a valid date-time, like "2025-01-31T09:30:00Z"'],
    ["http://a:99999", url, 'got "http://a:99999"; use a valid url, like "https://example.com/page"'],
    ["1.5", bigint, 'got "1.5"; use a whole number as a string, like "123"'],
    ["abcde", bytes, 'got "abcde"; use base64 text'],
    [{ "a b": [1, "x"] }, record(array(number)), '["a b"][1]: got "x"; use a number'],
    [{ x: 1 }, closed({}), "x: unknown; no keys are allowed here"],
    [{ zzz: 1 }, closed({ "a?": string, "b?": string }), "zzz: unknown; allowed keys: a and b"],
    [{}, closed({ constructor: string }), "constructor: missing; use a string"],
  ])("%j", (value, schema, expected) => {
    expect(faults(value, schema)).toEqual([expected]);
  });
});

test.each([
  [19.99, 0.01],
  [0.3, 0.1],
  [-4.35, 0.05],
  [1e21, 0.5],
  [3e-7, 1e-7],
  [0, 0.7],
])("%d is a multiple of %d", (value, multipleOf) => {
  expect(faults(value, { multipleOf })).toEqual([]);
});

test("a repeat is an item with the same JSON as an earlier one, in any key order", () => {
  const { item } = fc.letrec((tie) => ({
    item: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(0, -0, "0", null),
      fc.array(tie("item"), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom("0", "a", "__proto__"), tie("item"), { maxKeys: 2 }),
    ),
  }));
  const containers = fc.array(
    item.filter((value) => value !== null && typeof value === "object"),
    { maxLength: 12 },
  );
  const property = fc.property(fc.oneof(fc.array(item), containers), (items) => {
    const texts = items.map(canonicalText);
    expect(firstRepeat(items)).toBe(texts.findIndex((text, position) => texts.indexOf(text) < position));
  });
  fc.assert(property, { seed: 4, numRuns: 1000 });
});

describe("unions", () => {
  const action = union(
    closed({ kind: literal("close"), "reason?": string }),
    closed({ kind: literal("assign"), user: string }),
    closed({ kind: literal("comment"), body: string }),
  );
  const input = closed({ action, "priority?": integer });

  test("every fault is listed", () => {
    expect(faults({ action: { kind: "closed" }, priorty: 1 }, input)).toEqual([
      'action.kind: got "closed"; use "close", "assign" or "comment"',
      "priorty: unknown; did you mean priority?",
    ]);
  });

  test("only the branch that the discriminator names is reported", () => {
    expect(faults({ kind: "assign", usr: "ann" }, action)).toEqual([
      "usr: unknown; did you mean user?",
      "user: missing; use a string",
    ]);
    expect(faults({ body: "x" }, action)).toEqual(['kind: missing; use "close", "assign" or "comment"']);
  });

  test("without a discriminator, the keys show the branch", () => {
    const target = union(closed({ id: integer }), closed({ owner: string, repo: string }));
    expect(faults({ owner: "a", repo: 1 }, target)).toEqual(["repo: got 1; use a string"]);
    expect(faults({}, target)).toEqual(["got an object; use an object with id or an object with owner and repo"]);
  });

  test("a branch without the discriminator is still found", () => {
    const mixed = union(...action.anyOf, closed({ preset: string }));
    expect(faults({ preset: 1 }, mixed)).toEqual(["preset: got 1; use a string"]);
    expect(faults({ kind: "x" }, mixed)).toEqual(['kind: got "x"; use "close", "assign" or "comment"']);
  });

  test("the items show which array was meant", () => {
    expect(faults([1, 2, null], union(array(string), array(number)))).toEqual(["[2]: got null; use a number"]);
  });

  test("a union behind a reference is opened up", () => {
    const schema = { ...union(ref("Action"), nothing), $defs: { Action: action } };
    expect(faults({ kind: "comment" }, schema)).toEqual(["body: missing; use a string"]);
  });
});

test("a fault repeated down an array leaves room for the others", () => {
  const issues = faults({ ids: Array(10_000).fill("x"), name: 1 }, closed({ ids: array(number), name: string }));
  expect(issues.slice(4)).toEqual(['ids[4]: got "x"; use a number', "name: got 1; use a string", "and 9995 more"]);
});

describe("other people's schemas", () => {
  test.each([
    [{ type: ["string", "null"] }, null, 1],
    [{ type: "STRING", nullable: true }, null, 1],
    [{ minimum: 1, exclusiveMinimum: true }, 2, 1],
    [{ items: [string], additionalItems: false }, ["a"], ["a", "b"]],
    [{ oneOf: [integer, { minimum: 5 }] }, 1, 6],
    [{ allOf: [{ minimum: 1 }, { maximum: 2 }] }, 2, 3],
    [{ not: string }, 1, "a"],
    [JSON.parse('{ "if": { "minimum": 5 }, "then": { "multipleOf": 5 }, "else": false }'), 10, 6],
    [{ contains: string }, [1, "a"], [1]],
    [{ dependentRequired: { a: ["b"] } }, { a: 1, b: 1 }, { a: 1 }],
    [{ propertyNames: { maxLength: 1 } }, { a: 1 }, { ab: 1 }],
    [{ properties: { a: false } }, {}, { a: 1 }],
    [{ enum: [{ a: [1] }] }, { a: [1] }, { a: [2] }],
    [{ pattern: "^a\\-b$" }, "a-b", "ab"],
    [{ definitions: { A: string }, $ref: "#/definitions/A" }, "a", 1],
  ])("%j", (schema, good, bad) => {
    expect(faults(good, schema)).toEqual([]);
    expect(faults(bad, schema)).toHaveLength(1);
  });

  test.each([
    { $ref: "#" },
    { anyOf: [{ $ref: "#" }, { $ref: "#" }, {}] },
    { allOf: [{ $ref: "#" }] },
    { $ref: "https://example.com/schema" },
    { type: "dict", required: true, properties: [], items: 3, enum: "a", anyOf: {} },
    { pattern: "(", format: "constructor", minimum: "5", multipleOf: 0, patternProperties: { "(": null } },
    { anyOf: [null, 3], properties: { a: null } },
  ])("what makes no sense allows everything: %j", (schema) => {
    for (const value of [null, 1, "a", [1], { a: 1 }]) expect(faults(value, schema)).toEqual([]);
  });

  test("a value too deep for the stack is an issue", () => {
    const value = JSON.parse(`${"[".repeat(50_000)}${"]".repeat(50_000)}`);
    expect(faults(value, { items: { $ref: "#" } })).toEqual(["too long or too deeply nested to check"]);
  });
});

test("a pattern is not run on text that is over its length limit", () => {
  const schema = { type: "string", pattern: "^(a+)+$", maxLength: 10 };
  expect(findIssues(`${"a".repeat(100)}!`, schema, schema)).toEqual([
    { path: "", message: expect.stringContaining("(101 characters); use at most 10") },
  ]);
});

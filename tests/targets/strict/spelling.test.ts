import { describe, expect, it } from "vitest";
import {
  array,
  callStrictly,
  exportOne,
  nothing,
  number,
  object,
  record,
  ref,
  string,
  tuple,
  union,
} from "../../support/targets.js";

const spelled = (x, target = "openai-chat", key = "x") => exportOne(object({ [key]: x }), target).schema.properties.x;
const optional = (x, target = "openai-chat") => spelled(x, target, "x?");
const closed = (members) => ({ required: [], ...object(members) });
const receive = async (x, sent, target = "openai-chat") => {
  exportOne(object({ x }), target);
  const { received, error } = await callStrictly(object({ x }), { x: sent }, target);
  return error ?? received.x;
};

describe("optional properties", () => {
  it("are required and nullable for OpenAI and MCP, and null reaches the handler as omitted", async () => {
    const input = object({ "a?": { ...string, description: "The name" }, "b?": { ...number, default: 80 } });
    const expected = object({
      a: { ...union(string, nothing), description: "The name. Use null to omit." },
      b: { ...union(number, nothing), description: "Use null for the default, 80." },
    });
    for (const target of ["openai-chat", "openai-responses", "mcp"])
      expect(exportOne(input, target).schema).toEqual(expected);
    expect(await callStrictly(input, { a: null, b: null })).toStrictEqual({ received: { b: 80 } });
  });

  it.each(["anthropic", "bedrock"])("stay optional for %s", (target) => {
    const input = object({ a: string, "b?": union(string, nothing), "c?": { ...number, default: 1 } });
    expect(exportOne(input, target).schema).toEqual(input);
  });

  it("are wrapped where omitted and null differ", async () => {
    const due = union(string, nothing);
    expect(optional(due)).toEqual({
      ...union(object({ value: due }), nothing),
      description: 'Use null to omit, or {"value": ...} to set it, even to null.',
    });
    const input = object({ "due?": due });
    expect(await callStrictly(input, { due: null })).toStrictEqual({ received: {} });
    expect(await callStrictly(input, { due: { value: null } })).toStrictEqual({ received: { due: null } });
    expect(await callStrictly(input, { due: { value: "May" } })).toStrictEqual({ received: { due: "May" } });
    expect((await callStrictly(input, { due: { value: 3 } })).error).toContain("due.value: got 3");
  });

  it("are wrapped when the null is behind a reference", async () => {
    const input = object({ "x?": ref("Maybe") }, { $defs: { Maybe: union(array(ref("Maybe")), nothing) } });
    expect(exportOne(input).schema.properties.x.anyOf).toEqual([object({ value: ref("Maybe") }), nothing]);
    expect(await callStrictly(input, { x: { value: null } })).toStrictEqual({ received: { x: null } });
  });

  it("are not wrapped when the default is null", async () => {
    const x = { ...union(string, nothing), default: null };
    expect(optional(x)).toEqual({ ...union(string, nothing), description: "Default: null." });
    expect(await callStrictly(object({ "x?": x }), { x: null })).toStrictEqual({ received: { x: null } });
  });

  it("of unknown type tell omitted from null without a wrapper", async () => {
    const input = object({ "x?": {} });
    expect(optional({}).anyOf).toEqual([string, nothing]);
    expect(await callStrictly(input, { x: null })).toStrictEqual({ received: {} });
    expect(await callStrictly(input, { x: "null" })).toStrictEqual({ received: { x: null } });
  });
});

describe.each(["openai-chat", "anthropic"])("shapes for %s", (target) => {
  it("a record is a list of entries, each key once", async () => {
    expect(spelled(record(number), target)).toEqual({
      ...array(object({ key: string, value: number })),
      description: "A map, as a list of entries with distinct keys.",
    });
    const entries = [
      { key: "a", value: 1 },
      { key: "__proto__", value: 2 },
    ];
    const received = await receive(record(number), entries, target);
    expect(Object.entries(received)).toEqual([
      ["a", 1],
      ["__proto__", 2],
    ]);
    expect(await receive(record(number), [...entries, { key: "a", value: 3 }], target)).toContain(
      'x[2].key: "a" is repeated',
    );
    expect(await receive(record(number), [{ key: "a", value: "b" }], target)).toContain("x[0].value: got");
  });

  it("patterned keys keep their pattern", async () => {
    const byNumber = { ...record(false), patternProperties: { "^[0-9]+$": string } };
    expect(spelled(byNumber, target).items).toEqual(object({ key: { ...string, pattern: "^[0-9]+$" }, value: string }));
    expect(await receive(byNumber, [{ key: "7", value: "a" }], target)).toEqual({ 7: "a" });
    expect(await receive(byNumber, [{ key: "a", value: "a" }], target)).toContain("x[0].key");
  });

  it("the rules for a record's keys move to `key`", async () => {
    const byCode = { ...record(string), propertyNames: { ...string, pattern: "^[A-Z]+$", maxLength: 2 } };
    expect(spelled(byCode, target).items.properties.key).toEqual({
      ...string,
      pattern: "^[A-Z]+$",
      description: "At most 2 characters.",
    });
    expect(await receive(byCode, [{ key: "DE", value: "a" }], target)).toEqual({ DE: "a" });
    expect(await receive(byCode, [{ key: "DEU", value: "a" }], target)).toContain("x[0].key");
  });

  it("an index signature beside fixed properties gets a property of its own", async () => {
    const open = object({ id: string, other_properties: string }, { additionalProperties: string });
    expect(spelled(open, target).required).toEqual(["id", "other_properties", "other_properties_2"]);
    const sent = (key) => ({ id: "1", other_properties: "2", other_properties_2: [{ key, value: "3" }] });
    expect(await receive(open, sent("more"), target)).toEqual({ id: "1", other_properties: "2", more: "3" });
    expect(await receive(open, sent("id"), target)).toContain(
      'x.other_properties_2[0].key: "id" has a property of its own',
    );
  });

  it("a mixed tuple is an object", async () => {
    const row = tuple([string, number], { rest: { type: "boolean" } });
    expect(spelled(row, target)).toEqual({
      ...object({ 0: string, 1: number, rest: array({ type: "boolean" }) }),
      description: "A tuple, with its positions as keys. Further items go in rest.",
    });
    expect(await receive(row, { 0: "a", 1: 2, rest: [true] }, target)).toEqual(["a", 2, true]);
  });

  it("a tuple cannot have a hole", async () => {
    const pair = tuple([string, number], { optional: 2 });
    const omitted = (key) => (target === "anthropic" ? {} : { [key]: null });
    expect(await receive(pair, { 0: "a", ...omitted(1) }, target)).toEqual(["a"]);
    expect(await receive(pair, { ...omitted(0), 1: 2 }, target)).toContain(
      'x["0"]: left out, but a later position is set',
    );
  });

  it("an unknown value is JSON text", async () => {
    expect(spelled({}, target)).toEqual({
      ...string,
      description: "Any value, as JSON text: a string needs its quotes.",
    });
    expect(await receive({}, '{"a":[1,null]}', target)).toEqual({ a: [1, null] });
    expect(await receive({}, "hello", target)).toContain('x: got "hello", which is not JSON text');
    expect(await receive({}, "9007199254740993", target)).toContain("x: the integer 9007199254740993 is too large");
    expect(await receive({}, "[".repeat(500) + "]".repeat(500), target)).toContain("nested deeper than the limit");
  });

  it("native values arrive as the real thing", async () => {
    const date = { ...string, format: "date-time", "x-toolgen-native": "Date" };
    const map = { ...record(array(date, { uniqueItems: true, "x-toolgen-native": "Set" })), "x-toolgen-native": "Map" };
    const received = await receive(map, [{ key: "a", value: ["2020-01-01T00:00:00Z"] }], target);
    expect(received).toEqual(new Map([["a", new Set([new Date("2020-01-01T00:00:00Z")])]]));
  });
});

describe("unions", () => {
  it("label a record beside an array", async () => {
    const either = union(array(string), record(string));
    expect(Object.keys(spelled(either).anyOf[1].properties)).toEqual(["as_map"]);
    expect(await receive(either, [])).toEqual([]);
    expect(await receive(either, { as_map: [] })).toEqual({});
  });

  it("label an optional beside a nullable, for OpenAI only", async () => {
    const either = union(object({ "a?": string }), object({ a: union(string, nothing) }));
    expect(await receive(either, { a: null })).toStrictEqual({});
    expect(await receive(either, { as_object: { a: null } })).toStrictEqual({ a: null });
    expect(spelled(either, "anthropic")).toEqual(either);
  });

  it("label a tuple beside an object, with a key that no object has", async () => {
    const either = union(tuple([string, number]), object({ 0: string, 1: number }), object({ as_tuple: string }));
    expect(await receive(either, { as_tuple_2: { 0: "a", 1: 1 } })).toEqual(["a", 1]);
    expect(await receive(either, { 0: "a", 1: 1 })).toEqual({ 0: "a", 1: 1 });
  });

  it("label a wrapped value beside a real one", async () => {
    const either = union(object({ "a?": union(string, nothing) }), object({ a: object({ value: string }) }));
    expect(await receive(either, { a: { value: "v" } })).toEqual({ a: "v" });
    expect(await receive(either, { as_object: { a: { value: "v" } } })).toEqual({ a: { value: "v" } });
  });

  it("leave members alone that a discriminator tells apart", () => {
    const kind = (name) => ({ ...string, const: name });
    const either = union(
      object({ data: record(string), kind: kind("a") }),
      object({ data: array(string), kind: kind("b") }),
    );
    expect(spelled(either).anyOf.map(({ required }) => required)).toEqual([
      ["data", "kind"],
      ["data", "kind"],
    ]);
  });

  it("take the member in which the value has no fault", async () => {
    const either = union(tuple([string, string], { optional: 1, rest: string }), tuple([string], { rest: string }));
    expect(await receive(either, { 0: "a", rest: ["b"] }, "anthropic")).toEqual(["a", "b"]);
  });

  it("report a fault at the bottom of a deep recursive union without trying every path", async () => {
    const level = (limit) =>
      object({ next: union(ref("Chain"), nothing), data: {}, size: { ...number, maximum: limit } });
    const input = object({ x: ref("Chain") }, { $defs: { Chain: union(level(5), level(6)) } });
    let x = { next: null, data: "oops", size: 1 };
    for (let depth = 0; depth < 60; depth++) x = { next: x, data: "1", size: 1 };
    expect((await callStrictly(input, { x })).error).toContain("not JSON text");
  });
});

describe("refused constraints", () => {
  it.each([
    ["openai-chat", { ...string, minLength: 1, maxLength: 3 }, "At least 1 character. At most 3 characters.", "abcd"],
    ["openai-chat", { ...string, format: "uri" }, "Format: uri.", "no link"],
    ["openai-chat", { ...string, pattern: "^(?!x)" }, "Must match /^(?!x)/.", "x"],
    ["openai-chat", { ...string, pattern: "^\\p{L}+$" }, "Must match /^\\p{L}+$/.", "1"],
    ["openai-chat", array(string, { uniqueItems: true }), "No duplicates.", ["a", "a"]],
    ["anthropic", { ...number, exclusiveMinimum: 0, maximum: 9 }, "More than 0. At most 9.", 0],
    ["anthropic", { ...number, multipleOf: 5 }, "A multiple of 5.", 7],
    ["anthropic", array(string, { minItems: 2, maxItems: 3 }), "At least 2 items. At most 3 items.", ["a"]],
    ["anthropic", { ...string, pattern: "\\bcat\\b" }, "Must match /\\bcat\\b/.", "cats"],
    ["anthropic", { ...string, pattern: "^a{1,500}$" }, "Must match /^a{1,500}$/.", "b"],
  ])("for %s, %j moves into the description and is still enforced", async (target, x, description, bad) => {
    expect(spelled(x, target)).toEqual({ type: x.type, ...(x.items && { items: x.items }), description });
    expect(await receive(x, bad, target)).toMatch(/^Invalid arguments for t:\n- x/);
  });

  it.each([
    ["openai-chat", { ...number, minimum: 1, multipleOf: 2 }],
    ["openai-responses", { ...string, format: "uuid", pattern: "^(?:a|b)+\\b" }],
    ["anthropic", array({ ...string, format: "uri", pattern: "^[\\b]{2,9}$" }, { minItems: 1 })],
  ])("for %s, %j stays", (target, x) => {
    expect(spelled(x, target)).toEqual(x);
  });

  it.each([
    ["The label", "The label. No duplicates."],
    ["The label.\n", "The label. No duplicates."],
    ["Such as https://example.com/a", "Such as https://example.com/a\nNo duplicates."],
    ["Kinds:\n- a: first", "Kinds:\n- a: first\nNo duplicates."],
  ])("follow the description %j without changing it", (description, expected) => {
    expect(spelled(array(string, { uniqueItems: true, description })).description).toBe(expected);
  });

  it("beside a reference apply to the value, not to its spelling", async () => {
    const $defs = { Tree: union(array(ref("Tree")), record(ref("Tree"))) };
    const input = object({ x: ref("Tree", { description: "A tree.", maxItems: 1 }) }, { $defs });
    expect(exportOne(input).schema.properties.x).toEqual({
      anyOf: [ref("Tree")],
      description: "A tree. At most 1 item.",
    });
    expect((await callStrictly(input, { x: [[], []] })).error).toMatch(/\n- x: /);
    const entries = ["a", "b"].map((key) => ({ key, value: [] }));
    expect(await callStrictly(input, { x: { as_map: entries } })).toEqual({ received: { x: { a: [], b: [] } } });
  });
});

describe("defaults and examples", () => {
  const scores = { ...record(number), default: { a: 1 }, examples: [{ b: 2 }], deprecated: true };

  it("are respelled in the description for OpenAI", async () => {
    expect(optional(scores).description).toBe(
      'A map, as a list of entries with distinct keys. Deprecated. For example: [{"key":"b","value":2}]. Use null for the default, [{"key":"a","value":1}].',
    );
    expect(await callStrictly(object({ "x?": scores }), { x: null })).toEqual({ received: { x: { a: 1 } } });
  });

  it("keep `default` for Anthropic, respelled", () => {
    expect(optional(scores, "anthropic").default).toEqual([{ key: "a", value: 1 }]);
  });
});

it("a tool without arguments has an empty `required` for OpenAI", () => {
  expect(exportOne(object({})).schema).toEqual(closed({}));
});

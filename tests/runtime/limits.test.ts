import { describe, expect, test } from "vitest";
import {
  array,
  closed,
  integer,
  literal,
  number,
  oneOfValues,
  oneTool,
  open,
  ref,
  send,
  string,
  union,
} from "../support/toolset.js";

const anything = closed({ x: {} });
const nested = (levels) => `${"[".repeat(levels)}${"]".repeat(levels)}`;
const wrap = (levels, leaf, around) => Array(levels).fill().reduce(around, leaf);

describe("limits", () => {
  const tooDeep = ["nested deeper than the limit of 128 levels; send a flatter value"];

  test("128 levels pass and 129 do not, as text or as an object", async () => {
    for (const form of [String, JSON.parse]) {
      expect((await send(anything, form(`{"x":${nested(127)}}`))).repairs).toEqual([]);
      expect((await send(anything, form(`{"x":${nested(128)}}`))).issues).toEqual(tooDeep);
      expect((await send(anything, form(`{"x":${nested(200_000)}}`))).issues).toEqual(tooDeep);
    }
  });

  test("JSON text inside the arguments counts towards the depth", async () => {
    expect((await send(closed({ x: array({}) }), { x: nested(128) })).issues).toEqual(tooDeep);
  });

  test("size is counted in bytes, and both limits can be set", async () => {
    const tooLarge = (limit) => [`larger than the limit of ${limit} bytes; send less at once`];
    expect((await send(anything, { x: "a".repeat(4 * 1024 * 1024) })).issues).toEqual(tooLarge(4194304));
    for (const args of [{ x: ["é", 10] }, '{"x":["é",10]}']) {
      expect((await send(anything, args, { maxBytes: 15 })).repairs).toEqual([]);
      expect((await send(anything, args, { maxBytes: 14 })).issues).toEqual(tooLarge(14));
      expect((await send(anything, args, { maxDepth: 1 })).issues[0]).toContain("limit of 1 levels");
    }
  });

  test("an object that shares its parts is measured as its JSON would be", async () => {
    const x = wrap(100, "a".repeat(1000), (inner) => [inner, inner]);
    expect((await send(anything, { x })).issues[0]).toContain("larger than");
  });

  test("what JSON cannot carry is refused with its path", async () => {
    const x = { list: [] };
    x.list.push(x);
    expect((await send(anything, { x })).issues).toEqual(["x.list[0]: contains itself, which JSON cannot carry"]);
    expect((await send(closed({}), Promise.resolve({}))).issues).toEqual([
      "got a value of type Promise, which JSON cannot carry",
    ]);
    expect((await send(anything, { x: () => {} })).issues).toEqual(["x: got a function, which JSON cannot carry"]);
  });

  test("a limit that makes no sense fails at start-up", () => {
    expect(() => oneTool({}, () => {}, { maxBytes: Number.NaN })).toThrow("maxBytes must be a number above 0");
  });

  test("an error stays short however large the input and the schema", async () => {
    const long = "k".repeat(10_000);
    const choice = oneOfValues(...Array.from({ length: 2000 }, (_, index) => `choice_${index}`));
    const keys = Array.from({ length: 100 }, (_, index) => `key${index}`);
    const tools = oneTool({ input: closed(Object.fromEntries(keys.map((key) => [key, choice]))) }, () => {});
    const args = Object.fromEntries(
      keys.flatMap((key) => [
        [key, long],
        [long + key, 1],
      ]),
    );
    const { error } = await tools.call("run", args);
    expect(error.message.length).toBeLessThan(5000);
    expect(JSON.stringify(error.issues).length).toBeLessThan(35_000);
    expect((await tools.call(long, {})).error.message.length).toBeLessThan(200);
  });
});

// With any doubling per level, none of these would ever end.
describe("recursive unions, 60 levels deep", () => {
  const filters = array(ref("Filter"));
  const shapes = {
    "a discriminator that comes last": [
      (object) => [object({ filters, op: literal("and") }), object({ filters, op: literal("or") })],
      (inner) => ({ filters: [inner], op: "or" }),
    ],
    "a required key": [
      (object) => [object({ filters, all: string }), object({ filters, any: string })],
      (inner) => ({ filters: [inner], any: "a" }),
    ],
    "nothing to tell the branches apart": [
      (object) => [object({ filters, mark: array(number) }), object({ filters, mark: array(string) })],
      (inner) => ({ filters: [inner], mark: ["a"] }),
    ],
  };

  test.each(Object.keys(shapes))("with %s", async (name) => {
    const [branches, around] = shapes[name];
    const schema = (object) => ({
      ...object({ filter: ref("Filter") }),
      $defs: { Filter: union(...branches(object), object({ id: integer })) },
    });
    const args = (id) => ({ filter: wrap(60, { id }, around) });
    expect(await send(schema(closed), args(1))).toEqual({ received: args(1), repairs: [] });
    expect((await send(schema(closed), args("1"))).received).toEqual(args(1));
    expect((await send(schema(closed), args("x"))).issues).toEqual([
      expect.stringMatching(/\.id: got "x"; use an integer$/),
    ]);
    expect((await oneTool({ output: schema(open) }, () => args(1)).call("run", {})).value).toEqual(args(1));
    expect(await oneTool({ output: schema(open) }, () => args("x")).call("run", {})).toMatchObject({
      value: args("x"),
      warnings: [{ message: 'got "x"; use an integer' }],
    });
  });
});

test("branches that cannot be told apart have a work limit", async () => {
  const branches = Array.from({ length: 100 }, (_, index) => ({ ...array({}), minItems: 99 - index }));
  const input = closed({ x: array(union(...branches)) });
  const args = (length) => ({ x: Array.from({ length }, () => []) });
  expect((await send(input, args(100))).repairs).toEqual([]);
  expect((await send(input, args(6000))).issues).toEqual([expect.stringContaining("too costly to check")]);
});

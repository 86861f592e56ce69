import { describe, expect, test } from "vitest";
import {
  array,
  bigint,
  boolean,
  bytes,
  closed,
  date,
  integer,
  literal,
  map,
  nothing,
  number,
  oneOfValues,
  oneTool,
  record,
  ref,
  send,
  set,
  string,
  union,
  url,
} from "../support/toolset.js";

const sendOne = (schema, x, options) => send(closed({ "x?": schema }), { x }, options);

function deepFreeze(value) {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

describe("native values", () => {
  test.each([
    [date, "2025-01-31T09:30:00.5+01", new Date("2025-01-31T08:30:00.500Z")],
    [date, "0001-01-01 00:00:00z", new Date("0001-01-01T00:00:00Z")],
    [url, "https://example.com/a?b=1", new URL("https://example.com/a?b=1")],
    [bigint, "-9007199254740993", -9007199254740993n],
    [bytes, "AP8=", new Uint8Array([0, 255])],
    [{ ...bytes, "x-toolgen-native": "Buffer" }, "aGk", Buffer.from("hi")],
    [map(set(bigint)), { a: ["1", "2"] }, new Map([["a", new Set([1n, 2n])]])],
    [union(date, string), "tomorrow", "tomorrow"],
    [union(number, date), "2025-01-31T09:30:00Z", new Date("2025-01-31T09:30:00Z")],
    [union(array(bigint), array(url)), ["a:b"], [new URL("a:b")]],
    [{ ...array(union(string, bigint)), prefixItems: [string, bigint] }, ["1", "2"], ["1", 2n]],
  ])("%j from %j", async (schema, sent, expected) => {
    expect(await sendOne(schema, sent)).toStrictEqual({ received: { x: expected }, repairs: [] });
  });

  test("a caller may pass the real thing", async () => {
    const x = new Map([["a", new Set([new Date(0)])]]);
    expect((await sendOne(map(set(date)), x)).received).toStrictEqual({ x });
  });

  test("a Set never loses a member in silence", async () => {
    expect((await sendOne(set(bigint), ["1", "01"])).issues).toEqual([
      "x: got one value written in two ways; use each item once",
    ]);
    expect((await sendOne(set(string), ["__proto__", "__proto__"])).issues).toHaveLength(1);
  });

  test("megabytes of base64 and of a data address pass", async () => {
    const text = "QUJD".repeat(900_000);
    expect((await sendOne(bytes, text)).received.x).toHaveLength(2_700_000);
    expect((await sendOne(url, `data:text/plain;base64,${text}`)).received.x.protocol).toBe("data:");
  });
});

describe("defaults", () => {
  test("are revived, in unions and recursive types too, and the caller's object stays as it was", async () => {
    const Node = union(
      closed({ kind: literal("leaf"), "at?": { ...date, default: "2025-01-01T00:00:00Z" } }),
      closed({ kind: literal("list"), items: array(ref("Node")), "limit?": { ...integer, default: 3 } }),
    );
    const args = deepFreeze({ tree: { kind: "list", items: [{ kind: "leaf" }], limit: "2" } });
    expect((await send({ ...closed({ tree: ref("Node") }), $defs: { Node } }, args)).received).toStrictEqual({
      tree: { kind: "list", items: [{ kind: "leaf", at: new Date("2025-01-01T00:00:00Z") }], limit: 2 },
    });
  });

  test("are not shared between calls", async () => {
    const input = closed({ "tags?": { ...array({}), default: [[]] } });
    const tools = oneTool({ input }, ({ tags }) => tags[0].push("x"));
    expect([(await tools.call("run", {})).value, (await tools.call("run", {})).value]).toEqual([1, 1]);
  });

  test("one that would contain itself is applied once", async () => {
    const Node = closed({ "size?": { ...integer, default: 1 }, "next?": { ...ref("Node"), default: {} } });
    expect((await send({ ...Node, $defs: { Node } }, {})).received).toEqual({ size: 1, next: { size: 1 } });
  });

  test("do not replace a null that is allowed, and may be null or false", async () => {
    const input = closed({
      "a?": { ...union(string, nothing), default: "x" },
      "b?": { ...union(string, nothing), default: null },
      "c?": { ...boolean, default: false },
    });
    expect((await send(input, { a: null })).received).toStrictEqual({ a: null, b: null, c: false });
  });
});

describe("repairs", () => {
  test.each([
    [integer, "2", 2, ['x: read "2" as 2']],
    [number, "-1.50", -1.5, ['x: read "-1.50" as -1.5']],
    [boolean, "true", true, ['x: read "true" as true']],
    [oneOfValues(1, 2), "2", 2, ['x: read "2" as 2']],
    [union(literal("auto"), number), "2", 2, ['x: read "2" as 2']],
    [union(number, nothing), "null", null, ['x: read "null" as null']],
    [bigint, 12, 12n, ['x: read 12 as "12"']],
    [array(number), '[1, "2"]', [1, 2], ["x: read JSON text as an array", 'x[1]: read "2" as 2']],
    [closed({ "a?": string }), '{"a":null}', {}, ["x: read JSON text as an object", "x.a: read null as left out"]],
    [union(closed({ v: literal(1) }), closed({ v: literal(2) })), { v: "2" }, { v: 2 }, ['x.v: read "2" as 2']],
    [
      union(closed({ a: number, b: number }), closed({ a: string, b: number })),
      { a: "1", b: "2" },
      { a: "1", b: 2 },
      ['x.b: read "2" as 2'],
    ],
  ])("%j from %j", async (schema, sent, x, repairs) => {
    expect(await sendOne(schema, sent)).toEqual({ received: { x }, repairs });
    expect((await sendOne(schema, sent, { repair: false })).issues).not.toHaveLength(0);
  });

  test("null for an optional gives the default", async () => {
    expect(await sendOne({ ...integer, default: 80 }, null)).toEqual({
      received: { x: 80 },
      repairs: ["x: read null as left out"],
    });
    expect((await send(closed({ x: integer }), { x: null })).issues).toEqual(["x: got null; use an integer"]);
    expect((await sendOne(record(integer), { a: null })).issues).toEqual(["x.a: got null; use an integer"]);
  });

  test.each([undefined, null, "", " ", "null"])("arguments of %j are none", async (args) => {
    expect(await send(closed({}), args)).toEqual({ received: {}, repairs: ["read missing arguments as {}"] });
    expect((await send(closed({}), args, { call: { repair: false } })).issues).toHaveLength(1);
  });

  test("arguments that were encoded twice are read", async () => {
    expect((await send(closed({ a: number }), JSON.stringify('{"a":1}'))).received).toEqual({ a: 1 });
  });

  test.each([
    "1,000",
    "12abc",
    " ",
    "0x10",
    "007",
    "1e400",
    "1e-400",
    "9007199254740993",
    "0.12345678901234567891",
    "NaN",
  ])("%j is not a number", async (text) => {
    expect((await sendOne(number, text)).issues).toEqual([`x: got ${JSON.stringify(text)}; use a number`]);
  });

  test.each([
    [array(number), "[1, 2"],
    [array(number), "[9007199254740993]"],
    [boolean, "True"],
    [boolean, 1],
    [string, 12],
    [bigint, 2 ** 53],
    [integer, 2 ** 53],
    [number, Number.NaN],
  ])("%j refuses %j", async (schema, sent) => {
    expect((await sendOne(schema, sent)).issues).toHaveLength(1);
  });

  test.each(["2", "true", "null", "[1]"])(
    "a valid string stays a string, though another key needs repair: %s",
    async (x) => {
      const input = closed({ "x?": union(number, boolean, array(number), string, nothing), "y?": {}, n: number });
      expect((await send(input, { x, y: x, n: "1" })).received).toEqual({ x, y: x, n: 1 });
    },
  );

  test("only what cannot be repaired is a fault", async () => {
    const input = closed({ a: number, b: { ...integer, maximum: 80 } });
    expect((await send(input, { a: "1", b: "200" })).issues).toEqual(["b: got 200; use at most 80"]);
  });
});

describe("JSON text", () => {
  test("that is cut off is never completed", async () => {
    expect((await send(closed({ a: string }), '{"a": "hel')).issues).toEqual([
      "not valid JSON (it is cut off); send one complete JSON object",
    ]);
  });

  test("is refused where reading would round a whole number", async () => {
    const input = closed({ "a?": number, "b?": string });
    expect((await send(input, '{"a": 9007199254740993}')).issues[0]).toContain("9007199254740993 is too large");
    expect((await send(input, '{"a": 1e999}')).issues).toEqual(["a: got Infinity; use a finite number"]);
    expect((await send(input, '{"b": "\\"9007199254740993", "a": 0.333333333333333333333}')).received).toEqual({
      a: 1 / 3,
      b: '"9007199254740993',
    });
  });
});

describe("keys that objects inherit are plain data", () => {
  test("in a record and a Map", async () => {
    const text = '{"__proto__": {"admin": "true"}, "constructor": {"admin": false}, "toJSON": {"admin": false}}';
    const value = closed({ admin: boolean });
    const { received } = await send(closed({ r: record(value), m: map(value) }), `{"r": ${text}, "m": ${text}}`);
    expect(Object.getPrototypeOf(received.r)).toBe(Object.prototype);
    expect(Object.keys(received.r)).toEqual(["__proto__", "constructor", "toJSON"]);
    expect(received.m.get("__proto__")).toEqual({ admin: true });
    expect({}.admin).toBeUndefined();
  });

  test("as declared and as unknown keys", async () => {
    const input = closed({ ["__proto__"]: number, "toString?": string });
    expect((await send(input, '{"__proto__": 1}')).repairs).toEqual([]);
    expect((await send(input, '{"__proto__": true}')).issues).toEqual(["__proto__: got true; use a number"]);
    expect((await send(input, {})).issues).toEqual(["__proto__: missing; use a number"]);
    expect((await send(closed({}), '{"__proto__": {}, "constructor": 1}')).issues).toHaveLength(2);
  });
});

describe("strict spelling", () => {
  const input = closed({ "limit?": { ...integer, minimum: 1, default: 5 }, owner: union(string, nothing) });
  const call = { target: "openai-chat", strict: true };

  test("null means left out, and is no repair", async () => {
    expect(await send(input, { limit: null, owner: null }, { call })).toEqual({
      received: { limit: 5, owner: null },
      repairs: [],
    });
  });

  test("a missing key is repaired only where null means left out", async () => {
    expect((await send(input, { owner: "a" }, { call })).repairs).toEqual([
      "limit: read a missing key as null, which means left out",
    ]);
    expect((await send(input, { limit: 1 }, { call })).issues).toEqual(["owner: missing; use a string or null"]);
  });

  test("errors use the spelling that was shown, and constraints still hold", async () => {
    const args = {
      scores: [
        { key: "a", value: "2" },
        { key: "b", value: 0 },
      ],
    };
    expect((await send(closed({ scores: map({ ...integer, minimum: 1 }) }), args, { call })).issues).toEqual([
      "scores[1].value: got 0; use at least 1",
    ]);
  });
});

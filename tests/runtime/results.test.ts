import { describe, expect, test } from "vitest";
import {
  audioContent,
  imageContent,
  mixedContent,
  resourceContent,
  resourceLink,
  textContent,
} from "../../src/index.js";
import {
  array,
  asLine,
  bigint,
  bytes,
  date,
  literal,
  map,
  nothing,
  number,
  oneTool,
  open,
  record,
  set,
  string,
  union,
  url,
} from "../support/toolset.js";

async function encoded(schema, value) {
  const result = await oneTool({ output: open({ result: schema }), result: "wrapped" }, () => value).call("run", {});
  return result.ok ? result.value : result.error.issues.map(asLine).join("\n");
}

async function presented(definition, value) {
  const tools = oneTool(definition, async () => value);
  return tools.present("run", await tools.call("run", {}));
}

describe("encoding", () => {
  test.each([
    [date, new Date(0), "1970-01-01T00:00:00.000Z"],
    [url, new URL("https://[::1]/a|b?ids[]=5%#x#y"), "https://[::1]/a%7Cb?ids%5B%5D=5%25#x%23y"],
    [bytes, Buffer.from("hi"), "aGk="],
    [map(set(bigint)), new Map([["a", new Set([1n])]]), { a: ["1"] }],
    [union(date, nothing), null, null],
    [{}, undefined, null],
    [{}, { at: new Date(0), big: 1n, gone: undefined }, { at: "1970-01-01T00:00:00.000Z", big: "1" }],
    [{ ...array(number), minItems: 1, maxItems: 2 }, [1, undefined], [1]],
  ])("%j", async (schema, value, expected) => {
    expect(await encoded(schema, value)).toStrictEqual(expected);
  });

  test("undeclared fields are left out at any depth, and never read", async () => {
    const user = {
      name: "Ann",
      hash: "secret",
      get costly() {
        throw new Error("read");
      },
    };
    user.self = user;
    const schema = record(array(union(open({ name: string, "constructor?": string }), nothing)));
    expect(await encoded(schema, { a: [user, user] })).toEqual({ a: [{ name: "Ann" }, { name: "Ann" }] });
    expect(await encoded(open({}), user)).toEqual({});
  });

  test("a union keeps the fields of the branch that was returned", async () => {
    const tagged = union(open({ kind: literal("guest") }), open({ kind: literal("admin"), key: string }));
    expect(await encoded(tagged, { kind: "guest", key: "secret" })).toEqual({ kind: "guest" });
    const widening = union(open({ id: number }), open({ id: number, name: string }));
    expect(await encoded(widening, { id: 1, name: "a", extra: 1 })).toEqual({ id: 1, name: "a" });
  });

  test("getters and toJSON count", async () => {
    class Money {
      #cents = 150;
      get amount() {
        return this.#cents / 100;
      }
      toJSON() {
        return { text: "1.50", extra: 1 };
      }
    }
    expect(await encoded(open({ amount: number }), new Money())).toEqual({ amount: 1.5 });
    expect(await encoded(open({ text: string }), new Money())).toEqual({ text: "1.50" });
  });

  test("a key named __proto__ stays a key", async () => {
    const value = await encoded(map(number), new Map([["__proto__", 1]]));
    expect(JSON.stringify(value)).toBe('{"__proto__":1}');
  });
});

describe("a result that breaks its type", () => {
  const cyclic = {};
  cyclic.again = cyclic;

  test.each([
    [open({ a: string }), {}, "result.a: missing; use a string"],
    [{ ...number, maximum: 1 }, 2, "result: got 2; use at most 1"],
    [number, Number.NaN, "result: got NaN, which JSON cannot carry"],
    [{}, [Number.POSITIVE_INFINITY], "result[0]: got Infinity, which JSON cannot carry"],
    [{}, new Date(Number.NaN), "result: got an invalid Date, which JSON cannot carry"],
    [{}, new Map([[{}, 1]]), "result: got a Map whose keys are not all strings or numbers, which JSON cannot carry"],
    [{}, { rows: Promise.resolve([]) }, "result.rows: got a value of type Promise, which JSON cannot carry"],
    [{}, cyclic, "result.again: contains itself, which JSON cannot carry"],
  ])("%j", async (schema, value, expected) => {
    expect(await encoded(schema, value)).toBe(expected);
  });

  test("text must be a string", async () => {
    expect((await oneTool({ result: "text" }, () => undefined).call("run", {})).error).toMatchObject({
      kind: "invalid-result",
      message: "The tool run ran, but its result does not fit its return type:\n- missing; use a string",
    });
  });

  test("masking hides what the result held", async () => {
    const output = open({ id: number });
    const broken = {
      get id() {
        throw new Error("secret");
      },
    };
    for (const value of [{ id: "secret" }, broken]) {
      const { error } = await oneTool({ output }, () => value, { maskErrors: true }).call("run", {});
      expect(JSON.stringify(error)).not.toContain("secret");
      expect(error.cause.message).toContain("secret");
    }
  });
});

describe("presenting", () => {
  const text = (value) => [{ type: "text", text: value }];

  test.each([
    [{ result: "text" }, "hi", { content: text("hi") }],
    [{ result: "none" }, "ignored", { content: [] }],
    [{ output: open({ a: number }) }, { a: 1 }, { content: text('{"a":1}'), structuredContent: { a: 1 } }],
    [
      { output: open({ result: array(number) }), result: "wrapped" },
      [1],
      { content: text('{"result":[1]}'), structuredContent: { result: [1] } },
    ],
    [
      { output: open({ "result?": number }), result: "wrapped" },
      undefined,
      { content: text("{}"), structuredContent: {} },
    ],
    [{}, ["a", textContent("b")], { content: [...text("a"), ...text("b")] }],
    [{}, { kind: "toolgen/content", blocks: [] }, { content: text('{"kind":"toolgen/content","blocks":[]}') }],
  ])("%j", async (definition, value, expected) => {
    expect(await presented(definition, value)).toStrictEqual(expected);
  });

  test("content helpers give MCP's blocks", async () => {
    const data = new Uint8Array([0, 1, 2, 3]);
    const content = mixedContent(
      "Here:",
      imageContent(data.subarray(1), "image/png"),
      audioContent("AQID\n", "audio/wav"),
      resourceContent("note://1", "text", "text/plain"),
      resourceContent(new URL("note://2"), data.buffer),
      resourceLink("note://3", { title: "Three" }),
    );
    expect((await presented({}, content)).content).toStrictEqual([
      { type: "text", text: "Here:" },
      { type: "image", data: "AQID", mimeType: "image/png" },
      { type: "audio", data: "AQID", mimeType: "audio/wav" },
      { type: "resource", resource: { uri: "note://1", mimeType: "text/plain", text: "text" } },
      { type: "resource", resource: { uri: "note://2", blob: "AAECAw==" } },
      { type: "resource_link", uri: "note://3", name: "note://3", title: "Three" },
    ]);
    expect(() => imageContent("data:image/png;base64,AQID", "image/png")).toThrow("without a data: prefix");
  });
});

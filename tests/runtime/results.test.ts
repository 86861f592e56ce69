import vm from "node:vm";
import { describe, expect, test } from "vitest";
import {
  audioContent,
  imageContent,
  mixedContent,
  resourceContent,
  resourceLink,
  textContent,
  toolResult,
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
  expect(result.warnings).toBeUndefined();
  return result.value;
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
  const call = (schema, value, options) =>
    oneTool({ output: open({ result: schema }), result: "wrapped" }, () => value, options).call("run", {});

  test.each([
    [open({ a: string }), { secret: 1 }, {}, "result.a: missing; use a string"],
    [{ ...number, maximum: 1 }, 2, 2, "result: got 2; use at most 1"],
    [string, { secret: 1 }, {}, "result: got an object where the type has none, so its fields were left out"],
    [number, Number.NaN, null, "result: got NaN, which JSON cannot carry"],
    [{}, [1, Number.POSITIVE_INFINITY], [1, null], "result[1]: got Infinity, which JSON cannot carry"],
    [{}, new Date(Number.NaN), null, "result: got an invalid Date, which JSON cannot carry"],
    [
      {},
      new Map([[{}, 1]]),
      null,
      "result: got a Map whose keys are not all strings or numbers, which JSON cannot carry",
    ],
    [{}, cyclic, { again: null }, "result.again: contains itself, which JSON cannot carry"],
  ])("is cut down and delivered, with a warning: %j", async (schema, returned, value, warning) => {
    const result = await call(schema, returned);
    expect([result.ok, result.value, result.warnings.map(asLine)]).toEqual([true, value, [warning]]);
  });

  test("objects that all refer to each other are not written once for each path", async () => {
    const people = Array.from({ length: 30 }, (_, id) => ({ id, knows: [] }));
    for (const person of people) person.knows.push(...people);
    const { value, warnings } = await call({}, people[0]);
    expect([value.knows[1].id, warnings.length, JSON.stringify(value).length < 100_000]).toEqual([1, 50, true]);
  });

  test("what toJSON hides stays hidden", async () => {
    const user = { secret: "s", toJSON: () => ({ age: 3 }) };
    expect((await call(record(number), { ...user, toJSON: () => ({ age: "3" }) })).value).toEqual({ age: "3" });
  });

  test("text that is missing is said to be", async () => {
    const tools = oneTool({ result: "text" }, () => undefined);
    const result = await tools.call("run", {});
    expect(result.warnings).toEqual([{ path: "", message: "missing; use a string" }]);
    expect(tools.present("run", result).content[0].text).toMatch(/^No result/);
  });

  test("a getter's error goes to the developer, and never to the model", async () => {
    const broken = {
      get id() {
        throw new Error("secret");
      },
    };
    const tools = oneTool({ output: open({ id: number }) }, () => broken);
    const result = await tools.call("run", {});
    expect(result.warnings).toEqual([{ path: "id", message: "could not be read: secret" }]);
    expect(JSON.stringify(tools.present("run", result))).not.toContain("secret");
  });

  test("fails only where a client holds it to a schema, and then says that the tool ran", async () => {
    const tools = oneTool({ output: open({ id: number, name: string }) }, () => ({ id: 7, secret: 1 }));
    expect(tools.present("run", await tools.call("run", {}))).toEqual({
      isError: true,
      content: [
        { type: "text", text: expect.stringMatching(/^The tool run ran and its work is done.*name: missing/s) },
        { type: "text", text: '{"id":7}' },
      ],
    });
    const reply = { content: [{ type: "tool_use", id: "1", name: "run", input: {} }], stop_reason: "tool_use" };
    const [{ content }] = await tools.respond("anthropic", reply);
    expect(JSON.stringify(content)).toMatch(/id\\":7/);
    expect(content[0].is_error).toBeFalsy();
  });
});

describe("an Error", () => {
  class HttpError extends Error {
    name = "HttpError";
    config = { headers: { authorization: "secret" } };
    toJSON() {
      return { config: this.config };
    }
  }
  const sent = { name: "HttpError", message: "503" };

  test.each([
    [{}, new HttpError("503"), sent],
    [{}, { all: new Map([["a", [new HttpError("503")]]]) }, { all: { a: [sent] } }],
    [open({ name: string, message: string, "config?": {} }), new HttpError("503"), sent],
    [{}, new DOMException("Late.", "TimeoutError"), { name: "TimeoutError", message: "Late." }],
    [{}, vm.runInNewContext('Object.assign(new Error("Far."), { secret: 1 })'), { name: "Error", message: "Far." }],
  ])("is its name and message alone, as %j", async (schema, value, expected) => {
    expect(await encoded(schema, value)).toEqual(expected);
  });
});

test("no text holds half a surrogate pair", async () => {
  const half = "a🎉".slice(0, 2);
  const results = [
    oneTool({ result: "text" }, () => half),
    oneTool({}, () => ({ [half]: [half] })),
    oneTool({}, () => textContent(half)),
    oneTool({}, () => toolResult(half, { content: half, meta: { half } })),
    oneTool({}, () => Promise.reject(new Error(half))),
    oneTool({}, (_, { progress }) => progress(1, 2, half)),
  ].map(async (tools) => {
    const steps = [];
    const result = await tools.call("run", {}, { onProgress: (step) => steps.push(step) });
    return JSON.stringify([result, tools.present("run", result), steps]);
  });
  for (const text of await Promise.all(results))
    expect([text.includes("a\ufffd"), text.includes("\\ud83c")]).toEqual([true, false]);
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

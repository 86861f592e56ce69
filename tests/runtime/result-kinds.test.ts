import { describe, expect, test, vi } from "vitest";
import { toolsFrom } from "../support/from-source.js";
import { read, TSCONFIG } from "../support/read.js";

describe("generators and Observables", async () => {
  const { tools, tool, exports, reports } = await toolsFrom(
    `import { concat, defer, EMPTY, finalize, NEVER, type Observable, of, throwError } from "rxjs";
    import { textContent } from "toolgen";
    interface Row { /** The row's key. */ id: number }
    const rows = [{ id: 1, secret: 1 }, { id: 2, secret: 2 }];
    export const events: string[] = [];
    /** @tool */ export async function* all(): AsyncGenerator<Row> { yield* rows; }
    /** @tool */ export function* sync(): Generator<Row> { yield* rows; }
    /** @tool */ export async function promised() { return all(); }
    /** @tool */ export async function* none(): AsyncGenerator<Row> {}
    /** @tool @lastYield */ export async function* last(): AsyncGenerator<Row> { yield* rows; }
    /** @tool */ export async function* returns() { yield "Working."; return { count: 2 }; }
    /** @tool */ export async function* parts() { yield textContent("a"); yield textContent("b"); }
    /** @tool */ export function* reused() { const row = { id: 0 }; for (row.id of [1, 2]) yield row; row.id = 9; }
    /** @tool */ export function observed(): Observable<Row> { return defer(() => of(...rows)); }
    /** @tool */ export async function awaited() { return of(1, 2); }
    /** @tool */ export function empty(): Observable<void> { return EMPTY; }
    /** @tool @toolgen-ignore untyped-value */ export function hidden(): unknown { return of("ran"); }
    /** @tool */ export function failing() { return concat(of(1), throwError(() => new Error("Down."))); }
    /** @tool */ export function endless(): Observable<Row> { return NEVER.pipe(finalize(() => events.push("unsubscribed"))); }`,
    { packages: ["rxjs"] },
  );
  const rows = [{ id: 1 }, { id: 2 }];

  test.each([
    ["all", rows],
    ["sync", rows],
    ["reused", rows],
    ["promised", rows],
    ["none", []],
    ["last", { id: 2 }],
    ["returns", { count: 2 }],
    ["parts", expect.objectContaining({ blocks: ["a", "b"].map((text) => ({ type: "text", text })) })],
    ["observed", { id: 2 }],
    ["awaited", 2],
    ["empty", undefined],
    ["hidden", "ran"],
  ])("%s gives %j", async (name, value) => {
    expect(await tools.call(name, {})).toEqual({ ok: true, value, repairs: [] });
  });

  test("their values are published with their comments", () => {
    expect([tool.all.output.properties.result.items, reports]).toEqual([tool.observed.output, []]);
    expect(tool.observed.output.properties.id.description).toBe("The row's key.");
  });

  test("onYield gets each value, cut down to its type", async () => {
    const onYield = vi.fn();
    await tools.call("all", {}, { onYield });
    expect(onYield.mock.calls).toEqual(rows.map((value) => [{ value }]));
  });

  test("an Observable's error fails the call, and a stopped call unsubscribes", async () => {
    expect((await tools.call("failing", {})).error).toMatchObject({ kind: "handler-error", message: "Down." });
    expect([(await tools.call("endless", {}, { timeout: 5 })).error.kind, exports.events]).toEqual([
      "timeout",
      ["unsubscribed"],
    ]);
  });

  test("@lastYield is only for a generator", () => {
    expect(read("/** @tool @lastYield */ export function f() {}").rules).toEqual(["invalid-tag"]);
  });
});

describe("other work that is still to be done", async () => {
  const work = [
    "() => 1",
    "new Query()",
    "new Opaque()",
    "new ReadableStream<string>()",
    "[Promise.resolve(1)]",
    "effect",
    "[() => 1]",
    'new Response("Down.", { status: 500 })',
  ];
  const { tools, reports } = await toolsFrom(
    `class Query { table = "users"; async execute() {} }
    class Opaque { #sql = ""; all() { return this.#sql; } }
    const EffectTypeId: unique symbol = Symbol.for("effect/Effect");
    const effect = { [EffectTypeId]: {}, toJSON: () => ({ _id: "Effect" }) };
    class Job { id = 1; execute() {} subscribe() { throw new Error("subscribed"); } }
    /** @tool */ export function job(): Pick<Job, "id"> { return new Job(); }
    /** @tool */ export function cast(): { id: number } { return new Query() as any; }
    /** @tool */ export function nothing(): void { return new Query() as any; }
    ${work.map((code, at) => `/** @tool */ export function shown${at}() { return ${code}; }`).join("\n")}
    ${work.map((code, at) => `/** @tool @toolgen-ignore untyped-value */ export function hidden${at}(): unknown { return ${code}; }`).join("\n")}`,
  );

  test.each(work.map((code, at) => [code, at]))(
    "%s is an error, or fails the call where the type hides it",
    async (_, at) => {
      expect(reports.filter(({ tool }) => tool === `shown${at}`)).toMatchObject([
        { rule: "unsupported-signature", line: 9 + at },
      ]);
      expect((await tools.call(`hidden${at}`, {})).error).toMatchObject({
        kind: "invalid-result",
        message: expect.stringContaining("work was not done"),
      });
    },
  );

  test("a cast does not hide it, and an entity with such a method is still data", async () => {
    for (const name of ["cast", "nothing"]) expect((await tools.call(name, {})).error.kind).toBe("invalid-result");
    expect((await tools.call("job", {})).value).toEqual({ id: 1 });
  });
});

describe("MCP's shape beside other types", async () => {
  const failed = 'if (fails) return { isError: true, content: [{ type: "text", text: "Down." }] };';
  const { tools } = await toolsFrom(`
    interface Doc { id: number; content: string; title: string }
    /** @tool */ export function any(fails: boolean) { ${failed} return JSON.parse('{ "id": 1, "content": [2] }'); }
    /** @tool */ export function loose(fails: boolean) { ${failed} return { id: 1 } as { id?: number; content?: unknown }; }
    /** @tool */ export function doc(fails: boolean) { ${failed} return { id: 1, content: "a", title: null } as unknown as Doc; }
    /** @tool */ export const cited = (fails: boolean) => ({ content: [{ type: "text", text: "a", citations: ["b"] }] });
    /** @tool */ export const rich = (fails: boolean) => ({ content: [{ type: "heading", text: "a" }] });`);

  test.each(["any", "loose", "doc"])("a failure of %s is one", async (name) => {
    expect((await tools.call(name, { fails: true })).error).toMatchObject({ kind: "handler-error", message: "Down." });
  });

  test.each([
    ["any", { id: 1, content: [2] }],
    ["loose", { id: 1 }],
    ["doc", { id: 1, content: "a", title: null }],
    ["cited", { content: [{ type: "text", text: "a", citations: ["b"] }] }],
    ["rich", { content: [{ type: "heading", text: "a" }] }],
  ])("the data of %s stays data", async (name, value) => {
    const result = await tools.call(name, { fails: false });
    expect([result.value, result.content]).toEqual([value, undefined]);
  });
});

const orNull = (schema) => ({ anyOf: [schema, { type: "null" }] });

test("without strictNullChecks, a result's fields are optional and nullable, and arguments are not", async () => {
  const source = `import type { CallToolResult } from "@modelcontextprotocol/server";
    /** @tool */ export function book(id: number): { title: string; shelf: { label: string } } { return { title: null, shelf: undefined }; }
    /** @tool */ export function refusal(): CallToolResult | { id: number } { return { isError: true, content: [] }; }`;
  const tsconfig = { compilerOptions: { ...TSCONFIG.compilerOptions, strict: false, skipLibCheck: true } };
  const { tools, tool } = await toolsFrom(
    { "tools.ts": source, "tsconfig.json": tsconfig },
    { packages: ["@modelcontextprotocol/server"] },
  );
  const text = orNull({ type: "string" });
  expect(tool.book.output).toEqual({
    type: "object",
    properties: { title: text, shelf: orNull({ type: "object", properties: { label: text } }) },
  });
  expect(tool.book.input.required).toEqual(["id"]);
  expect(await tools.call("book", { id: 1 })).toEqual({ ok: true, value: { title: null }, repairs: [] });
  expect((await tools.call("refusal", {})).ok).toBe(false);
});

test("a decorated field with no initializer may be missing, and a lazy relation is not started", async () => {
  const { tools, tool } = await toolsFrom(`const column = (..._: unknown[]) => {};
    class Author { id = 1; @column name: string = ""; @column books!: string[]; @column fans!: Promise<string[]> }
    /** @tool */ export function save(): Author {
      return Object.defineProperty(new Author(), "fans", { get() { throw new Error("queried"); } });
    }`);
  expect(tool.save.output).toMatchObject({
    required: ["id", "name"],
    properties: { books: orNull({ type: "array" }) },
  });
  expect(await tools.call("save", {})).toEqual({ ok: true, value: { id: 1, name: "" }, repairs: [] });
});

test("a type that extends Error is published as its name and message", async () => {
  const { tools, tool } = await toolsFrom(`class HttpError extends Error { token = "secret" }
    /** @tool */ export const send = () => ({ error: new HttpError("503") });`);
  expect(Object.keys(tool.send.output.properties.error.properties)).toEqual(["name", "message"]);
  expect(await tools.call("send", {})).toEqual({
    ok: true,
    value: { error: { name: "Error", message: "503" } },
    repairs: [],
  });
});

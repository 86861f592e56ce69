import { describe, expect, test } from "vitest";
import { read } from "../support/read.js";

const kinds = ({ binding }) => binding.parameters.map(({ kind }) => kind).join();

test("which parameters the application fills in", () => {
  const { tool, places } = read(`import type { ToolContext } from "toolgen";
/** @tool
 * @param a - @inject The user.
 * @param b - Another user. @inject
 * @param deps - @inject */
export function tags(a: string, b: string, /** @inject */ c: string, { db }: { db: RegExp }, e?: AbortSignal | null) {}
/** @tool
 * @param a - The token to give to @inject
 * @param b - What @inject would look up, or \`@inject\`
 * @param c - @ignore */
export function prose(a: string, b: string, c?: AbortSignal) {}
/** @tool
 * @param a - @injetc
 * @inject */
export function slips(a: string, context: ToolContext & { extra: string; fine?: 1 }) {}
/** @tool
 * @param user - @inject */
export function field({ user }: { user: string }) {}
interface AbortSignal2 { aborted: boolean }
/** @tool */ export function own(a: AbortSignal2, b: 1) {}`);
  expect(["tags", "prose", "slips", "own"].map((name) => kinds(tool[name]))).toEqual([
    "inject,inject,inject,inject,signal",
    "named,named,named",
    "named,context",
    "named,named",
  ]);
  expect(tool.tags.input.properties).toEqual({});
  expect(places.map((place) => place.replace(/:\d+$/, "")).sort()).toEqual([
    "invalid-tag tools.ts:17",
    "misspelt-tag tools.ts:13",
    "unapplied-tag tools.ts:14",
    "unfilled-context tools.ts:15",
  ]);
});

test("an @inject that is neither a tag nor a word of a sentence is reported, since it hides nothing", () => {
  const { reports } = read(`/** @tool
    * @param a - Who is signed in @inject
    * @param b - The caller. @inject Filled in by the app.
    * @param c - The caller (@inject) */
    export function f(a: string, b: string, c: string) {}`);
  expect(reports.map(({ rule, line }) => `${rule} ${line}`)).toEqual([2, 3, 4].map((line) => `unapplied-tag ${line}`));
});

test("a parameter with no JSON form gets one error, which suggests @inject", () => {
  const { reports, places } = read(`interface Db { get(): void; set(): void; pool: { size: any; close: () => void } }
/** @tool */ export function lone(db: Db) {}
/** @tool */ export function second(id: string, store: Db, done: () => void) {}`);
  expect(places).toEqual([
    "unsupported-type tools.ts:2:35",
    "unsupported-type tools.ts:3:60",
    "unsupported-type tools.ts:3:49",
  ]);
  expect(reports.map(({ hint }) => /@param (\w+) - @inject/.exec(hint)[1])).toEqual(["db", "done", "store"]);
  expect(reports[0].message).toContain("`get`, `set` and `pool.close`");
});

test("a type parameter takes its default, else its constraint", () => {
  const { tool, places } = read({
    "types.ts": "/** @maxLength 3 */ export type Code = string; export interface Row { id: number; code: Code }",
    "tools.ts": `import type { Code, Row } from "./types.js";
export class Store<Item extends object = Row> {
  /** @tool */ async patch<Key extends keyof Item>(changes: Partial<Item>, key: Key): Promise<Item> { return null!; }
}
/** @tool */ export const code = <T extends Code>(value: T, items: Iterable<T> | AsyncIterable<T>) => {};
/** @tool */ export function chain<T extends { next?: T }>(node: T, n: 1) {}
abstract class Hidden<T = string> { /** @tool */ put(item: T) {} }
export class Shown extends Hidden<number> {}`,
  });
  const code = { type: "string", maxLength: 3 };
  const row = { properties: { id: { type: "number" }, code } };
  expect(tool.patch).toMatchObject({
    input: { properties: { changes: row, key: { enum: ["code", "id"] } } },
    output: row,
  });
  expect(tool.patch.input.properties.changes.required).toBeUndefined();
  expect(tool.code.input.properties).toEqual({ value: code, items: { type: "array", items: code } });
  expect(places).toEqual(["untyped-value tools.ts:6:48", "unsupported-signature tools.ts:7:50"]);
});

test("the result of an async generator is what it returns, else what it yields", () => {
  const { tool, reports } = read(`
    /** @tool */ export async function* yields(): AsyncIterable<{ a: 1 }> {}
    /** @tool @lastYield */ export async function* last(): AsyncIterable<{ a: 1 }> {}
    /** @tool */ export async function* returns() { yield 1; return "done"; }
    /** @tool */ export async function* either(): AsyncGenerator<number, boolean | undefined> { return true; }
    /** @tool */ export async function* open(): AsyncGenerator<number> { return "x"; }
    /** @tool */ export function pages(): AsyncIterable<number> { return null!; }`);
  expect(tool.yields.output.properties.result).toMatchObject({ type: "array", items: { required: ["a"] } });
  expect(tool.last).toMatchObject({ binding: { generator: true }, output: { required: ["a"] } });
  expect(tool.returns.binding).toMatchObject({ generator: true, result: "text" });
  expect(JSON.stringify(tool.either.output)).toMatch(/boolean.*number/);
  expect(tool.open.output.properties.result).toEqual({});
  expect(reports.filter((one) => one.tool === "pages")).toMatchObject([{ rule: "unsupported-signature" }]);
});

describe("factories", () => {
  test("are found however they return their object", () => {
    const { tools, places } = read({
      "api.ts": "export interface Api { typed(id: number): string }",
      "tools.ts": `import type { Api } from "./api.js";
        export const arrow = () => ({ /** @tool */ a: () => {} });
        export function local(): Api { const api: Api = { /** @tool */ typed(id) { return "" + id; } }; return api; }
        export default function frozen() { return Object.freeze({ ...{ renamed: c } }); /** @tool */ function c() {} }`,
    });
    expect(places).toEqual([]);
    expect(tools.map(({ handler }) => [handler.exportPath, handler.service])).toEqual([
      [["arrow"], { name: "arrow", path: ["a"] }],
      [["default"], { name: "frozen", path: ["renamed"] }],
      [["local"], { name: "local", path: ["typed"] }],
    ]);
    expect(tools[2].input.properties.id).toEqual({ type: "number" });
  });

  test("are refused for the reason that is true", () => {
    const { reports } = read({
      "a.ts": `export function make() { return { /** @tool */ one() {} }; }
        function unexported() { return { /** @tool */ two() {} }; }
        export function narrow(): {} { return { /** @tool */ three() {} }; }
        export function keeps() { const inner = { /** @tool */ four() {} }; return 1; }
        /** @tool */ export const { x, y } = { x() {}, y() {} };`,
      "b.ts": "export function make() { return { /** @tool */ five() {} }; }",
    });
    expect(reports.map(({ message }) => message)).toEqual([
      "the factory of `two` is not exported, so nothing can call the tool",
      "the factory's return type has no `three`",
      "`four` is not exported, so nothing can call the tool",
      "the statement binds several names, and a mark is for one",
      "two factories are named `make`, and `services` has one entry for each name",
    ]);
  });
});

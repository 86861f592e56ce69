import { describe, expect, test } from "vitest";
import { read, readOne, TSCONFIG } from "../support/read.js";

describe("marking", () => {
  const { tool, reports } = read({
    "lib.ts": `/** Shouts.\n * @param text - What to shout. */\nexport function shout(text: string): string { return text }`,
    "default.ts": `/** @tool */ export default async function fallback() {}`,
    "anonymous.ts": `/** @tool nameless */ export default (a: string) => {};`,
    "barrel.ts": `export * from "./tools.js";\n/** @tool */\nexport { shout } from "./lib.js";`,
    "tools.ts": `
      type Handler<A> = (args: A) => Promise<void>;
      declare function guarded<A extends unknown[], R>(run: (...args: A) => R): (...args: A) => R;
      /** @tool */ export function plain() {}
      /** @tool given_name */ export const arrow = (a: string) => {};
      /** @tool */ export const typed: Handler<{ id: string }> = async ({ id }) => {};
      /** @tool */ export const wrapped = guarded((/** Who. */ name: string, times: number = 2) => {});
      /** @tool */ function later() {}
      /** @tool */ function inner() {}
      export { later, inner as outer };
      export namespace Space { /** @tool */ export function nested() {} }
      export const kit = { /** @tool */ member() {}, /** @tool */ field: () => {} };
      /** @tool */ export function overloaded(a: string): void;
      export function overloaded(a: number): void;
      export function overloaded(a: unknown) {}
      export class Shop {
        constructor(private readonly name: string) {}
        /** @tool */ buy() {}
        /** @tool */ static open() {}
        /** @tool */ sell = () => {};
      }
      class Hidden { /** @tool */ inherited() {} }
      export class Heir extends Hidden {}
      // @tool in a line comment is nothing
      export const text = "/** @tool */ export function no() {}";
      /** Helpers for @tool functions. */ export type Helper = string;
      /** Write \`@tool\` to mark one. */ export function unmarked() {}`,
  });

  test("finds exactly the marked functions", () => {
    expect(reports).toEqual([]);
    expect(Object.keys(tool)).toEqual([
      ...["buy", "fallback", "field", "given_name", "inherited", "later", "member", "nameless", "nested", "open"],
      ...["outer", "overloaded", "plain", "sell", "shout", "typed", "wrapped"],
    ]);
  });

  test.each([
    ["fallback", ["default"]],
    ["nameless", ["default"]],
    ["given_name", ["arrow"]],
    ["outer", ["outer"]],
    ["nested", ["Space", "nested"]],
    ["field", ["kit", "field"]],
    ["member", ["kit"], { name: "member", static: true }],
    ["buy", ["Shop"], { name: "buy", static: false, constructible: false }],
    ["open", ["Shop"], { name: "open", static: true }],
    ["inherited", ["Heir"], { name: "inherited", constructible: true }],
  ])("knows where %s is", (name, exportPath, method = undefined) => {
    expect(tool[name].handler.exportPath).toEqual(exportPath);
    expect(tool[name].handler.method).toEqual(method && expect.objectContaining(method));
  });

  test("reads through re-exports, wrappers, function types and one overload", () => {
    expect(tool.shout).toMatchObject({
      description: "Shouts.",
      input: { properties: { text: { description: "What to shout." } } },
    });
    expect(tool.wrapped.input.properties).toEqual({
      name: { type: "string", description: "Who." },
      times: { type: "number", default: 2 },
    });
    expect(tool.typed.input.properties).toEqual({ id: { type: "string" } });
    expect(tool.overloaded.input.properties).toEqual({ a: { type: "string" } });
  });
});

describe.each([false, true])("the decorator, with experimentalDecorators %s", (experimentalDecorators) => {
  const { tool, reports, loaded } = read({
    "tsconfig.json": { compilerOptions: { ...TSCONFIG.compilerOptions, experimentalDecorators } },
    "kit.ts": `export { tool as action } from "toolgen";`,
    "other.ts": `export function tool(...args: any[]): any {}`,
    "foreign.ts": `import { tool } from "./other.js";\nexport class Foreign { @tool notOurs() {} }`,
    "tools.ts": `
      import * as toolgen from "toolgen";
      import { tool, tool as marked } from "toolgen";
      import { action } from "./kit.js";
      const NAME = "from_constant";
      export class Tools {
        /** Before. */ @tool bare() {}
        @tool() /** After. */ called() {}
        @marked renamed() {}
        @action() passedOn() {}
        @toolgen.tool static qualified() {}
        @tool({ name: NAME, title: "All", strict: false, readOnly: true, openWorld: false }) options() {}
      }`,
  });

  test("is known by its symbol", () => {
    expect(reports).toEqual([]);
    expect(loaded).toBe("narrow");
    expect(Object.keys(tool)).toEqual(["bare", "called", "from_constant", "passedOn", "qualified", "renamed"]);
    expect([tool.bare.description, tool.called.description]).toEqual(["Before.", "After."]);
    expect(tool.from_constant).toMatchObject({
      title: "All",
      strictOff: true,
      annotations: { readOnlyHint: true, openWorldHint: false },
      handler: { method: { name: "options" } },
    });
  });
});

test("each mark that cannot work is reported at its place, all in one run", () => {
  const { places, reports } = read({
    "tools.ts": `import { tool } from "toolgen";
/** @tool */ function hidden() {}
/** @tool */ export const count = 1;
/** @tool */ export interface Shape {}
@tool export function free() {}
/** @tool */ export function generic<T>(a: T) {}
export function over(a: string): void;
/** @tool */ export function over(a: unknown) {}
/** @tool too many words */ export function wordy() {}
/** @Tool */ export function slip() {}
/** @tool */ export function unnamed({ a }: { a: string }, b: string) {}
/** @tool */ export function twice(a: string, a: number) {}
export class Box<T> {
  /** @tool */ private secret() {}
  /** @tool */ put(item: Partial<T>) {}
  @tool({ name: String(1) }) dynamic() {}
  @tool({ readonly: true }) option() {}
}
class Inner { @tool method() {} }
/** @tool */ export default function () {}`,
  });
  expect(places.toSorted((a, b) => a.split(":")[1] - b.split(":")[1])).toEqual([
    "tool-not-exported tools.ts:2:23",
    "misplaced-tool tools.ts:3:27",
    "misplaced-tool tools.ts:4:5",
    "misplaced-tool tools.ts:5:1",
    "untyped-value tools.ts:6:41",
    "unsupported-signature tools.ts:8:30",
    "invalid-tag tools.ts:9:5",
    "misspelt-tag tools.ts:10:5",
    "unsupported-signature tools.ts:11:38",
    "duplicate-parameter tools.ts:12:47",
    "misplaced-tool tools.ts:14:7",
    "invalid-tag tools.ts:16:9",
    "invalid-tag tools.ts:17:9",
    "tool-not-exported tools.ts:19:21",
    "misplaced-tool tools.ts:20:14",
  ]);
  expect(reports.find(({ line }) => line === 5).hint).toContain("@tool */");
  expect(reports.find(({ line }) => line === 12).other).toMatchObject({ line: 12, column: 36 });
  expect(reports.find(({ line }) => line === 17).hint).toBe("write readOnly");
});

test("snake_case renames tools that have no name of their own, and never parameters", () => {
  const source = ["getHTTPResponse", "listURLs", "v2Upload", "already_fine"].map(
    (name) => `/** @tool */ export function ${name}(pageSize: 1) {}`,
  );
  const { tool } = read(`${source.join("\n")}\n/** @tool keepMe */ export function other() {}`, {
    naming: "snake_case",
  });
  expect(Object.keys(tool)).toEqual(["already_fine", "get_http_response", "keepMe", "list_urls", "v2_upload"]);
  expect(tool.v2_upload.input.required).toEqual(["pageSize"]);
});

describe("from parameters to arguments", () => {
  const table = [
    ["", [], []],
    ["o: { a: string }", ["a"], ["spread"]],
    ["o?: { a: string }", ["a"], ["spread"]],
    ["o: { a: string } & { b: 1 }", ["a", "b"], ["spread"]],
    ["this: Date, o: { a: string }, context: ToolContext<{ user: string }>", ["a"], ["spread", "context"]],
    ["{ signal }: ToolContext, a: string", ["a"], ["context", "named"]],
    ["a: string, context?: Mine", ["a"], ["named", "context"]],
    ["o: { a: string } | null", ["o"], ["named"]],
    ["o: { a: 1 } | { b: 1 }", ["o"], ["named"]],
    ["o: { a: string }[]", ["o"], ["named"]],
    ["o: [string]", ["o"], ["named"]],
    ["o: Date", ["o"], ["named"]],
    ["o: Record<string, string>", ["o"], ["named"]],
    ["...all: [a: string, b?: Date, ...c: bigint[]]", ["a", "b", "c"], ["named", "named", "rest"]],
    ["a: string, ...more: string[]", ["a", "more"], ["named", "rest"]],
  ];
  const { tool, reports } = read(`import type { ToolContext } from "toolgen";
    interface Mine extends ToolContext<string> {}
    ${table.map(([parameters], index) => `/** @tool */ export function t${index}(${parameters}) {}`).join("\n")}`);

  test.each(table.map((row, index) => [...row, tool[`t${index}`]]))("(%s)", (_, keys, kinds, { input, binding }) => {
    expect(reports).toEqual([]);
    expect(input).toMatchObject({ type: "object", additionalProperties: false });
    expect(Object.keys(input.properties)).toEqual(keys);
    expect(binding.parameters.map(({ kind }) => kind)).toEqual(kinds);
  });
});

describe("defaults", () => {
  const table = [
    ["= -1.5", -1.5],
    ["= 1_000", 1000],
    ["= 60 * MINUTE", 3600],
    ["= `v${MINUTE}`", "v60"],
    ["= IMPORTED", "far"],
    [": Mode = Mode.Fast", "fast"],
    [": string | null = null", null],
    [": string[] = []", []],
    [": readonly string[] = TAGS", ["a"]],
    [": number = FROZEN.limit", 7],
    [": number = Limits.MAX", 9],
    [": { a: number; limit: number } = { a: 1, ...FROZEN }", { a: 1, limit: 7 }],
    ["= 10n", "10"],
    ['= new Set(["a"])', ["a"]],
    ['= new Date("2020-01-02")', "2020-01-02T00:00:00.000Z"],
    ["= new Date()", undefined],
    ['= new Date("2020-01-02T10:00")', undefined],
    ["= Math.random()", undefined],
    ["= Infinity", undefined],
    ["= changing", undefined],
    ["= settings.limit", undefined],
    ["= sharedList", undefined],
    ["= first", undefined],
  ];
  const { tool, reports } = read({
    "far.ts": `export const IMPORTED: string = "far";`,
    "tools.ts": `import { IMPORTED } from "./far.js";
      const MINUTE = 60, TAGS = ["a"] as const, FROZEN = Object.freeze({ limit: 7 });
      const settings = { limit: 1 }, sharedList: string[] = [];
      let changing = 1;
      enum Mode { Fast = "fast", Slow = "slow" }
      class Limits { static readonly MAX = 9 }
      ${table.map(([rest], index) => `/** @tool */ export function t${index}(first: string, value ${rest}) {}`).join("\n")}`,
  });

  test.each(table.map((row, index) => [...row, tool[`t${index}`]]))("value %s", (_, value, { input }) => {
    expect(reports).toEqual([]);
    expect(input.required).toEqual(["first"]);
    expect(input.properties.value.default).toEqual(value);
  });

  test("come from a destructuring pattern at any depth, and from a spread parameter's own initializer", () => {
    const { input } = readOne(`/** @tool */
      export function f({ a = 1, b: { c = "x" }, d: renamed = true }: { a?: number; b: { c?: string }; d?: boolean; e: number } = { b: {}, e: 5 }) {}`);
    expect(input.properties).toMatchObject({
      a: { default: 1 },
      b: { properties: { c: { default: "x" } } },
      d: { default: true },
      e: { default: 5 },
    });
    expect(input.required).toBeUndefined();
  });

  test("of a whole object are not added to the optional properties that a call leaves out", () => {
    const { input } = readOne(
      "/** @tool */ export function purge(o: { id?: string; all?: boolean } = { all: true }) {}",
    );
    expect(input.properties.all).toEqual({ type: "boolean" });
  });
});

test("a constant may stand for the decorator, and a function that wraps it is an error", () => {
  const { tools, reports } = read({
    "kit.ts": `import { tool } from "toolgen";
      export const Typed: typeof tool = tool;
      export const Reads = tool({ readOnly: true });
      export function Named(name: string): any { return tool({ name }); }
      export const Other = (...args: any[]): any => {};`,
    "tools.ts": `import { Named, Other, Reads, Typed } from "./kit.js";
      export class Tools { @Typed({ title: "A" }) a() {} @Reads b() {} @Named("c") c() {} @Other d() {} }`,
  });
  expect(tools).toMatchObject([
    { name: "a", title: "A" },
    { name: "b", annotations: { readOnlyHint: true } },
  ]);
  expect(reports).toMatchObject([{ rule: "misplaced-tool", message: expect.stringContaining("`Named`") }]);
});

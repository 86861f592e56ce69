// A project with every kind of handler, and its tools as the reader would give them.
import path from "node:path";
import { expect } from "vitest";
import { renderModule } from "../../src/generate/module.js";
import { makeProject, run, tsc, writeFiles } from "./project.js";
import { closed, date, number, open, string } from "./toolset.js";

const HOSTILE = '*/ `${process.exit(3)}` \u2028 \\ " \u202e \ud800';

export const sources = {
  "src/a.ts": `
    import { type ToolContent, type ToolContext, textContent } from "toolgen";
    export function find(): string { return "a"; }
    export function data(): string { return "data"; }
    export default function (): string { return "default"; }
    export interface Row { readonly at: Date; tags?: Set<bigint>; pair: [URL, number]; children: Row[]; save(): void }
    export async function row(): Promise<Row> { return { at: new Date(0), pair: [new URL("a:b"), 1], children: [], save() {} }; }
    export function picture(): ToolContent { return textContent("hi"); }
    export function whoami(context: ToolContext<{ user: string }>): string { return context.data.user; }
    export const group: { prefix: string; "odd key"(): string } = { prefix: "group", "odd key"() { return this.prefix; } };
    export namespace Space { export class Inner { ping(): string { return "inner"; } } }
  `,
  "src/b.mts": 'export function find(): string { return "b"; }',
  "src/c.tsx": 'export const view = (): string => "c";',
  "src/d.js": '/** @returns {string} */ export function plain() { return "d"; }',
  "src/e.cts": 'namespace legacy { export function old(): string { return "e"; } }\nexport = legacy;',
  "src/tracker.ts": `
    export class Base { count(): string { return "base"; } }
    export class Tracker extends Base {
      static label: string = "static";
      constructor(private readonly db: string) { super(); }
      open(): string { return this.db; }
      static version(): string { return this.label; }
    }
    export default class Only<T> {
      private constructor(readonly item: T) {}
      static make(): Only<number> { return new Only(1); }
      peek(): string { return String(this.item); }
    }
  `,
  "src/main.ts": `
    import type { Encoded, Toolset } from "toolgen/runtime";
    import { Space } from "./a.js";
    import { createTools, type ToolName } from "./gen/tools.gen.js";
    import Only, { Base, Tracker } from "./tracker.js";

    type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
    type Chain = [Date, Chain | null, ...Chain[]];
    const tools = createTools({ instances: [Only.make(), new Tracker("db"), new Base(), new Space.Inner()] });
    export const general: Toolset = tools;

    export async function neverRun(anyName: string, name: ToolName): Promise<unknown> {
      // @ts-expect-error no instances
      createTools();
      // @ts-expect-error no instances
      createTools({});
      // @ts-expect-error Tracker is forgotten
      createTools({ instances: [Only.make(), new Base(), new Space.Inner()] });
      createTools({ resolve: (Class) => new Class() });
      createTools({ instances: [new Tracker("db")], resolve: (Class) => new Class(), middleware: (call, next) => (call.context.data.user, next()) });
      // @ts-expect-error a misspelt name
      await tools.call("fnid");
      // @ts-expect-error the wrong data
      await tools.call("whoami", {}, { data: { user: 1 } });
      const [row, picture, any] = [await tools.call("row"), await tools.call("picture"), await tools.call(anyName)];
      if (!row.ok || !picture.ok || !any.ok) return tools.call(name);
      const { value } = row;
      const checks: [
        Same<keyof typeof value, "at" | "tags" | "pair" | "children">,
        Same<typeof value.tags, string[] | undefined>,
        Same<typeof value.pair, [string, number]>,
        Same<(typeof value.children)[number]["at"], string>,
        Same<typeof any.value, unknown>,
        Same<Encoded<Chain>[0], string>,
        Same<Encoded<{ cents: number; toJSON(): { at: Date } }>["at"], string>,
      ] = [true, true, true, true, true, true, true];
      return [checks, picture.value.blocks];
    }

    export async function report(): Promise<string> {
      const values = [];
      for (const name of tools.names) {
        const result = await tools.call(name, {}, { data: { user: "ann" } });
        values.push([name, result.ok ? result.value : result.error]);
      }
      return JSON.stringify({ values, definitions: tools.definitions() });
    }
  `,
};

const method = (className, name, isStatic = false) => ({
  className,
  name,
  static: isStatic,
  constructible: true,
});

export function toolsIn(folder) {
  const tool = (name, file, exportPath, { method, parameters = [], result = "text", ...rest } = {}) => ({
    ...{
      name,
      description: "Does it.",
      input: closed({}),
      origins: { "": { file: folder, line: 1, column: 1 } },
      ...rest,
    },
    binding: { parameters, result },
    handler: { file: path.join(folder, "src", file), tsconfig: folder, exportPath, method },
  });
  return [
    tool("__proto__", "a.ts", ["data"], { description: HOSTILE, input: closed({ "__proto__?": number }) }),
    tool("count", "tracker.ts", ["Base"], { method: method("Base", "count") }),
    tool("default", "a.ts", ["default"]),
    tool("find", "a.ts", ["find"]),
    tool("find-b", "b.mts", ["find"]),
    tool("member", "a.ts", ["group", "odd key"]),
    tool("old", "e.cts", ["default", "old"]),
    tool("open", "tracker.ts", ["Tracker"], { method: method("Tracker", "open") }),
    tool("peek", "tracker.ts", ["default"], { method: method("Only", "peek") }),
    tool("picture", "a.ts", ["picture"], { result: "open" }),
    tool("ping", "a.ts", ["Space", "Inner"], { method: method("Inner", "ping") }),
    tool("plain", "d.js", ["plain"]),
    tool("row", "a.ts", ["row"], { result: "object", output: open({ at: date, "constructor?": string }) }),
    tool("version", "tracker.ts", ["Tracker"], { method: method("Tracker", "version", true) }),
    tool("view", "c.tsx", ["view"]),
    tool("whoami", "a.ts", ["whoami"], { parameters: [{ kind: "context" }] }),
  ];
}

export const render = (
  folder,
  { file = "src/gen/tools.gen.ts", importExtension = "js" } = {},
  tools = toolsIn(folder),
) => renderModule(tools, { file: path.join(folder, file), strict: false, importExtension });

export const strictest = {
  ...{ strict: true, exactOptionalPropertyTypes: true, noUncheckedIndexedAccess: true, noUnusedLocals: true },
  ...{ noUnusedParameters: true, noPropertyAccessFromIndexSignature: true, isolatedModules: true, declaration: true },
  ...{ target: "es2022", lib: ["es2022", "dom"], types: [], jsx: "react-jsx", rootDir: "src", outDir: "out" },
};

export function expectReport(text) {
  const { values, definitions } = JSON.parse(text);
  expect(values).toEqual([
    ...[
      ["__proto__", "data"],
      ["count", "base"],
      ["default", "default"],
      ["find", "a"],
      ["find-b", "b"],
    ],
    ...[
      ["member", "group"],
      ["old", "e"],
      ["open", "db"],
      ["peek", "1"],
    ],
    ["picture", { kind: "toolgen/content", blocks: [{ type: "text", text: "hi" }] }],
    ...[
      ["ping", "inner"],
      ["plain", "d"],
      ["row", { at: "1970-01-01T00:00:00.000Z" }],
    ],
    ...[
      ["version", "static"],
      ["view", "c"],
      ["whoami", "ann"],
    ],
  ]);
  expect(definitions[0].description).toBe(HOSTILE);
  expect(Object.keys(definitions[0].inputSchema.properties)).toEqual(["__proto__"]);
}

export function projectWithModule() {
  const compilerOptions = { ...strictest, module: "nodenext", allowJs: true, checkJs: true };
  const folder = makeProject({ ...sources, "tsconfig.json": { compilerOptions, include: ["src"] } });
  writeFiles(folder, { "src/gen/tools.gen.ts": render(folder) });
  return folder;
}

export async function expectToCompileAndRun(major) {
  const folder = projectWithModule();
  expect(await tsc(major, ["--skipDefaultLibCheck"], { cwd: folder })).toMatchObject({ stdout: "", code: 0 });
  const script = 'import("./out/main.js").then((main) => main.report()).then(console.log)';
  expectReport((await run(process.execPath, ["-e", script], { cwd: folder })).stdout);
}

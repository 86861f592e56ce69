// `read` holds the narrow load to the whole program's result. These are the projects where they could differ.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { inputsUnchanged } from "../../src/disk/disk.js";
import { Reader } from "../../src/read/reader.js";
import { makeProject, writeFiles } from "../support/project.js";
import { read, readFolder, TSCONFIG, taking } from "../support/read.js";

const importing = (name, from) => taking(name, `import type { ${name} } from "${from}";`);
const installed = (name, files) =>
  Object.fromEntries(
    Object.entries({ "package.json": { name, types: "index.d.ts" }, ...files }).map(([file, text]) => [
      `node_modules/${name}/${file}`,
      text,
    ]),
  );

describe("what reaches a signature without a plain import", () => {
  test.each([
    [
      "declare global in a module that no tool imports",
      {
        "tools.ts": taking("Settings"),
        "b.ts": "export {}; declare global { interface Settings { b: string } }",
        "a.ts": `import type { Far } from "./far.js"; declare global { interface Settings extends Far { a: string } }`,
        "far.ts": "export interface Far { far: 1 }",
      },
      ["far", "a", "b"],
    ],
    [
      "declare module on a project file, through a barrel",
      {
        "tools.ts": importing("Args", "./index.js"),
        "index.ts": `export * from "./other.js"; export * from "./types.js";`,
        "other.ts": "export const other = 1;",
        "types.ts": "export interface Args { own: string }",
        "plugin.ts": `export {}; declare module "./types.js" { interface Args { added: number } }`,
      },
      ["own", "added"],
    ],
    [
      "an ambient file and an ambient module",
      {
        "tools.ts": taking("Legacy & App.Extra", `import type { Legacy } from "legacy";`),
        "globals.d.ts": "declare namespace App {\nexport interface Extra { extra: Id }\n}",
        "ids.d.ts": "type Id = string;",
        "modules.d.ts": `declare module "legacy" { import type { Base } from "base"; export interface Legacy extends Base { old: 1 } }
          declare module "base" { export interface Base { base: 1 } }`,
      },
      ["base", "old", "extra"],
    ],
    [
      "declare module on an ambient module",
      {
        "tools.ts": taking(`import("legacy").Legacy`),
        "modules.d.ts": `declare module "legacy" { interface Legacy { old: 1 } }`,
        "plugin.ts": `export {}; declare module "legacy" { interface Legacy { added: 1 } }`,
      },
      ["old", "added"],
    ],
    [
      "an addition that uses a name of the module that it adds to",
      {
        "tools.ts": importing("Args", "./types.js"),
        "types.ts": `import type { Far } from "./far.js"; export interface Args { own: 1 } export type Base = Far;`,
        "far.ts": "export interface Far { far: 1 }",
        "plugin.ts": `export {}; declare module "./types.js" { interface Args extends Base {} }`,
      },
      ["far", "own"],
    ],
    [
      "a package that adds to another, imported only by a file without tools",
      {
        "tools.ts": importing("Request", "server"),
        "main.ts": `import "plugin";\n// import "unused";`,
        ...installed("server", { "index.d.ts": "export interface Request { url: string }" }),
        ...installed("plugin", {
          "index.d.ts": `import "./deep.js";`,
          "deep.d.ts": `import "server"; declare module "server" { interface Request { user: string } }`,
        }),
        ...installed("unused", {
          "index.d.ts": `import "server"; declare module "server" { interface Request { never: string } }`,
        }),
      },
      ["url", "user"],
    ],
    [
      "an @types package with referenced files",
      {
        "tsconfig.json": { compilerOptions: { module: "nodenext", lib: ["es2022"] } },
        "tools.ts": taking("Vendor"),
        ...installed("@types/vendor", {
          "index.d.ts": `/// <reference path="more.d.ts" />\ninterface Vendor { a: 1 }`,
          "more.d.ts": "interface Vendor { b: 1 }",
        }),
      },
      ["a", "b"],
    ],
    [
      "a type that asks whether a global exists",
      {
        "tools.ts": taking("typeof globalThis extends { flag: unknown } ? { present: 1 } : { absent: 1 }"),
        "flag.d.ts": "declare var flag: boolean;",
      },
      ["present"],
    ],
    [
      "a script whose comment shows an import",
      {
        "tools.ts": taking("Filter"),
        "a.d.ts": "interface Filter { a: 1 }",
        "b.d.ts": `/*\nimport { x } from "y";\n*/\ninterface Filter { b: 1 }`,
      },
      ["a", "b"],
    ],
    [
      "a declaration after a comment that ends in a keyword",
      {
        "tools.ts": taking("Filter"),
        "a.d.ts": "interface Filter { a: 1 }",
        "b.d.ts": "// Adds to the filter's type\ninterface Filter { b: 1 }",
        "c.d.ts": "interface /* merged */ Filter { c: 1 }",
      },
      ["a", "b", "c"],
    ],
    [
      "an ambient module with a prefix",
      {
        "tools.ts": importing("Stats", "node:disk"),
        "disk.d.ts": `declare module "disk" { interface Stats { size: 1 } } declare module "node:disk" { export * from "disk"; }`,
      },
      ["size"],
    ],
    [
      "what is added under a new name to a module that is taken whole",
      {
        "tools.ts": taking(`Record<keyof typeof import("./index.js"), 1>`),
        "index.ts": `export * from "./values.js";`,
        "values.ts": "export const own = 1;",
        "plugin.ts": `export {}; declare module "./values.js" { const added: 1 }`,
      },
      ["own", "added"],
    ],
    [
      "a spread of objects from several files",
      {
        "tools.ts": taking(
          "typeof all",
          `import { z } from "./z.js"; import { a } from "./a.js"; const all = { ...z, ...a };`,
        ),
        "a.ts": `import "./z.js"; export const a = { a: 1 };`,
        "z.ts": "export const z = { z: 1 };",
      },
      ["a", "z"],
    ],
    [
      "a tool in a namespace, and the types beside it",
      {
        "tools.ts": `import type { Far } from "./far.js"; import type { Near } from "./near.js";
          export namespace Kit { export interface Base extends Far {} }
          export namespace Kit { interface Args extends Base, Near {} /** @tool */ export function f(value: Args) {} }`,
        "far.ts": "export interface Far { far: 1 }",
        "near.ts": "export interface Near { near: 1 }",
      },
      ["far", "near"],
    ],
    [
      "import.meta",
      {
        "tools.ts": `const here = { ...import.meta };\n${taking('Pick<typeof here, "url" | "build">')}`,
        "env.d.ts": "interface ImportMeta { build: string }",
      },
      ["url", "build"],
    ],
    [
      "a package that adds to a built-in type",
      {
        "tsconfig.json": { compilerOptions: { module: "nodenext" } },
        "tools.ts": taking('Omit<Error, "cause" | "name">'),
        ...installed("@types/codes", { "index.d.ts": "interface Error { code?: string }" }),
      },
      ["message", "code"],
    ],
    [
      "an import after a regular expression that holds a backtick",
      {
        "tools.ts": importing("Args", "server"),
        "main.ts": 'const tick = /`/;\nawait import("plugin");\nexport const text = `a`;',
        ...installed("server", { "index.d.ts": "export interface Args { own: 1 }" }),
        ...installed("plugin", {
          "index.d.ts": `import "server"; declare module "server" { interface Args { added: 1 } }`,
        }),
      },
      ["own", "added"],
    ],
    [
      "export = and a namespace re-export",
      {
        "tools.ts": taking(
          "old.Options & kit.inner.Part",
          `import old from "old"; import type * as kit from "./kit.js";`,
        ),
        "kit.ts": `export * as inner from "./inner.js";`,
        "inner.ts": `export type Part = import("./part.js").Piece;`,
        "part.ts": "interface Piece { piece: 1 }\nexport type { Piece };",
        ...installed("old", {
          "index.d.ts":
            "declare function old(): void; declare namespace old { interface Options { option: 1 } } export = old;",
        }),
      },
      ["option", "piece"],
    ],
    [
      "barrels that import each other, and a JSON file",
      {
        "tools.ts": taking(
          "Deep & typeof data",
          `import type { Deep } from "./a.js"; import data from "./data.json" with { type: "json" };`,
        ),
        "a.ts": `export * from "./b.js";`,
        "b.ts": `export * from "./a.js"; export { Deeper as Deep } from "./c.js";`,
        "c.ts": "export interface Deeper { deep: 1 }",
        "data.json": { fromJson: 1 },
      },
      ["deep", "fromJson"],
    ],
  ])("%s", (_, files, keys) => {
    const { tools, reports, loaded } = read(files);
    expect(reports).toEqual([]);
    expect(Object.keys(tools[0].input.properties)).toEqual(keys);
    expect(loaded).toBe("narrow");
  });
});

test.each([
  ["a global interface", "ReturnType<Maker>", (key) => `declare global { interface Maker { (): { ${key}: 1 } } }`],
  [
    "a global function",
    "ReturnType<typeof App.make>",
    (key) => `declare global { namespace App { function make(): { ${key}: 1 } } }`,
  ],
  [
    "a module",
    'ReturnType<import("./kit.js").Kit["make"]>',
    (key) => `declare module "./kit.js" { interface Kit { make(): { ${key}: 1 } } }`,
  ],
])("overloads that two files add to %s go by the order of the whole program", (_, type, adding) => {
  const keysWith = (head) => {
    const files = {
      "a.ts": `${head} ${adding("a")}`,
      "z.ts": `export {}; ${adding("z")}`,
      "kit.ts": "export interface Kit {}",
    };
    return Object.keys(read({ ...files, "tools.ts": taking(type) }).tools[0].input.properties);
  };
  expect([keysWith("export {};"), keysWith('import "./z.js";')]).toEqual([["z"], ["a"]]);
});

test("an inferred result follows calls, guards, assertions, fields and additions to built-in types", () => {
  const { tool, reports, loaded } = read({
    "tools.ts": `
      import { load, log } from "./service.js";
      import { assertText } from "./assert.js";
      import { isCount } from "./guard.js";
      import { fail } from "./fail.js";
      import { Store } from "./store.js";
      /** @tool */ export async function called() { await log(); const found = await load(); return { ...found, list: [1].last() }; }
      /** @tool */ export function narrowed(a: string | number, b: string | number, c?: boolean) {
        assertText(a);
        if (!isCount(b)) throw new Error();
        if (c === undefined) fail();
        const grown = [];
        grown.push(a);
        return { a, b, c, grown };
      }
      export class Tools { private store = new Store(); /** @tool */ field() { return this.store.get(); } }`,
    "service.ts": `import { row } from "./row.js"; export async function load() { return row; } export async function log() {}`,
    "row.ts": "export const row = { id: 1 };",
    "assert.ts": "export function assertText(value: unknown): asserts value is string {}",
    "guard.ts": `export const isCount = (value: unknown) => typeof value === "number";`,
    "fail.ts": "export function fail(): never { throw 0 }",
    "store.ts": "export class Store { get() { return { stored: true } } }",
    "extend.ts": "export {}; declare global { interface Array<T> { last(): T } }",
  });
  const types = ({ output }) => Object.entries(output.properties).map(([key, { type }]) => `${key}: ${type}`);
  expect(reports).toEqual([]);
  expect(loaded).toBe("narrow");
  expect(types(tool.called)).toEqual(["id: number", "list: number"]);
  expect(types(tool.narrowed)).toEqual(["a: string", "b: number", "c: boolean", "grown: array"]);
  expect(tool.narrowed.output.required).toContain("c");
  expect(types(tool.field)).toEqual(["stored: boolean"]);
});

test("an inferred result that needs a recent library gets it", () => {
  const { rules, loaded, tool } = read("/** @tool */ export async function* stream() { yield 1 + 1; }");
  expect([rules, loaded]).toEqual([[], "narrow"]);
  expect(tool.stream.output.properties.result).toEqual({ type: "array", items: { type: "number" } });
});

test("what only a body uses is never loaded, so its faults stop nothing", () => {
  const { reports, inputs, loaded } = read({
    "tools.ts": `import { run } from "./service.js"; import { gone } from "./gone.js"; import type { Args } from "./index.js";
      const wrong: number = "text";
      /** @tool */ export function f(args: Args): string { gone(); return run(args); }`,
    "index.ts": `export * from "./service.js"; export * from "./args.js";`,
    "args.ts": `import type { Lost } from "./lost.js"; export interface Args { a: string } export interface Other extends Lost {}`,
    "service.ts": `import "heavy"; export function run( {`,
    ...installed("heavy", { "index.d.ts": "export {};" }),
  });
  expect(reports).toEqual([]);
  expect(loaded).toBe("narrow");
  expect(Object.keys(inputs.contents).filter((file) => file.endsWith("heavy/index.d.ts"))).toEqual([]);
});

test("a missing name behind a signature is an error wherever the checker would hide it", () => {
  const hiding = [
    "Missing",
    "Partial<Missing>",
    "Heir",
    "Pick<Heir, 'own'>",
    "keyof Missing",
    "Omit<Missing, 'a'>",
    "Missing extends 1 ? 1 : 2",
  ];
  const more = [
    "{ deep: { list: Missing[] } }",
    "Absent",
    "Undeclared",
    "typeof derived",
    "Pick<Broken, 'bad'>",
    "import('./gone.js').X",
  ];
  const types = [...hiding, ...more];
  const { reports } = read({
    "real.ts": "export {};",
    "tools.ts": `import { type Missing, make } from "./missing.js"; import type { Absent } from "./real.js";
      interface Heir extends Missing { own: string }
      interface Broken { good: string; bad: Missing }
      const derived = make();
      ${types.map((type, index) => `/** @tool */ export function t${index}(value: ${type}, b: 0) {}`).join("\n")}
      /** @tool */ export function result() { return make(); }
      /** @tool */ export function fine(value: Pick<Broken, "good">) {}`,
  });
  expect(reports.map(({ rule, tool }) => `${rule} ${tool}`)).toEqual(
    [...[...types.keys()].map((index) => `t${index}`), "result"].map((tool) => `unresolved-type ${tool}`),
  );
  expect(reports[0].message).toContain('the module "./missing.js" cannot be found');
  expect(reports[8].message).toContain('"./real.js" gives nothing for `Absent`');
  expect(reports[9].message).toContain("`Undeclared` is not declared");
});

test("a syntax error behind a signature is reported in its own file", () => {
  const { places } = read({
    "tools.ts": importing("Args", "./args.js"),
    "args.ts": "export interface Args {\n  a: string;\n  b: ;\n}",
  });
  expect(places).toContain("syntax-error args.ts:3:6");
});

test("an unrelated file, another folder and CRLF change nothing", () => {
  const source = `import type { Row } from "./row.js";
    type Mode = "z" | "a" | "m";
    /**
     * One.
     * Two.
     * @tool
     */
    export function f(mode: Mode, row: Omit<Row, "id">, by: Record<Mode, 1>, keys: keyof Row, text = \`a
b\`) { return mode === "a" ? { y: 1 } : mode === "z" ? { x: "" } : mode; }`;
  const files = { "m/tools.ts": source, "m/row.ts": "export interface Row { id: 1; z: 1; m: 1; a: 1 }" };
  const definitions = ({ tools }) =>
    JSON.stringify(
      tools
        .filter(({ name }) => name === "f")
        .map(({ handler, origins, sources, ...rest }) => [rest, Object.values(sources)]),
    );
  const unrelated = `/** @tool */ export function first(a: "a" | "m" | "z" | "id", b: 0) { return a ? { x: "" } : { y: 1 }; }`;
  const before = definitions(read(files));
  expect(definitions(read({ ...files, "a.ts": unrelated }))).toBe(before);
  expect(
    definitions(
      read(
        Object.fromEntries(Object.entries(files).map(([name, text]) => [`x y/${name}`, text.replaceAll("\n", "\r\n")])),
      ),
    ),
  ).toBe(before);
});

test("a reader that has read before sees every edit that reaches a tool, and redoes no other", () => {
  const folder = makeProject({
    "tsconfig.json": { compilerOptions: { ...TSCONFIG.compilerOptions, paths: { alias: ["./one.ts"] } } },
    "tools.ts": `import type { Args } from "./index.js"; import type { Named } from "alias";
      /** See {@link other}.\n@tool */ export function f(args: Args & Extra & Named) {}`,
    "other.ts": "/** @tool */ export function other(a: string) {}",
    "index.ts": `export * from "./args.js";`,
    "args.ts": `import type { Id } from "./id.js"; export interface Args { id: Id }`,
    "id.ts": "export type Id = string;",
    "globals.d.ts": `interface Extra { far: import("./far.js").Far }`,
    "far.ts": "export type Far = 1;",
    "one.ts": "export interface Named { one: 1 }",
    "two.ts": "export interface Named { two: 1 }",
  });
  let earlier: object | undefined;
  const toolOf = () => {
    earlier = readFolder(folder, {}, earlier);
    return earlier.tool.f;
  };
  let before = toolOf();
  writeFiles(folder, { "other.ts": "/** @tool */ export function other(a: number) {}" });
  expect(toolOf()).toBe(before);
  for (const edit of [
    { "id.ts": "/** @minLength 1 */ export type Id = string;" },
    { "far.ts": "export type Far = 2;" },
    { "more.ts": "export {}; declare global { interface Extra { more: 1 } }" },
    { "plugin.ts": `export {}; declare module "./args.js" { interface Args { added: 1 } }` },
    { "plugin.ts": "export {};" },
    { "other.ts": "/** @tool renamed */ export function other(a: number) {}" },
    { "tsconfig.json": { compilerOptions: { ...TSCONFIG.compilerOptions, paths: { alias: ["./two.ts"] } } } },
  ]) {
    writeFiles(folder, edit);
    const after = toolOf();
    expect([after.description, after.input], JSON.stringify(edit)).not.toEqual([before.description, before.input]);
    before = after;
  }
});

describe("the recorded inputs", () => {
  const files = {
    "tsconfig.json": { extends: "./base.json" },
    "base.json": TSCONFIG,
    "src/tools.ts": importing("Args", "pack"),
    "src/plain.ts": "export const a = 1;",
    ...installed("pack", { "index.d.ts": "export interface Args { a: 1 }" }),
  };

  test.each([
    ["an edit", { "src/plain.ts": "export const a = 2;" }],
    ["a new file", { "src/deep/new.ts": "" }],
    ["a package's types", { "node_modules/pack/index.d.ts": "export interface Args { b: 1 }" }],
    ["a package that now comes first", { "src/node_modules/pack/index.d.ts": "export interface Args { c: 1 }" }],
    ["an extended tsconfig", { "base.json": {} }],
    ["a nearer tsconfig", { "src/tsconfig.json": {} }],
  ])("notice %s", (_, change) => {
    const folder = makeProject(files);
    const { inputs } = new Reader().read({ root: folder });
    expect(inputsUnchanged(inputs)).toBe(true);
    writeFiles(folder, change);
    expect(inputsUnchanged(inputs)).toBe(false);
  });

  test("do not include the generated module", () => {
    const folder = makeProject(files);
    const module = path.join(folder, "src/tools.gen.ts");
    const { inputs } = readFolder(folder, { module });
    fs.writeFileSync(module, "// anything");
    expect(inputsUnchanged(inputs)).toBe(true);
  });
});

describe("the whole program is not loaded for", () => {
  const part = (space, type) => `declare module "ledger" { namespace ${space} { interface Total { of: ${type} } } }`;
  const guarded = (statement) => ({
    "tools.ts": taking("typeof config", `declare const mode: string; ${statement} const config = { mode };`),
  });
  test.each([
    [
      "types of one name in different namespaces",
      {
        "tools.ts": taking("{ a: Sales.Total; b: Stock.Total }", 'import type { Sales, Stock } from "ledger";'),
        "sales.d.ts": part("Sales", "string"),
        "stock.d.ts": part("Stock", "number"),
      },
    ],
    [
      "a wildcard module",
      { "tools.ts": taking("typeof import('./a.css')"), "css.d.ts": 'declare module "*.css" { const a: 1 }' },
    ],
    ["a polyfill of globalThis", guarded('if (typeof self !== "undefined") self.globalThis = self;')],
    ["a test of the global object", guarded('if (self && self === window && "a" in self) Object.freeze(self);')],
  ])("%s", (_, files) => {
    expect(read(files)).toMatchObject({ reports: [], loaded: "narrow" });
  });

  test.each(["any", "Record<string, any>"])("a toJSON that returns %s", (type) => {
    const row = `class Row { toJSON(): ${type} { return {} } }`;
    const result = read(`${row}\n/** @tool */ export function f(): { row: Row } { return { row: new Row() } }`);
    expect(result).toMatchObject({ rules: ["untyped-value"], loaded: "narrow" });
  });

  test("an import that leads nowhere", () => {
    expect(read(importing("Args", "./gone.js"))).toMatchObject({ rules: ["unresolved-type"], loaded: "narrow" });
  });
});

test.each([
  ["const all = globalThis;", "typeof all.NaN", "the tool at tools.ts:2 has an unresolved type"],
  ["", "Missing", "the tool at tools.ts:2 has an unresolved type"],
])("a load of the whole program gives its reason: %s %s", (head, type, reason) => {
  expect(read(taking(type, head)).loads).toMatchObject([{ kind: "whole", reason: expect.stringContaining(reason) }]);
});

describe("an import through a barrel loads only what it names", () => {
  const parts = { "args.ts": "export interface Args { a: 1 }", "heavy.ts": "export class Heavy {}" };
  const head = 'import type { Args } from "./args.js"; import { Heavy } from "./heavy.js";';
  test.each([
    [
      "a namespace",
      "Api.Args",
      "{ Api }",
      { "index.ts": `${head} export declare namespace Api { export { Args, Heavy } }` },
    ],
    [
      "the namespace of a default class",
      "Client.Jobs.Input",
      "Client",
      {
        "index.ts": `${head} class Client { heavy = new Heavy() } export default Client;
          declare namespace Client { namespace Jobs { type Input = Args; type Other = Heavy } }`,
      },
    ],
    ["JavaScript", "Args", "{ Args }", { "index.js": 'export * from "./heavy.js"; export * from "./args.js";' }],
  ])("%s", (_, type, binding, barrel) => {
    const { tools, loads } = read({
      ...parts,
      ...barrel,
      "tools.ts": taking(type, `import type ${binding} from "./index.js";`),
    });
    expect([tools[0].input.required, loads]).toMatchObject([["a"], [{ kind: "narrow", files: 3 }]]);
  });
});

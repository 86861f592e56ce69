// What shapes a signature without being named in it. `read` holds the narrow load to the whole program's result.
import { describe, expect, test } from "vitest";
import { read, TSCONFIG, taking } from "../support/read.js";

const returning = (value, head) => `${head}\n/** @tool */ export function f() { return ${value}; }`;
const listing = (...files) => ({ "tsconfig.json": { ...TSCONFIG, files } });
const adding = (key) => `export {}; declare global { interface Shared { ${key}: 1 } }`;

/** A schema in a few words, as a type is written. */
function outline({ properties, required = [], items, anyOf, enum: values, const: value, type }) {
  if (anyOf ?? values) return anyOf?.map(outline).join("|") ?? values.join("|");
  if (!properties) return items ? `${outline(items)}[]` : String(value ?? type);
  const member = ([key, inner]) => `${key}${required.includes(key) ? "" : "?"}: ${outline(inner)}`;
  return `{ ${Object.entries(properties).map(member).join(", ")} }`;
}

function check(_title, files, expected, load = "narrow") {
  const { tools, reports, loaded } = read(files);
  expect([reports, outline(tools[0].output ?? tools[0].input), loaded]).toEqual([[], expected, load]);
}

describe("statements", () => {
  const guards = {
    "guards.ts": `export const isMode = (text: string): text is "a" | "b" => true;
      export function assertSet(value: unknown): asserts value {}
      export function stop(): never { throw 0 }`,
  };
  const head = `import { assertSet, isMode, stop } from "./guards.js"; declare const mode: string, region: string | undefined;`;
  test.each([
    [
      "a guard",
      {
        ...guards,
        "tools.ts": taking("typeof config", `${head} if (!isMode(mode)) throw 0; const config = { mode };`),
      },
      "{ mode: a|b }",
    ],
    [
      "a guard by another name",
      {
        ...guards,
        "tools.ts": taking(
          "typeof config",
          `${head} const ok = isMode(mode); if (!ok) throw 0; const config = { mode };`,
        ),
      },
      "{ mode: a|b }",
    ],
    [
      "a call that never returns",
      { ...guards, "tools.ts": returning("config", `${head} if (!region) stop(); const config = { region };`) },
      "{ region: string }",
    ],
    [
      "an assertion",
      { ...guards, "tools.ts": returning("config", `${head} assertSet(region); const config = { region };`) },
      "{ region: string }",
    ],
    [
      "an assertion of another name",
      {
        ...guards,
        "tools.ts": returning(
          "config",
          `${head} const has = region !== undefined; assertSet(has); const config = { region };`,
        ),
      },
      "{ region: string }",
    ],
    [
      "an assertion before a comma",
      {
        ...guards,
        "tools.ts": `${head} /** @tool */ export function f(a?: string) { const unused = (assertSet(a), 1); return { a }; }`,
      },
      "{ a: string }",
    ],
    [
      "a property given to a function",
      {
        "tools.ts": taking("Record<keyof typeof make.sizes, 1>", `import { make } from "./make.js";`),
        "make.ts": `import { sizes } from "./sizes.js"; export const make = () => {}; make.sizes = sizes;`,
        "sizes.ts": "export const sizes = { small: 1 };",
      },
      "{ small: 1 }",
    ],
    [
      "a property given to an object in JavaScript",
      {
        "tsconfig.json": { compilerOptions: { ...TSCONFIG.compilerOptions, allowJs: true } },
        "tools.js": returning(
          "config",
          `import { base } from "./base.js"; const config = {}; config.db = { ...base };`,
        ),
        "base.js": `export const base = { host: "" };`,
      },
      "{ db: { host: string } }",
    ],
  ])("%s", check);

  test("are left alone where every type is written", () => {
    const head = `import { start } from "./start.js"; const SIZE = 1; start(); const sizes = { small: SIZE }; if (sizes) start();`;
    const { reports } = read({ "tools.ts": taking("{ small: number }", head), "start.ts": "export function start( {" });
    expect(reports).toEqual([]);
  });
});

describe("globals", () => {
  const declared = {
    "env.d.ts": "declare var global: typeof globalThis;",
    "app.d.ts": "declare var settings: { a: 1 };",
  };
  test.each([
    [
      "through another name for the global object",
      { ...declared, "tools.ts": taking("typeof global.settings") },
      "{ a: 1 }",
    ],
    ["through window", { ...declared, "tools.ts": returning("{ ...window.settings }", "export {};") }, "{ a: 1 }"],
    [
      "through a copy of the global object",
      { ...declared, "tools.ts": taking("typeof all.settings", "const all = globalThis;") },
      "{ a: 1 }",
      "whole",
    ],
    [
      "behind a value of the same name",
      {
        "a.ts": adding("a"),
        "tools.ts": taking("Shared", "declare global { interface Shared { b: 1 } } const Shared = 1;"),
      },
      "{ a: 1, b: 1 }",
    ],
    [
      "of a recent library, in a test of structure",
      { "tools.ts": taking("string[] extends { at: unknown } ? { recent: 1 } : { old: 1 }") },
      "{ recent: 1 }",
    ],
    [
      "of a recent library, after `in`",
      { "tools.ts": `/** @tool */ export function f(a: 1[] | { id: 1 }) { return { b: "includes" in a ? 2 : a }; }` },
      "{ b: number|{ id: 1 } }",
    ],
    [
      "with bases from several files",
      {
        "tools.ts": taking("Shared"),
        "a.ts": `import "./b.js"; interface A { a: 1 } declare global { interface Shared extends A {} }`,
        "b.ts": "export {}; interface B { b: 1 } declare global { interface Shared extends B {} }",
      },
      "{ a: 1, b: 1 }",
      "whole",
    ],
  ])("%s", check);
});

describe("an augmentation", () => {
  const added = (specifier, declaration) => ({
    "added.ts": `export {}; declare module "${specifier}" { ${declaration} { added: 1 } }`,
  });
  test.each([
    [
      "of an export that was renamed on its way",
      {
        ...added("./index.js", "interface Options"),
        "tools.ts": taking('import("./chunk.js").Job["options"]'),
        "chunk.ts": "interface Inner { own: 1 } export interface Job { options: Inner } export type { Inner as I };",
        "named.ts": `export type { I as Options } from "./chunk.js";`,
        "index.ts": `export * from "./named.js";`,
      },
      "{ own: 1, added: 1 }",
    ],
    [
      "of a default export",
      {
        ...added("./own.js", "export default interface Any"),
        "tools.ts": taking("Own", `import type Own from "./own.js";`),
        "own.ts": "export default interface Named { own: 1 }",
      },
      "{ own: 1, added: 1 }",
    ],
    [
      "of a global namespace, through its module",
      {
        ...added("kit", "interface Options"),
        "tools.ts": taking("Kit.Options"),
        "kit.d.ts": `declare namespace Kit { interface Options { own: 1 } } declare module "kit" { export = Kit }`,
      },
      "{ own: 1, added: 1 }",
    ],
  ])("%s", check);
});

describe("a file that is reached only", () => {
  const tool = { "tools.ts": taking("Shared", adding("own")) };
  const dual = {
    "node_modules/dual/package.json": { exports: { import: "./a.mjs", require: "./a.cjs" } },
    "node_modules/dual/a.d.mts": adding("imported"),
    "node_modules/dual/a.d.cts": adding("required"),
    "node_modules/plain/index.d.ts": adding("plain"),
  };
  const from = (name, text) => ({
    ...tool,
    ...dual,
    ...listing("tools.ts", name),
    [name]: text,
    "far.ts": adding("far"),
  });
  test.each([
    [
      "by an import with a comment",
      from("main.ts", `await import(/* chunk */ "./far.js"); export {};`),
      "{ far: 1, own: 1 }",
    ],
    ["by an import with backticks", from("main.ts", "await import(`./far.js`); export {};"), "{ far: 1, own: 1 }"],
    ["by an odd reference", from("main.ts", `  /// <reference preserve="true" path="far" />`), "{ far: 1, own: 1 }"],
    ["by a JSDoc type", from("main.js", `/** @type {import("plain")} */ export let a;`), "{ plain: 1, own: 1 }"],
    ["by @import", from("main.js", `/** @import * as all from "plain" */ export let a;`), "{ plain: 1, own: 1 }"],
    [
      "by import() in CommonJS",
      from("main.cts", `export const load = () => import("dual");`),
      "{ imported: 1, own: 1 }",
    ],
    [
      "by an import type in CommonJS",
      from("main.cts", `export type All = typeof import("dual");`),
      "{ required: 1, own: 1 }",
    ],
    ["by require in an ES module", from("main.ts", `import all = require("dual");`), "{ required: 1, own: 1 }"],
    [
      "by a call that the compiler does not follow",
      from("main.ts", `export const all = require("plain");`),
      "{ own: 1 }",
    ],
  ])("%s", check);
});

describe("the surroundings of a tool", () => {
  const store = { "store.ts": "export class Store { name(id: string) { return id; } }" };
  const api = { "api.ts": "export interface Api { find(args: { query: string }): void }" };
  const method = "{ /** @tool */ find(args) {} }";
  test.each([
    [
      "its class, through `this` in a returned object",
      {
        ...store,
        "tools.ts": `import { Store } from "./store.js";
          export class Tools { store = new Store(); /** @tool */ f() { return { names: [""].map((id) => this.store.name(id)) }; } }`,
      },
      "{ names: string[] }",
    ],
    [
      "its object, through `this` in a returned object",
      {
        ...store,
        "tools.ts": `import { Store } from "./store.js";
          export const tools = { store: new Store(), /** @tool */ f() { return { name: this.store.name("") }; } };`,
      },
      "{ name: string }",
    ],
    [
      "what its object satisfies",
      { ...api, "tools.ts": `import type { Api } from "./api.js"; export const api = ${method} satisfies Api;` },
      "{ query: string }",
    ],
    [
      "its object's type",
      {
        ...api,
        "tools.ts": `import type { Api } from "./api.js"; export const all: { api: Api } = { api: ${method} };`,
      },
      "{ query: string }",
    ],
    [
      "its object's type in JavaScript",
      {
        ...api,
        "tsconfig.json": { compilerOptions: { ...TSCONFIG.compilerOptions, allowJs: true } },
        "tools.js": `/** @type {import("./api.js").Api} */\nexport const api = ${method};`,
      },
      "{ query: string }",
    ],
    [
      "a result of the same shape from another file",
      {
        "tools.ts": `import { failure } from "./z.js";
          /** @tool */ export function f(id: string) { if (!id) return failure(); return { message: "", ok: true }; }`,
        "z.ts": `export const failure = () => ({ ok: false, message: "" });`,
      },
      "{ message: string, ok: boolean }",
    ],
  ])("%s", check);
});

test.each([
  ["nobody wrote", returning("{ ...loose }", "declare const loose: any;"), "narrow"],
  ["may stand for a global", returning("{ ...all.Math }", "const all = globalThis;"), "whole"],
  ["is written", taking("{ a: any }"), "narrow"],
  ["a call gives", returning('{ a: JSON.parse("") }', ""), "narrow"],
])("an `any` that %s", (_, source, load) => {
  expect(read(source).loaded).toBe(load);
});

import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { MODULE_HEADER } from "../../src/read/options.js";
import { makeProject } from "../support/project.js";
import { read, readFolder, readOne, TSCONFIG } from "../support/read.js";

const marked = (name, parameters = "") => `/** @tool */ export function ${name}(${parameters}) {}`;
const names = ({ tools, reports }) => [...tools.map(({ name }) => name), ...reports.map(({ rule }) => rule)];
const nullable = { anyOf: [{ type: "string" }, { type: "null" }] };

test("Vite: a tsconfig with no files of its own, and references with their own paths", () => {
  const { tool, folder } = read({
    "tsconfig.json": { files: [], references: [{ path: "./tsconfig.app.json" }, { path: "./tsconfig.node.json" }] },
    "tsconfig.app.json": `{
      // Bundler mode
      "compilerOptions": { "moduleResolution": "bundler", "module": "esnext", "jsx": "react-jsx", "paths": { "@/*": ["./src/*"] }, },
      "include": ["src"],
    }`,
    "tsconfig.node.json": { include: ["scripts"] },
    "src/types.ts": "export interface Args { a: string }",
    "src/view.tsx": `import type { Args } from "@/types";\nconst view = <p>it's</p>;\n${marked("app", "args: Args")}`,
    "scripts/build.ts": marked("script"),
    "elsewhere/stray.ts": marked("stray"),
  });
  expect(Object.keys(tool)).toEqual(["app", "script"]);
  expect(tool.app.input.required).toEqual(["a"]);
  expect(tool.app.handler.tsconfig).toBe(path.join(folder, "tsconfig.app.json"));
  expect(readFolder(folder, { module: path.join(folder, "src/tools.gen.ts") }).importExtension).toBe("none");
});

test("a workspace: a linked package is read from its sources, built or not, and its tools stay its own", () => {
  const library = {
    composite: true,
    module: "nodenext",
    rootDir: "src",
    outDir: "dist",
    paths: { "#ids": ["./src/ids.ts"] },
  };
  const folder = makeProject({
    "packages/lib/package.json": {
      name: "@acme/lib",
      type: "module",
      exports: { ".": { types: "./dist/index.d.ts", default: "./dist/index.js" } },
    },
    "packages/lib/tsconfig.json": { compilerOptions: library, include: ["src"] },
    "packages/lib/src/index.ts": `import type { Id } from "#ids";\nexport interface Args { id: Id }\n${marked("ofLibrary")}`,
    "packages/lib/src/ids.ts": "/** @minLength 3 */ export type Id = string;",
    "packages/app/tsconfig.json": { extends: "@acme/tsconfig/base.json", references: [{ path: "../lib" }] },
    "packages/app/src/tools.ts": `import type { Args } from "@acme/lib";\n${marked("ofApp", "args: Args")}`,
    "node_modules/@acme/tsconfig/package.json": { name: "@acme/tsconfig" },
    "node_modules/@acme/tsconfig/base.json": TSCONFIG,
  });
  fs.symlinkSync(path.join(folder, "packages/lib"), path.join(folder, "node_modules/@acme/lib"), "junction");
  const check = () => {
    const result = readFolder(path.join(folder, "packages/app/src"));
    expect(names(result)).toEqual(["ofApp"]);
    expect(result.tool.ofApp.input.properties).toEqual({ id: { type: "string", minLength: 3 } });
  };
  check();
  fs.mkdirSync(path.join(folder, "packages/lib/dist"));
  fs.writeFileSync(path.join(folder, "packages/lib/dist/index.d.ts"), "export interface Args { stale: 1 }");
  check();
  expect(names(readFolder(folder))).toEqual(["ofApp", "ofLibrary"]);
});

describe("compiler options", () => {
  test.each([
    ["strict: false", { strict: false, strictNullChecks: false }],
    [
      "deprecated in TypeScript 6",
      {
        target: "es5",
        module: "amd",
        moduleResolution: "node",
        baseUrl: ".",
        outFile: "a.js",
        downlevelIteration: true,
      },
    ],
    [
      "removed long ago",
      { moduleResolution: "classic", importsNotUsedAsValues: "error", charset: "utf8", target: "es3" },
    ],
    ["of a later compiler", { checkers: 4, singleThreaded: true, target: "es2030", lib: ["es2030"], module: "node99" }],
  ])("%s", (_, compilerOptions) => {
    const { input } = readOne({
      "tsconfig.json": { compilerOptions },
      "types/index.ts": "export type Text = string | null;",
      "tools.ts": `import type { Text } from "./types"; import type { Int } from "toolgen";\n${marked("f", "a: Text, b: Set<Int>")}`,
    });
    expect(input.properties).toMatchObject({ a: nullable, b: { items: { type: "integer" } } });
  });

  test.each([
    ["broken JSON", '{\n  "include": ["src" "lib"]\n}', /tsconfig\.json:2:21: .*expected/],
    ["a missing base", { extends: "./gone.json" }, /gone\.json/],
    ["a missing base package", { extends: "@gone/tsconfig" }, /@gone\/tsconfig/],
    ["include as text", { include: "src" }, /'include'/],
  ])("%s is refused with its place", (_, tsconfig, message) => {
    expect(() => read({ "tsconfig.json": tsconfig, "tools.ts": marked("f") })).toThrow(message);
  });
});

test("with no tsconfig, every kind of source is read, and tests, build output and packages are not", () => {
  const result = read({
    "tsconfig.json": undefined,
    "a.ts": `import type { B } from "./lib/b.mts";\n${marked("ts", "b: B, url: URL")}`,
    "lib/b.mts": `export type B = string | null;\n${marked("mts")}`,
    "lib/c.cts": marked("cts"),
    "lib/d.tsx": marked("tsx"),
    "lib/e.mjs": marked("mjs"),
    "src/build/steps.ts": marked("inBuildFolder"),
    "a.js": marked("compiledTwin"),
    "bundle.js": `${marked("bundled")}\n//# sourceMappingURL=bundle.js.map`,
    "dist/a.js": marked("built"),
    "dist/a.d.ts": "/** @tool */ export declare function declared(): void;",
    "a.test.ts": marked("tested"),
    "tests/helper.ts": marked("testHelper"),
    "lib/__tests__/x.ts": marked("jest"),
    ".cache/x.ts": marked("cached"),
    "node_modules/pack/index.ts": marked("packaged"),
    "old.gen.ts": `${MODULE_HEADER}\n${marked("generated")}`,
  });
  expect(names(result)).toEqual(["cts", "inBuildFolder", "mjs", "mts", "ts", "tsx"]);
  expect(result.tool.ts.input.properties.b).toEqual(nullable);
  expect(result.importExtension).toBe("ts");
});

test("JavaScript typed with JSDoc, as an ES module and as CommonJS", () => {
  const { tool, reports } = read({
    "tsconfig.json": undefined,
    "jsconfig.json": { compilerOptions: { module: "nodenext", types: [] } },
    "types.js": `/**
 * A postal address.
 * @typedef {object} Address
 * @property {string} street - With the number. @minLength 1
 * @property {"de" | "at"} [country] Where.
 */
export {};`,
    "ship.js": `/** @import { Int } from "toolgen" */
/**
 * Ships.
 * @tool
 * @param {import("./types.js").Address} to
 * @param {Int} [count] - How many.
 * @returns {Promise<{ id: string }>} The parcel.
 */
export async function ship(to, count = 1) { return { id: "" }; }
/**
 * @tool
 * @param {object} options
 * @param {string} options.text - The text.
 */
export const note = ({ text }) => {};`,
    "old.cjs": `/** @tool\n@param {number} n */\nfunction twice(n) { return n * 2; }\nmodule.exports = { twice };`,
    "older.cjs": `/** @tool\n@param {string} s */\nexports.echo = function (s) { return s; };`,
  });
  expect(reports).toEqual([]);
  expect(tool.ship.input.properties).toEqual({
    to: {
      type: "object",
      description: "A postal address.",
      properties: {
        street: { type: "string", description: "With the number.", minLength: 1 },
        country: { type: "string", description: "Where.", enum: ["de", "at"] },
      },
      required: ["street"],
      additionalProperties: false,
    },
    count: { type: "integer", description: "How many.", default: 1 },
  });
  expect(Object.keys(tool.ship.output.properties)).toEqual(["id"]);
  expect(tool.note.input.properties).toEqual({ text: { type: "string", description: "The text." } });
  expect([tool.twice.handler.exportPath, tool.echo.handler.exportPath]).toEqual([["twice"], ["echo"]]);
  expect([tool.twice.binding.result, tool.echo.binding.result]).toEqual(["wrapped", "text"]);
});

test("spaces and other scripts in paths, names and comments; a BOM; UTF-16", () => {
  const { tool, reports } = read({
    "my app/도구 (1)/[id].ts": `\uFEFF/** 날씨를 알려 줍니다.\n@tool weather\n@param 도시 - 都市の名前 */\nexport function 날씨(도시: string) {}`,
    "wide.ts": Buffer.from(`\uFEFF/** Größe. @tool */ export function wide() {}`, "utf16le"),
  });
  expect(reports).toEqual([]);
  expect(tool.weather).toMatchObject({
    description: "날씨를 알려 줍니다.",
    input: { properties: { 도시: { description: "都市の名前" } } },
  });
  expect(tool.wide.description).toBe("Größe.");
});

describe("choosing files", () => {
  const files = {
    "tsconfig.json": { ...TSCONFIG, files: ["src/main.ts"] },
    "src/main.ts": `import "./(shop)/a.js";\nexport { one } from "./pair.js";`,
    "src/(shop)/a.ts": marked("imported"),
    "src/pair.ts": `${marked("one")}\n${marked("two")}`,
    "src/alone.ts": marked("alone"),
    "src/x.test.ts": marked("inTest"),
  };

  test.each([
    ["a tsconfig's files bring those they import", {}, ["imported", "one", "two"]],
    ["a folder", { include: ["src"] }, ["alone", "imported", "one", "two"]],
    ["a folder whose name looks like a glob", { include: ["src/(shop)"] }, ["imported"]],
    ["a glob", { include: ["src/{alone,x.test}.ts"] }, ["alone"]],
    ["a test file by name", { include: ["src/x.test.ts"] }, ["inTest"]],
    ["a barrel means what it exports", { include: ["src/main.ts"] }, ["one"]],
    ["exclude", { include: ["src"], exclude: ["**/pair.ts", "src/(shop)"] }, ["alone"]],
    ["nothing", { include: ["src/*.mts"] }, ["no-tools-found"]],
  ])("%s", (_, patterns, expected) => {
    const folder = makeProject(files);
    const absolute = Object.entries(patterns).map(([key, list]) => [
      key,
      list.map((pattern) => path.join(folder, pattern)),
    ]);
    expect(names(readFolder(folder, Object.fromEntries(absolute)))).toEqual(expected);
  });

  test("a path that does not exist is refused", () => {
    const folder = makeProject(files);
    expect(() => readFolder(folder, { include: [path.join(folder, "src/gone.ts")] })).toThrow(/gone\.ts: no such file/);
  });

  test("finding no tool says where it looked", () => {
    expect(read("export const a = 1;").reports[0].message).toContain("the 1 source file of tsconfig.json");
  });
});

describe.each([
  ["NFC", "NFD"],
  ["NFD", "NFC"],
])("accents in %s on disk and in %s in the settings", (onDisk, inSettings) => {
  const files = {
    [`${"café".normalize(onDisk)}/tsconfig.lib.json`]: { include: ["."] },
    [`${"café".normalize(onDisk)}/a.ts`]: marked("a"),
    [`${"café".normalize(onDisk)}/${"été".normalize(inSettings)}/b.ts`]: marked("b"),
    "c.ts": marked("c"),
  };
  const spelt = (settings) => JSON.stringify(settings).normalize(inSettings);

  test.each([
    [{ include: ["café"] }, ["a", "b"]],
    [{ include: ["**/café/été/*.ts"] }, ["b"]],
    [{ exclude: ["café"] }, ["c"]],
    [{ files: ["café/été/b.ts"] }, ["b"]],
    [{ files: [], references: [{ path: "café/tsconfig.lib.json" }] }, ["a", "b"]],
  ])("the tsconfig %j", (settings, expected) => {
    expect(names(read({ ...files, "tsconfig.json": spelt(settings) }))).toEqual(expected);
  });

  test.each([
    ["include", "café", ["a", "b"]],
    ["include", "café/*.ts", ["a"]],
    ["exclude", "café", ["c"]],
    ["exclude", "**/café/été", ["a", "c"]],
  ])("the option %s %j", (option, pattern, expected) => {
    const folder = makeProject(files);
    const result = readFolder(folder, { [option]: [path.join(folder, pattern.normalize(inSettings))] });
    expect(names(result)).toEqual(expected);
  });

  // On macOS a folder answers to both forms, and is listed under one.
  test("an excluded folder that exists in the form of the settings too", () => {
    const twin = "café".normalize(inSettings);
    const folder = makeProject({ ...files, [`${twin}/d.ts`]: marked("d") });
    expect(names(readFolder(folder, { exclude: [path.join(folder, twin)] }))).toEqual(["c"]);
  });
});

describe("a name that means something else in a URL", () => {
  const sources = {
    "c#/a.ts": marked("a") + marked("twin"),
    "100%/b.ts": marked("b"),
    "plain é/c.ts": marked("c"),
  };
  const placesWith = (files, module) => {
    const folder = makeProject({ ...sources, "tsconfig.json": TSCONFIG, ...files });
    return readFolder(folder, { module: module && path.join(folder, module) }).places;
  };
  const [inPercent, inHash] = ["100%/b.ts", "c#/a.ts"].map((file) =>
    expect.stringContaining(`unimportable-path ${file}:1`),
  );

  test("is reported once for each file that an ES module would import through it", () => {
    expect(placesWith({}, "tools.gen.ts")).toEqual([inHash, inPercent]);
    expect(placesWith({ "package.json": {} }, "tools.gen.js")).toEqual([inHash, inPercent]);
    expect(placesWith({}, "c#/tools.gen.ts")).toEqual([inPercent]);
  });

  test("is no fault for CommonJS, or with no module", () => {
    expect(placesWith({ "package.json": { type: "commonjs" } }, "tools.gen.ts")).toEqual([]);
    expect(placesWith({}, "tools.gen.cts")).toEqual([]);
    expect(placesWith({})).toEqual([]);
  });
});

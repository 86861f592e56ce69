import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Reader } from "../../src/read/reader.js";
import { makeProject, toolgen } from "../support/project.js";
import { read, readFolder, TSCONFIG, taking } from "../support/read.js";

const marked = (name) => `/** Does a thing. @tool */ export function ${name}() {}`;
const latin1 = (text) => Buffer.from(text, "latin1");
const conflict = (ours, theirs) =>
  [`${"<".repeat(7)} HEAD`, ours, "=".repeat(7), theirs, `${">".repeat(7)} other`, ""].join("\n");
const usingArgs = (from) => taking("Args", `import type { Args } from "${from}";`);
const outcome = ({ tools, places }) => [...tools.map(({ name }) => name), ...places.slice(0, 1)];

describe("a source that does not parse", () => {
  test.each([
    ["a conflict before the mark", conflict("const a = 1;", "const a = 2;") + marked("lost"), "1:1"],
    ["a conflict around the mark", conflict("", marked("lost")), "1:1"],
    ["an open template", `const a = \`;\n${marked("lost")}`, "2:53"],
  ])("is an error if it has %s", (_, text, place) => {
    const { places } = read({ "a.ts": marked("kept"), "b.ts": text });
    expect(places[0]).toBe(`syntax-error b.ts:${place}`);
    expect(new Set(places).size).toBe(places.length);
  });

  test("hides no file that only it imports", () => {
    const result = read({
      "tsconfig.json": { ...TSCONFIG, files: ["main.ts"] },
      "main.ts": conflict('import "./a.js";', 'import "./b.js";'),
      "a.ts": marked("a"),
      "b.ts": marked("b"),
    });
    expect(outcome(result)).toEqual(["a", "b"]);
  });

  test("is an error in a barrel only if tools are looked for through it", () => {
    const folder = makeProject({
      "tsconfig.json": TSCONFIG,
      "index.ts": conflict('export * from "./a.js";', 'export * from "./b.js";'),
      "a.ts": marked("a"),
      "b.ts": marked("b"),
    });
    expect(outcome(readFolder(folder, { include: [path.join(folder, "index.ts")] }))).toEqual([
      "a",
      "syntax-error index.ts:1:1",
    ]);
    expect(outcome(readFolder(folder, { include: [folder] }))).toEqual(["a", "b"]);
  });
});

describe("a source that is not UTF-8", () => {
  const inPackage = (text) => ({ "tools.ts": usingArgs("pack"), "node_modules/pack/index.d.ts": latin1(text) });
  test.each([
    ["holds a mark", { "tools.ts": latin1(taking('"café"')) }, ["syntax-error tools.ts:2:42"]],
    [
      "holds a tool's type",
      { "tools.ts": usingArgs("./args.js"), "args.ts": latin1('export type Args = { a: "é" };') },
      ["syntax-error args.ts:1:26"],
    ],
    [
      "is a package's, inside the type",
      inPackage('export type Args = { a: "é" };'),
      ["syntax-error node_modules/pack/index.d.ts:1:26"],
    ],
    ["is a package's, outside the type", inPackage("// © René\nexport type Args = { a: 1 };"), []],
  ])("and %s", (_, files, places) => {
    expect(read(files).places).toEqual(places);
  });

  test("is refused as a tsconfig only where a setting is garbled", () => {
    const reading = (text) => read({ "tsconfig.json": latin1(text), "a.ts": marked("a"), "café/b.ts": marked("b") });
    expect(outcome(reading("// café\n{}"))).toEqual(["a", "b"]);
    expect(() => reading('{ "include": ["a.ts", "café"] }')).toThrow(/tsconfig\.json: .*save it as UTF-8/);
  });
});

test("a broken, Latin-1 or huge file that has no mark and that no tool needs stops nothing", () => {
  const folder = makeProject({
    "tools.ts": `import "./font.js"; import "./broken.js"; import "./old.js";\n${marked("a")}`,
    "broken.ts": conflict("export const a = 1;", "export const a = 2;"),
    "old.ts": latin1("// café\nconst old = 1;"),
    "font.ts": `const font = "${"AAEC".repeat(2_250_000)}"; export * from "./old.js";`,
  });
  const { tools, reports } = new Reader().read({ root: folder });
  expect([tools.length, reports]).toEqual([1, []]);
});

describe.skipIf(process.platform === "win32")("what cannot be read", () => {
  test.each([
    ["src/b.ts", true],
    ["src/global.d.ts", true],
    ["src/more", true],
    ["data/postgres", false],
  ])("%s is an error that names it, unless it is excluded: %s", (name, isError) => {
    const folder = makeProject({
      "src/a.ts": marked("a"),
      "src/b.ts": marked("b"),
      "src/global.d.ts": "",
      "data/postgres/PG_VERSION": "17",
      "src/more/c.ts": marked("c"),
    });
    const entry = path.join(folder, name);
    fs.chmodSync(folder, 0o755);
    fs.chmodSync(entry, 0);
    onTestFinished(() => fs.chmodSync(entry, 0o755));
    const reportsOf = (options) => {
      // Root can read anything.
      const isRoot = process.geteuid() === 0;
      if (isRoot) process.seteuid(65534);
      try {
        return new Reader().read({ root: folder, ...options }).reports;
      } finally {
        if (isRoot) process.seteuid(0);
      }
    };
    const report = { file: entry, message: expect.stringContaining("permission is denied") };
    expect(reportsOf({})).toMatchObject(isError ? [report] : []);
    expect(reportsOf({ exclude: [entry] })).toEqual([]);
  });
});

test("gen --verbose says which load ran and why, also from the cache", async () => {
  const cwd = makeProject({ "tsconfig.json": TSCONFIG, "tools.ts": marked("a") });
  const said = async (...flags) => (await toolgen(["gen", "--verbose", ...flags], { cwd })).stderr;
  const narrow = "Narrow load of tsconfig.json: 1 file, because no signature depends on any other.";
  expect(await said()).toContain(narrow);
  const again = await said();
  expect(again).toContain("Cached");
  expect(again).toContain(narrow);
  expect(await said("--full")).toContain("Whole load of tsconfig.json: 1 file, because --full asks for it.");
});

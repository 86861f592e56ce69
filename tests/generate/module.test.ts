import path from "node:path";
import vm from "node:vm";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import { MODULE_HEADER } from "../../src/read/options.js";
import {
  expectReport,
  expectToCompileAndRun,
  projectWithModule,
  render,
  sources,
  strictest,
  toolsIn,
} from "../support/handler-kinds.js";
import { makeProject, run, tsc, writeFiles } from "../support/project.js";
import { expectTypedInputs } from "../support/typed-inputs.js";

test("a misspelt argument does not compile, and untyped code still does", () => expectTypedInputs(7));

describe("a module with every kind of handler", () => {
  test("compiles with TypeScript 7, and runs", () => expectToCompileAndRun(7));

  test("bundles for a browser, and runs there with or without code generation", async () => {
    const options = {
      entryPoints: ["src/main.ts"],
      absWorkingDir: projectWithModule(),
      platform: "browser",
      globalName: "main",
    };
    const { metafile, outputFiles } = await build({ ...options, bundle: true, write: false, metafile: true });
    expect(
      Object.keys(metafile.inputs).filter((file) => /dist\/typescript\/|^node:|dist\/(read|lint|cli)\//.test(file)),
    ).toEqual([]);
    expect(Object.values(metafile.outputs).flatMap(({ imports }) => imports)).toEqual([]);
    for (const strings of [true, false]) {
      const context = vm.createContext({ URL, TextEncoder, setTimeout, clearTimeout }, { codeGeneration: { strings } });
      expectReport(await vm.runInContext(`${outputFiles[0].text}; main.report()`, context));
    }
  });
});

describe("stricter settings", () => {
  const { "src/a.ts": a, "src/tracker.ts": tracker } = sources;
  const isolated = { ...strictest, isolatedDeclarations: true, noEmit: true };

  test.each([
    ["verbatim ES modules", "module", "js", { module: "nodenext", verbatimModuleSyntax: true }],
    ["CommonJS", "commonjs", "js", { module: "nodenext" }],
    ["a bundler", "module", "none", { module: "preserve", verbatimModuleSyntax: true }],
    ["imports that end in .ts", "module", "ts", { module: "nodenext", allowImportingTsExtensions: true }],
  ])("%s", async (_, type, importExtension, settings) => {
    const folder = makeProject({
      ...{ "package.json": { type }, "src/a.ts": a, "src/tracker.ts": tracker },
      "tsconfig.json": { compilerOptions: { ...isolated, ...settings } },
    });
    const tools = toolsIn(folder).filter(({ handler }) => /(a|tracker)\.ts$/.test(handler.file));
    writeFiles(folder, {
      "src/all.ts": render(folder, { file: "src/all.ts", importExtension }, tools),
      "src/one.ts": render(folder, { file: "src/one.ts", importExtension }, tools.slice(0, 1)),
    });
    expect(await tsc(7, [], { cwd: folder })).toMatchObject({ stdout: "", code: 0 });
  });
});

test("the text is the same in any folder, and names none", () => {
  const text = render(path.resolve("/first/place"));
  expect(text).toBe(render(path.resolve("/second")));
  expect(text.split("\n")[0]).toBe(MODULE_HEADER);
  expect(text).not.toMatch(/first|origins|\u2028|\u202e/);
});

test("a JavaScript module has no types", async () => {
  const folder = makeProject({ "src/d.js": sources["src/d.js"] });
  const tools = toolsIn(folder).filter(({ name }) => name === "plain");
  writeFiles(folder, { "tools.gen.mjs": render(folder, { file: "tools.gen.mjs" }, tools) });
  const script =
    'import("./tools.gen.mjs").then((m) => m.createTools().call("plain", {})).then((r) => console.log(r.value))';
  expect((await run(process.execPath, ["-e", script], { cwd: folder })).stdout).toBe("d\n");
});

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { generate } from "../../src/compiler.js";
import { expectStaleModuleNotToCompile } from "../support/existing-signatures.js";
import { TSCONFIG, toolSource } from "../support/install-copy.js";
import { makeProject, repository, run, writeFiles } from "../support/project.js";

function project(files = {}) {
  const cwd = makeProject({ "tsconfig.json": TSCONFIG, "src/a.ts": toolSource("alpha"), ...files });
  const gen = (options) => generate({ cwd, cache: false, ...options });
  const stale = async (options) => {
    const { ok, findings } = await gen(options);
    return [ok, ...findings.filter(({ rule }) => rule === "stale-output").map(({ message }) => message)];
  };
  return { cwd, gen, stale };
}

test("a module stops compiling once its handlers' parameters change", () => expectStaleModuleNotToCompile(7));

test("a module stops running once two parameters of one type change places", async () => {
  const source = (list) => `/** Pays. @tool */ export const pay = (${list}) => payer + " paid " + payee;`;
  const { cwd, gen } = project({ "src/pay.js": source("payer, payee") });
  await gen({ module: "tools.gen.mjs", paths: ["src/pay.js"] });
  const script = 'import("./tools.gen.mjs").then((m) => m.createTools())';
  expect(await run(process.execPath, ["-e", script], { cwd })).toMatchObject({ code: 0 });
  writeFiles(cwd, { "src/pay.js": source("payee, payer") });
  const { stderr } = await run(process.execPath, ["-e", script], { cwd });
  expect(stderr).toContain("The parameter payee of the tool pay has changed its place; run toolgen gen.");
});

describe("a module that a flag wrote", () => {
  test.each(["src/ai.ts", "tools.gen.mjs"])(
    "%s is a warning of gen and an error of --check once stale",
    async (module) => {
      const { cwd, gen, stale } = project({ "src/b.ts": toolSource("beta") });
      await gen({ module, strict: true });
      expect(await stale()).toEqual([true]);
      writeFiles(cwd, { "src/a.ts": toolSource("alpha", { type: "boolean" }), "src/b.ts": toolSource("gamma") });
      const message = `${module} is not in the configuration, and is stale: changed alpha; added gamma; removed beta`;
      expect(await stale()).toEqual([true, message]);
      expect(await stale({ check: true })).toEqual([false, message]);
      expect((await gen()).findings.at(-1).hint).toContain(`--module ${module} --strict`);
      await gen({ module });
      expect(await stale({ check: true })).toEqual([true]);
    },
  );

  test("is judged only on its own tools if flags chose them, and not at all in a project of its own", async () => {
    const { cwd, gen, stale } = project({ "src/b.ts": toolSource("beta"), "src/inner/package.json": {} });
    await gen({ module: "src/inner/tools.gen.ts" });
    await gen({ module: "src/some.ts", paths: ["src/a.ts"] });
    writeFiles(cwd, { "b.json": { include: ["src/b.ts"], outputs: [], module: "src/b.gen.ts" } });
    await gen({ config: "b.json" });
    writeFiles(cwd, { "src/c.ts": toolSource("gamma") });
    expect(await stale()).toEqual([true]);
    writeFiles(cwd, { "src/a.ts": toolSource("alpha", { type: "boolean" }) });
    expect(await stale()).toEqual([true, "src/some.ts is not in the configuration, and is stale: changed alpha"]);
  });

  test("is not stale for having format 1", async () => {
    const cwd = makeProject();
    fs.cpSync(path.join(repository, "tests/formats/1"), cwd, { recursive: true });
    const { module: _module, ...config } = JSON.parse(fs.readFileSync(path.join(cwd, "toolgen.config.json"), "utf8"));
    writeFiles(cwd, { "toolgen.config.json": config });
    const stale = async () => (await generate({ cwd })).findings.filter(({ rule }) => rule === "stale-output");
    expect(await stale()).toEqual([]);
    const source = fs.readFileSync(path.join(cwd, "tools.ts"), "utf8");
    writeFiles(cwd, { "tools.ts": source.replace("asText: boolean", "asText: string") });
    expect(await stale()).toMatchObject([{ message: expect.stringMatching(/changed show$/) }]);
  });
});

test("a formatter's layout is told apart from a changed tool", async () => {
  const odd = `/** Says "it's" // and {more}. Use it once. @tool */
    export function odd(args: { /** Large. @maximum 1e21 */ "a-b": number; /** Small. */ c?: "x" | "y'" }) {}`;
  const { cwd, gen, stale } = project({ "src/odd.ts": odd, "toolgen.config.json": { module: "src/m.ts" } });
  await gen();
  const style = ["--line-width=40", "--indent-style=tab", "--javascript-formatter-quote-style=single"];
  const formatted = execFileSync(
    path.join(repository, "node_modules/.bin/biome"),
    ["format", "--stdin-file-path=m.ts", "--semicolons=as-needed", "--trailing-commas=none", ...style],
    { cwd, input: fs.readFileSync(path.join(cwd, "src/m.ts")), encoding: "utf8" },
  );
  writeFiles(cwd, { "src/m.ts": formatted });
  expect(await stale({ check: true })).toEqual([false, expect.stringContaining("tools are the same, but its layout")]);
  writeFiles(cwd, { "src/m.ts": formatted.replace("Small.", "Tiny.") });
  expect(await stale({ check: true })).toEqual([false, "src/m.ts is stale: changed odd"]);
});

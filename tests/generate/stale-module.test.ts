import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { beforeAll, describe, expect, test } from "vitest";
import { generate } from "../../src/compiler.js";
import { expectStaleModuleNotToCompile } from "../support/existing-signatures.js";
import { TSCONFIG, toolSource } from "../support/install-copy.js";
import { makeProject, repository, run, toolgen, writeFiles } from "../support/project.js";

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

describe("a module beside its sources", () => {
  const WRAPPERS = `const logged = <A extends unknown[], R>(run: (...args: A) => R) => (...args: A): R => run(...args);
    const timed = (run: any, _: unknown) => function (this: unknown, ...args: unknown[]) { return run.apply(this, args); };`;
  const pay = `${WRAPPERS}
    export function audit(payer: string, payee: string) { return move(payer, payee); }
    function move(payer: string, payee: string): string { return payer + " pays " + payee; }
    /** Pays. @tool */ export const wrapped = logged(move);
    /** Lends. @tool */ export const inline = logged((lender: string, /* Who gets it. */ debtor: string) => lender + debtor);
    /** Subtracts. @tool */ export const minus = (a: number, b: number) => a - b;
    export class Bank { /** Sends. @tool */ @timed static send(from: string, into: string): string { return from + into; } }
    /**
     * Closes the account.
     * @tool
     * @scope accounts:write
     */
    export function close(): void {}
    /** Erases it all. @tool */ export function erase(): void {}`;
  const start = 'import("./src/tools.gen.ts").then((m) => console.log(m.createTools().names.length))';
  const files = {
    "src/pay.ts": pay,
    "src/main.ts": start.replace("./src/", "./"),
    "toolgen.config.json": { module: "src/tools.gen.ts" },
  };
  const shared = {};
  beforeAll(async () => {
    Object.assign(shared, project(files));
    expect((await shared.gen()).ok).toBe(true);
  });

  /** Starts from another folder, as an MCP host does. */
  function startAfter(before, after) {
    expect(pay).toContain(before);
    writeFiles(shared.cwd, { "src/pay.ts": pay.replace(before, after) });
    return run(process.execPath, ["--import", "tsx", path.join(shared.cwd, "src/main.ts")]);
  }

  test.each([
    ["move(payer: string, payee: string)", "move(payee: string, payer: string)", "parameters have changed"],
    [
      "(lender: string, /* Who gets it. */ debtor: string)",
      "(debtor: string, lender: string)",
      "parameters have changed",
    ],
    ["logged(move)", "logged(audit)", "parameters have changed"],
    ["(a: number, b: number)", "(b: number, a: number)", "parameters have changed"],
    ["(from: string, into: string)", "(into: string, from: string)", "parameters have changed"],
    ["Erases it all. @tool", "Erases it all. @tool @confirm", "@confirm or a @scope has changed"],
    ["@scope accounts:write", "@scope accounts:write\n     * admin", "@confirm or a @scope has changed"],
    ["export class Bank", "/** @scope bank */ export class Bank", "@confirm or a @scope has changed"],
  ])("does not start once %j has become %j", async (before, after, message) => {
    const { code, stderr } = await startAfter(before, after);
    expect([code, stderr]).toEqual([1, expect.stringMatching(new RegExp(`${message}.*src/pay.ts.*run toolgen gen`))]);
  });

  test.each([
    ["move(payer: string, payee: string)", "move(\r\n  payer: string, // Who pays.\r\n  payee: string,\r\n)"],
    ['payer + " pays " + payee', "`${payee} is paid by ${payer}`"],
    ["Closes the account.", "Shuts the account."],
    ["Closes the account.", "Closes the account, with no `@confirm`."],
    ["logged((lender", "logged(async (lender"],
  ])("still starts once %j has become %j", async (before, after) => {
    expect(await startAfter(before, after)).toMatchObject({ code: 0, stdout: "7\n" });
  });

  test("an older build still starts, since its handlers are as old as it is", async () => {
    const { cwd, gen } = project(files);
    await gen();
    buildSync({
      absWorkingDir: cwd,
      entryPoints: ["src/main.ts"],
      outfile: "dist/main.js",
      bundle: true,
      format: "esm",
      packages: "external",
      target: "node20",
    });
    writeFiles(cwd, { "src/pay.ts": pay.replace("Erases it all. @tool", "Erases it all. @tool @confirm") });
    expect(await run(process.execPath, ["dist/main.js"], { cwd })).toMatchObject({ code: 1 });
    await gen();
    expect(await run(process.execPath, ["dist/main.js"], { cwd })).toMatchObject({ code: 0, stdout: "7\n" });
  });
});

test("gen says that only --module keeps such a module fresh, when it writes one", async () => {
  const { cwd } = project();
  const gen = async () => (await toolgen(["gen", "--module", "src/ai.ts"], { cwd })).stderr;
  expect([await gen(), await gen()]).toEqual([
    expect.stringContaining('With "module": "src/ai.ts" in the configuration'),
    "",
  ]);
});

test("a module of an older format is stale", async () => {
  const cwd = makeProject();
  fs.cpSync(path.join(repository, "tests/formats/1"), cwd, { recursive: true });
  const { findings } = await generate({ cwd, check: true });
  expect(findings.map(({ message }) => message)).toContain(
    "tools.gen.ts is stale: it was written by an older toolgen, or is damaged",
  );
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
  expect(await stale({ check: true })).toEqual([
    false,
    expect.stringContaining("tools are the same, but its code or layout"),
  ]);
  writeFiles(cwd, { "src/odd.ts": odd.replace("Small.", "Tiny.") });
  expect(await stale({ check: true })).toEqual([
    false,
    "tools.json is stale: changed odd",
    "src/m.ts is stale: the tools have changed",
  ]);
});

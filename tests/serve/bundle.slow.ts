import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { generate } from "../../src/generate/generate.js";
import { clientKinds, connect, eventually, start } from "../support/mcp.js";
import { makeProject, run, toolgen } from "../support/project.js";
import { expectShop, shopWithSetup } from "./fixtures.js";

const cwd = makeProject(shopWithSetup, { packages: ["zod"] });
const empty = makeProject();
const server = path.join(empty, "server.mjs");

beforeAll(async () => {
  for (const name of fs.readdirSync(empty)) fs.rmSync(path.join(empty, name), { recursive: true });
  const { code, stdout } = await toolgen(["bundle", "--out", server], { cwd });
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/server.mjs: 4 tools, \d\.\d MB\n$/) });
});

test("is one small file with no compiler, and does not name the folder it was made in", () => {
  const code = fs.readFileSync(server, "utf8");
  expect(fs.readdirSync(empty)).toEqual(["server.mjs"]);
  expect(code.startsWith("#!/usr/bin/env node\n")).toBe(true);
  expect(Buffer.byteLength(code)).toBeLessThan(2_000_000);
  // Long strings are cut into lines.
  const joined = code.replaceAll("\\\n", "");
  const unwanted = ["createSourceFile", "ts-morph", "esbuild", "tsx/", path.basename(cwd)];
  expect(unwanted.filter((text) => joined.includes(text))).toEqual([]);
});

test.each(clientKinds)(
  "serves a %s client on stdio, with what modules print kept out of the protocol",
  async (kind) => {
    const session = await connect(kind, { args: [server, "--db", "main"] });
    await expectShop(session, "local");
    expect(session.seen).toMatchObject({ errors: [], stderr: expect.stringContaining("while loading") });
  },
);

test("serves every client with --http, and stops on a signal", async () => {
  const { child, output, exited } = start([server, "--db", "--http=0", "main"], { cwd: empty });
  const url = await eventually(() => / at (http:\S+)\n/.exec(output.stderr)[1]);
  for (const kind of clientKinds) await expectShop(await connect(kind, { url, headers: { "x-user": kind } }), kind);
  child.kill();
  if (process.platform !== "win32") expect(await exited).toBe(0);
});

test("exits at the end of its input despite an open timer, and with 2 if it cannot start", async () => {
  expect(await run(process.execPath, [server], { cwd: empty })).toMatchObject({ code: 0, stdout: "" });
  const open = await run(process.execPath, [server, "--http", "0", "--host", "0.0.0.0"], {
    env: { TOOLGEN_TOKEN: "" },
  });
  expect(open).toMatchObject({ code: 2, stderr: expect.stringContaining("needs a bearer token") });
});

test.each([
  ["setup.ts", "a bundle is an ES module"],
  ["mine.mjs", "will not overwrite mine.mjs"],
])("refuses --out %s", async (out, message) => {
  fs.writeFileSync(path.join(cwd, "mine.mjs"), "export {};");
  expect(await toolgen(["bundle", "--out", out], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test.each([undefined, ["."]])("a bundle among JavaScript sources is not read, with paths %j", async (paths) => {
  const marked = "\n/** Say a word. @tool */\nexport function say() {}";
  const header = fs.readFileSync(server, "utf8").split("\n", 2).join("\n");
  const folder = makeProject({ "say.js": marked, "server.mjs": header + marked });
  expect(await generate({ cwd: folder, paths, cache: false })).toMatchObject({ ok: true, tools: ["say"] });
});

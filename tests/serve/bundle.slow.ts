import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { generate } from "../../src/generate/generate.js";
import { clientKinds, connect, eventually, start, textOf } from "../support/mcp.js";
import { makeProject, run, toolgen } from "../support/project.js";
import { expectShop, shopWithSetup, toolModule } from "./fixtures.js";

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

const bundled = async (files, flags = []) => {
  const [folder, out] = [makeProject(files), path.join(makeProject(), "server.mjs")];
  return { out, ...(await toolgen(["bundle", "--out", out, ...flags], { cwd: folder })) };
};

test.each(clientKinds)(
  "a program that a handler starts neither writes to a %s client nor reads from it",
  async (kind) => {
    const body = `const say = (word: string) => ["-e", "fs.readFileSync(0); fs.writeSync(1, '" + word + " ')"];
    spawnSync(process.execPath, say("one"), { stdio: "inherit" });
    execFileSync(process.execPath, say("two"), { stdio: [0, 1, 2] });
    execSync("echo three", { stdio: [null, process.stdout] });
    return once(spawn(process.execPath, say("four"), { stdio: ["inherit", "inherit", "pipe"] }), "exit").then(() => "built");`;
    const imports =
      'import { execFileSync, execSync, spawn, spawnSync } from "node:child_process"; import { once } from "node:events";';
    const { out } = await bundled({ "tools.ts": toolModule("build", body, { imports, returns: "Promise<string>" }) });
    const { call, seen } = await connect(kind, { args: [out] });
    expect(textOf(await call("build"))).toBe("built");
    await eventually(() =>
      expect(seen).toMatchObject({ errors: [], stderr: expect.stringMatching(/one two three\s+four/) }),
    );
  },
);

const LOCATED = `import fs from "node:fs"; import path from "node:path"; import { createRequire } from "node:module";
import { fileURLToPath } from "node:url"; const here = path.dirname(fileURLToPath(import.meta.url));`;

test("what createRequire loads is included, and a path to nothing yet is the bundle's own", async () => {
  const imports = `${LOCATED} const require = createRequire(import.meta.url), load = createRequire(import.meta.url);
    if (fileURLToPath(import.meta.url) === process.argv[1]) throw new Error("run as a script");`;
  const body = `fs.existsSync(path.join(here, "saved.json")) || fs.existsSync(path.join("/", "tmp"));
    return [require("./a.json"), load("./b.cjs"), createRequire(import.meta.url)("./a.json"), typeof require.cache].join();`;
  const { out, stderr } = await bundled({
    "tools.ts": toolModule("say", body, { imports }),
    "a.json": "1",
    "b.cjs": "module.exports = 2;",
  });
  expect(stderr).not.toContain("lacks");
  expect(textOf(await (await connect("v1", { args: [out] })).call("say"))).toBe("1,2,1,object");
});

test("any other file that the code loads is an error at its line, unless it is external", async () => {
  const loads = [
    'fs.readFileSync(new URL("../texts/a.txt", import.meta.url));',
    'fs.readFileSync(path.join(here, "..", "b.txt"));',
    'fs.readFileSync(import.meta.dirname + "/../pages/" + process.title);',
    'createRequire(import.meta.url).resolve("./c.cjs");',
    "import(process.title);",
    'fs.readFileSync(new URL(process.title + ".md", import.meta.url));',
    'const beside = (name: string) => new URL(name, import.meta.url); beside("./more/e.txt");',
  ];
  const files = {
    "src/tools.ts": `import "./root.js"; ${LOCATED}\n${loads.join("\n")}${toolModule("say", 'return "";')}`,
    "texts/a.txt": "",
    "b.txt": "",
    "pages/x": "",
    "src/d.md": "",
    "src/more/e.txt": "",
    "src/root.ts": "export const ROOT = import.meta.dirname;",
  };
  const { code, stderr, out } = await bundled(files);
  expect([code, fs.existsSync(out)]).toEqual([1, false]);
  const named = [...stderr.matchAll(/^src\/\w+\.ts:(\d+):\d+: .*--external (\S+)$/gm)].map(
    ([, line, name]) => `${line} ${name}`,
  );
  expect(named).toEqual([
    "1 src",
    "3 texts/a.txt",
    "4 b.txt",
    "5 pages",
    "6 src/c.cjs",
    "7 src/tools.ts",
    "8 src/d.md",
    "9 src/more/e.txt",
  ]);
  expect(
    (
      await bundled(
        files,
        named.flatMap((text) => ["--external", text.slice(2)]),
      )
    ).code,
  ).toBe(0);
});

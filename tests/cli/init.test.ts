import fs from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { initCommand as init } from "../../src/cli/commands/init.js";
import { withGenScript } from "../../src/cli/init/manifest.js";
import * as output from "../../src/cli/output.js";
import { generate } from "../../src/generate/generate.js";
import { toolSource } from "../support/install-copy.js";
import { makeProject, repository, run, spawnToolgen, tsc } from "../support/project.js";

vi.spyOn(output, "print").mockImplementation(() => {});

const edited = (text) => withGenScript(text, "toolgen gen").text;
const scriptsAfter = (scripts) => JSON.parse(edited(JSON.stringify({ scripts }))).scripts;

function snapshot(cwd) {
  const below = (name) =>
    fs.statSync(path.join(cwd, name)).isFile()
      ? [[name, fs.readFileSync(path.join(cwd, name), "utf8")]]
      : fs
          .readdirSync(path.join(cwd, name))
          .flatMap((inner) => (inner === "node_modules" ? [] : below(path.posix.join(name, inner))));
  return Object.fromEntries(below("."));
}

describe("package.json", () => {
  it.each([
    [
      '{\r\n\t"files": ["a", "b"],\r\n\t"scripts": {\r\n\t\t"build": "tsc"\r\n\t},\r\n\t"1": 1.0\r\n}',
      '{\r\n\t"files": ["a", "b"],\r\n\t"scripts": {\r\n\t\t"build": "tsc",\r\n\t\t"gen": "toolgen gen",\r\n\t\t"prebuild": "npm run gen"\r\n\t},\r\n\t"1": 1.0\r\n}',
    ],
    [
      '{\n    "name": "a"\n}\n',
      '{\n    "name": "a",\n    "scripts": {\n        "gen": "toolgen gen",\n        "prebuild": "npm run gen"\n    }\n}\n',
    ],
    ["{}\n", '{\n  "scripts": {\n    "gen": "toolgen gen",\n    "prebuild": "npm run gen"\n  }\n}\n'],
    ['{"name":"a"}', '{"name":"a","scripts":{"gen":"toolgen gen","prebuild":"npm run gen"}}'],
  ])("keeps layout %#", (before, after) => {
    expect(edited(before)).toBe(after);
    expect(edited(after)).toBe(after);
  });

  it.each([
    [{ prebuild: "prisma generate" }, { prebuild: "prisma generate && npm run gen", gen: "toolgen gen" }],
    [{ prebuild: "rm -rf dist;" }, { prebuild: "npm run gen && rm -rf dist;", gen: "toolgen gen" }],
    [
      { gen: "codegen", prebuild: "npm run gen" },
      { gen: "codegen", "gen:tools": "toolgen gen", prebuild: "npm run gen && npm run gen:tools" },
    ],
    [{ tools: "toolgen gen --strict" }, { tools: "toolgen gen --strict", prebuild: "npm run tools" }],
    [{ ci: "toolgen gen --check" }, { ci: "toolgen gen --check", gen: "toolgen gen", prebuild: "npm run gen" }],
    [{ build: "toolgen gen && tsc" }, { build: "toolgen gen && tsc", gen: "toolgen gen" }],
    [{ build: "buf gen" }, { build: "buf gen", gen: "toolgen gen", prebuild: "npm run gen" }],
    [
      { gen: "toolgen gen", build: "pnpm gen && tsc" },
      { gen: "toolgen gen", build: "pnpm gen && tsc" },
    ],
  ])("fits in with the scripts %j", (before, after) => {
    expect(scriptsAfter(before)).toEqual(after);
    expect(scriptsAfter(after)).toEqual(after);
  });

  it("changes nothing beside a broken one", async () => {
    const cwd = makeProject({ "package.json": '{ "name": }' });
    await expect(init({ cwd, flags: {}, positionals: [] })).rejects.toThrow(
      "package.json:1:11: not valid JSON: expected a value",
    );
    expect(Object.keys(snapshot(cwd))).toEqual(["package.json"]);
  });
});

describe("the first tool", () => {
  const verbatim = { compilerOptions: { module: "nodenext", verbatimModuleSyntax: true, types: [] } };
  const vite = {
    "tsconfig.json": { files: [], references: [{ path: "./app.json" }] },
    "app.json": { include: ["web"] },
  };

  it.each([
    [
      "a tsconfig that includes another folder",
      { "tsconfig.json": { include: ["lib"] }, "lib/a.ts": "", "src/x.md": "" },
      "lib/tools.ts",
    ],
    ["a tsconfig that lists its files", { "tsconfig.json": { files: ["a.ts"] }, "a.ts": "" }, "src/tools.ts"],
    ["project references", { ...vite, "web/main.ts": "" }, "web/tools.ts"],
    ["files of the same names", { "src/tools.js": "// mine", "tools.json": "[1]" }, "src/example-tool.ts"],
    ["an existing configuration", { "toolgen.config.json": { include: ["ai/**/*.ts"] }, "ai/a.ts": "" }, "ai/tools.ts"],
    ["CommonJS", { "package.json": "\uFEFF{}", "tsconfig.json": verbatim }, "src/tools.mts"],
  ])("is found in a project with %s", async (name, files, expected) => {
    const cwd = makeProject(files);
    const { "package.json": manifest, ...before } = snapshot(cwd);
    await init({ cwd, flags: {}, positionals: [] });
    const after = snapshot(cwd);
    expect(after).toMatchObject({ ...before, [expected]: expect.stringContaining("@tool") });
    expect(after["package.json"][0]).toBe(manifest[0]);
    await init({ cwd, flags: {}, positionals: [] });
    expect(snapshot(cwd)).toEqual(after);
    const result = await generate({ cwd, cache: false });
    expect(result).toMatchObject({ ok: true, findings: [], tools: ["count_words"] });
    const module = files["toolgen.config.json"] ? undefined : expected.replace(/[\w-]+(?=\.m?ts$)/, "tools.gen");
    expect(result.files[1]?.file).toBe(module);
    if (name === "CommonJS") expect(await tsc(7, ["--noEmit"], { cwd })).toMatchObject({ code: 0 });
  });

  it("is left out where the project has tools", async () => {
    const cwd = makeProject({ "a.ts": toolSource("alpha") });
    await init({ cwd, flags: {}, positionals: [] });
    expect(Object.keys(snapshot(cwd))).toEqual(["a.ts", "package.json", "toolgen.config.json"]);
  });
});

describe("the module", () => {
  const moduleAfterInit = async (cwd) => {
    await init({ cwd, flags: {}, positionals: [] });
    return (await generate({ cwd, cache: false })).files[1]?.file;
  };

  it("is JavaScript where the tools are", async () => {
    const source = "/** Greets whoever is there. @tool */ export function greet() { return 'hi'; }";
    const cwd = makeProject({ "package.json": {}, "lib/a.mjs": source });
    expect(await moduleAfterInit(cwd)).toBe("lib/tools.gen.mjs");
    const script = 'import("./lib/tools.gen.mjs").then((m) => m.createTools().call("greet")).then(console.log)';
    expect((await run(process.execPath, ["-e", script], { cwd })).stdout).toContain("value: 'hi'");
  });

  it.each([
    [{}, {}, "src/ai.ts"],
    [{ "toolgen.config.json": '{\n  // Mine.\n  "maxWarnings": 9,\n}' }, {}, "src/ai.ts"],
    [{}, { strict: true }, "src/tools.gen.ts"],
    [{}, { paths: ["src/a.ts"] }, "src/ai.ts"],
    [{ "src/b.ts": toolSource("beta") }, { paths: ["src/a.ts"] }, "src/tools.gen.ts"],
  ])("that a flag wrote is taken over only if it stays the same: %j %j", async (files, flags, expected) => {
    const cwd = makeProject({ "src/a.ts": toolSource("alpha"), ...files });
    await generate({ cwd, cache: false, module: "src/ai.ts", ...flags });
    expect(await moduleAfterInit(cwd)).toBe(expected);
  });
});

it("takes a folder with no package.json to a server that a host can start with the printed snippet", async () => {
  const cwd = makeProject();
  fs.rmSync(path.join(cwd, "package.json"));
  const { code, stdout } = await spawnToolgen(["init"], { cwd });
  expect([code, JSON.parse(snapshot(cwd)["package.json"]).scripts.gen]).toEqual([0, "toolgen gen"]);
  expect(JSON.parse(snapshot(cwd)["toolgen.config.json"]).$schema).toBe("./node_modules/toolgen/config.schema.json");
  const [server] = Object.values(JSON.parse(stdout.slice(stdout.indexOf("\n{"))).mcpServers);
  expect(server).toEqual({
    command: "node",
    args: [path.join(cwd, "node_modules/toolgen/dist/cli/bin.js"), "serve", "--cwd", cwd],
  });
  const client = new Client({ name: "host", version: "1.0.0" });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ ...server, cwd: repository, stderr: "ignore" }));
  const result = await client.callTool({ name: "count_words", arguments: { text: "one two three" } });
  expect(result.structuredContent).toEqual({ words: 3 });
});

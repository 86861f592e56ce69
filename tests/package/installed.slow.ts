// The package as users get it: packed or cloned, and installed by npm into folders outside the checkout.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { eventually, start } from "../support/mcp.js";
import { repository, run, writeFiles } from "../support/project.js";
import { nodeOf } from "./nodes.js";

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "toolgen-package-")));
const manifest = JSON.parse(fs.readFileSync(path.join(repository, "package.json"), "utf8"));
const tarball = path.join(scratch, `toolgen-${manifest.version}.tgz`);
const versionOf = (name) => manifest.devDependencies[name].replace(/^npm:typescript@/, "");
const TYPESCRIPT = { 5: versionOf("typescript-5"), 6: versionOf("typescript-6"), 7: versionOf("typescript") };
const TOOL = fs.readFileSync(path.join(repository, "samples/labels/labels.ts"), "utf8");
const DEFINITIONS = fs.readFileSync(path.join(repository, "samples/labels/tools.json"), "utf8");

// A test's own npm script must not tell the inner npm where the checkout is.
const CLEAN = Object.fromEntries(
  Object.keys(process.env)
    .filter((key) => /^npm_(config_(local_)?prefix|package_)/.test(key))
    .map((key) => [key, undefined]),
);

async function succeed(cwd, line, env = {}) {
  const result = await run("sh", ["-c", line], { cwd, env: { ...CLEAN, ...env } });
  expect(result.code, `${line}\n${result.stdout}${result.stderr}`).toBe(0);
  return result.stdout;
}

async function project(name, files, packages) {
  const folder = path.join(scratch, name);
  writeFiles(folder, { "package.json": { private: true }, ...files });
  await succeed(folder, `npm install --prefer-offline ${packages.map((spec) => `'${spec}'`).join(" ")}`);
  return folder;
}

beforeAll(() => succeed(repository, `npm pack --pack-destination '${scratch}'`));
afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

test("publint and Are the Types Wrong find nothing", async () => {
  expect(await succeed(repository, `npx --no publint run '${tarball}' --strict`)).toContain("All good");
  expect(await succeed(repository, `npx --no attw '${tarball}'`)).toContain("No problems found");
});

describe.each([5, 6, 7])("beside TypeScript %i", (major) => {
  let folder: string;
  beforeAll(async () => {
    const packages = [tarball, `typescript@${TYPESCRIPT[major]}`, `@types/node@${versionOf("@types/node")}`];
    folder = await project(`typescript-${major}`, { "src/labels.ts": TOOL }, packages);
  });

  test("gen needs no configuration", async () => {
    await succeed(folder, "npx --no toolgen gen");
    expect(fs.readFileSync(path.join(folder, "tools.json"), "utf8")).toBe(DEFINITIONS);
  });

  test.each(["commonjs", "module"])("every entry compiles and runs in a %s package", async (type) => {
    const compilerOptions = {
      strict: true,
      module: "node16",
      target: "es2022",
      types: ["node"],
      rootDir: "src",
      outDir: "dist",
    };
    writeFiles(folder, {
      "package.json": { private: true, type },
      "tsconfig.json": { compilerOptions, include: ["src"] },
      "src/main.ts": `import { ToolError } from "toolgen";
        import { generate } from "toolgen/compiler";
        import { createFetchHandler } from "toolgen/mcp";
        import { toStandardSchema } from "toolgen/runtime";
        import { createTools } from "./tools.gen.js";
        async function main() {
          const tools = createTools();
          const result = await tools.call("normalize_label", { text: " a " });
          const { ok } = await generate({ check: true, cache: false });
          console.log(result.ok && result.value.label, ok, typeof ToolError, typeof createFetchHandler(tools).fetch, toStandardSchema(tools, "normalize_label")["~standard"].vendor);
        }
        main();`,
    });
    const output = await succeed(
      folder,
      "npx --no toolgen gen --module src/tools.gen.ts >&2 && npx --no tsc && node dist/main.js",
    );
    expect(output).toBe("a true function function toolgen\n");
  });
});

test("installs from a git URL", async () => {
  const clone = path.join(scratch, "clone");
  const tracked = (await succeed(repository, "git ls-files -z --cached --others --exclude-standard")).split("\0");
  for (const file of tracked.filter((name) => name && fs.existsSync(path.join(repository, name)))) {
    fs.cpSync(path.join(repository, file), path.join(clone, file));
  }
  await succeed(
    clone,
    "git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm copy",
  );
  const folder = await project("from-git", { "labels.ts": TOOL }, [`git+${pathToFileURL(clone)}`]);
  for (const version of Object.values(TYPESCRIPT)) {
    await succeed(
      folder,
      `npm install --prefer-offline 'typescript@${version}' && rm -f tools.json && npx --no toolgen gen --no-cache`,
    );
    expect(fs.readFileSync(path.join(folder, "tools.json"), "utf8")).toBe(DEFINITIONS);
  }
});

test.for([20, 22, 24])("the README's first steps work from an empty folder on Node %i", async (major, { skip }) => {
  const node = await nodeOf(major);
  if (!node) skip(`needs micromamba, or NODE_${major}`);
  const env = { PATH: `${path.dirname(node)}${path.delimiter}${process.env.PATH}` };
  const folder = path.join(scratch, `node ${major} 도구`);
  fs.mkdirSync(folder);
  writeFiles(folder, { "package.json": { private: true } });
  expect(await succeed(folder, `node --version && npm install --prefer-offline '${tarball}'`, env)).toMatch(
    new RegExp(`^v${major}\\.`),
  );

  const readme = fs.readFileSync(path.join(repository, "README.md"), "utf8");
  const [init, gen, call, serve, ui] = /```sh\n(npx --no toolgen init[^`]*)```/.exec(readme)[1].trim().split("\n");
  const { mcpServers } = JSON.parse(/^\{$[\s\S]*^\}$/m.exec(await succeed(folder, init, env))[0]);
  await succeed(folder, gen, env);
  expect(JSON.parse(await succeed(folder, call, env))).toEqual({ words: 3 });

  const asTyped = { command: "sh", args: ["-c", `exec ${serve}`], cwd: folder };
  const asHostStartsIt = { ...Object.values(mcpServers)[0], cwd: os.tmpdir() };
  for (const server of [asTyped, asHostStartsIt]) {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ ...server, env, stderr: "ignore" }));
    try {
      expect((await client.listTools()).tools).toEqual(
        JSON.parse(fs.readFileSync(path.join(folder, "tools.json"), "utf8")),
      );
      expect((await client.callTool({ name: "count_words", arguments: { text: "a b" } })).structuredContent).toEqual({
        words: 2,
      });
    } finally {
      await client.close();
    }
  }

  const words = ui.replace(/^npx --no toolgen | *#.*$/g, "");
  const installed = path.join(folder, "node_modules/toolgen", manifest.bin.toolgen);
  const { output } = start([installed, words, "--no-open"], { cwd: folder, node });
  await eventually(() => expect(output.stdout).toMatch(/http:\S+\n/));
  const [address] = /http:\S+/.exec(output.stdout);
  expect((await fetch(`${address}page.js`)).status).toBe(200);
  const body = JSON.stringify({ key: "count_words", json: '{"text": "a b"}' });
  expect(await (await fetch(`${address}run`, { method: "POST", body })).text()).toContain('{\\"words\\":2}');
});

test("Jest loads every entry as CommonJS, and calls a tool", async () => {
  const files = {
    "labels.ts": TOOL,
    "tools.eval.yaml": "- { prompt: Hi, calls: [] }",
    "labels.test.js": `const { evaluate, generate } = require("toolgen/compiler");
      const { createFetchHandler } = require("toolgen/mcp");
      const { createTools } = require("./built/tools.gen.js");
      test("generates", async () => {
        expect(await generate({ check: true, cache: false })).toMatchObject({ ok: true, tools: ["normalize_label"] });
      }, 120_000);
      test("evaluates", async () => {
        const server = require("node:http").createServer((_request, response) =>
          response.end('{"choices":[{"finish_reason":"stop","message":{"content":"Hi"}}]}'));
        await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
        const baseUrl = "http://127.0.0.1:" + server.address().port;
        const result = evaluate({ target: "openai-chat", model: "m", baseUrl, env: {} });
        expect((await result.finally(() => server.close().closeAllConnections())).ok).toBe(true);
      }, 120_000);
      test("calls", async () => {
        const tools = createTools();
        expect((await tools.call("normalize_label", { text: " a " })).value.label).toBe("a");
        expect((await tools.call("normalize_label", { txt: " a " })).ok).toBe(false);
        expect(typeof createFetchHandler(tools).fetch).toBe("function");
        expect(new (require("toolgen").ToolError)("no")).toBeInstanceOf(Error);
      });`,
    "tsconfig.json": { compilerOptions: { strict: true, module: "node16", target: "es2022", outDir: "built" } },
  };
  const folder = await project("jest", files, [tarball, `typescript@${TYPESCRIPT[5]}`, `jest@${versionOf("jest")}`]);
  const report = await succeed(
    folder,
    "npx --no toolgen gen --module tools.gen.ts >&2 && npx --no tsc && npx --no -- jest --json",
  );
  expect(JSON.parse(report)).toMatchObject({ numPassedTests: 3, numFailedTests: 0 });
});

test("a NestJS application builds with gen before it, and calls its injected services", async () => {
  const compilerOptions = {
    module: "nodenext",
    target: "es2023",
    experimentalDecorators: true,
    emitDecoratorMetadata: true,
    skipLibCheck: true,
  };
  const nest = ["@nestjs/core", "@nestjs/common", "rxjs", "@types/node"].map((name) => `${name}@${versionOf(name)}`);
  const files = {
    "package.json": { private: true, scripts: { build: "tsc" } },
    "tsconfig.json": { compilerOptions: { ...compilerOptions, baseUrl: "./", outDir: "dist" } },
    "toolgen.config.json": { module: "src/tools.gen.ts", naming: "snake_case", maxWarnings: 0 },
    "src/stock/stock.service.ts": `import { Injectable } from "@nestjs/common";
      @Injectable() export class StockService { find(sku: string) { return { sku, left: 3, cost: 99 }; } }`,
    "src/stock/stock.dto.ts": `export class FindDto { /** The code on the shelf label. @minLength 3 */ sku: string; }`,
    "src/stock/stock.tools.ts": `import { Injectable } from "@nestjs/common";
      import { tool } from "toolgen";
      import { FindDto } from "./stock.dto";
      import { StockService } from "./stock.service";
      @Injectable() export class StockTools {
        constructor(private readonly stock: StockService) {}
        /** Say how many of a product are left. Use it before promising a delivery. */
        @tool({ readOnly: true }) checkStock(query: FindDto): { left: number } { return this.stock.find(query.sku); }
      }`,
    "src/main.ts": `import { Module } from "@nestjs/common";
      import { NestFactory } from "@nestjs/core";
      import { StockService } from "./stock/stock.service";
      import { StockTools } from "./stock/stock.tools";
      import { createTools } from "./tools.gen";
      @Module({ providers: [StockService, StockTools] }) class App {}
      NestFactory.createApplicationContext(App, { logger: false }).then(async (app) => {
        const tools = createTools({ resolve: (Class) => app.get(Class) });
        const [good, bad] = [await tools.call("check_stock", { sku: "TEA" }), await tools.call("check_stock", { sku: "T" })];
        console.log(JSON.stringify([good.ok && good.value, bad.ok]));
      });`,
  };
  const folder = await project("nest", files, [tarball, `typescript@${TYPESCRIPT[5]}`, ...nest]);
  const output = await succeed(folder, "npx --no toolgen init >&2 && npm run build >&2 && node dist/main.js");
  expect(JSON.parse(output)).toEqual([{ left: 3 }, false]);
  await succeed(folder, "npx --no toolgen gen --check");
});

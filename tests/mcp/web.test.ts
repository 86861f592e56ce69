import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import { clientKinds, connect } from "../support/mcp.js";
import { repository } from "../support/project.js";

const WORKER = `
  import { createFetchHandler } from "toolgen/mcp";
  import { createToolset } from "toolgen/runtime";
  const input = { type: "object", properties: { a: { type: "number" } }, required: ["a"] };
  const binding = { parameters: [{ kind: "named", name: "a" }], result: "text" };
  const data = { format: 1, strict: false, tools: [{ name: "double", description: "Doubles.", input, binding }] };
  export const handler = createFetchHandler(createToolset(data, { double: (a) => String(2 * a) }));
`;

/** All that the bundle is given: there is no `process`, `Buffer` or `require`. */
const WEB_GLOBALS = `AbortController AbortSignal DOMException Headers ReadableStream Request Response TextDecoder
  TextEncoder TransformStream URL atob btoa clearInterval clearTimeout console crypto queueMicrotask setInterval setTimeout
  structuredClone`.split(/\s+/);

describe.each(["workerd", "browser"])("bundled under the %s condition", (condition) => {
  test("the fetch handler serves every client, without Node and without code generation", async () => {
    const { outputFiles } = await build({
      stdin: { contents: WORKER, resolveDir: repository },
      bundle: true,
      write: false,
      format: "iife",
      globalName: "worker",
      platform: "neutral",
      mainFields: ["module", "main"],
      conditions: [condition],
    });
    const globals = Object.fromEntries(WEB_GLOBALS.map((name) => [name, globalThis[name]]));
    const context = vm.createContext(globals, { codeGeneration: { strings: false } });
    const { handler } = vm.runInContext(`${outputFiles[0].text}; worker`, context);
    for (const kind of clientKinds) {
      const fetch = (url, init) => handler.fetch(new Request(url, init));
      const session = await connect(kind, { url: "http://localhost/", fetch });
      expect(await session.list()).toMatchObject([{ name: "double" }]);
      expect((await session.call("double", { a: 4 })).content).toEqual([{ type: "text", text: "8" }]);
      expect((await session.call("double", { a: "many" })).isError).toBe(true);
    }
  });
});

test("the entry for other runtimes has all that does not need Node", async () => {
  const { exports } = JSON.parse(fs.readFileSync(path.join(repository, "package.json"), "utf8"));
  const namesUnder = async (condition) =>
    Object.keys(await import(path.join(repository, exports["./mcp"].import[condition]))).sort();
  expect(await namesUnder("workerd")).toEqual(["addTools", "createFetchHandler"]);
  expect(await namesUnder("node")).toEqual([
    "addTools",
    "createFetchHandler",
    "createNodeHandler",
    "serveHttp",
    "serveStdio",
  ]);
});

import { createRequire } from "node:module";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import * as api from "../../src/index.js";
import * as mcp from "../../src/mcp/index.js";
import * as runtime from "../../src/runtime/index.js";
import { connect, textOf } from "../support/mcp.js";
import { repository } from "../support/project.js";
import { closed } from "../support/toolset.js";

/** The same source as CommonJS, which also gets the CommonJS build of the SDK. */
async function commonJsCopy() {
  const contents = ["index", "runtime/index", "mcp/index"].map((name) => `export * from "./src/${name}.ts";`).join("");
  const { outputFiles, warnings } = await build({
    stdin: { contents, resolveDir: repository },
    bundle: true,
    write: false,
    format: "cjs",
    platform: "node",
    packages: "external",
  });
  // esbuild warns of `import.meta` in this format, and refuses top-level await.
  expect(warnings).toEqual([]);
  const module = { exports: {} };
  new Function("module", "require", outputFiles[0].text)(module, createRequire(import.meta.url));
  return module.exports;
}

const esm = { ...api, ...runtime, ...mcp };
const cjs = await commonJsCopy();

function toolsetOf(copy, handlers, options) {
  const binding = { parameters: [], result: "open" };
  const tools = Object.keys(handlers).map((name) => ({ name, description: "A tool.", input: closed({}), binding }));
  return copy.createToolset({ format: 1, strict: false, tools }, handlers, options);
}

describe.each([
  ["CommonJS", "ESM", cjs, esm],
  ["ESM", "CommonJS", esm, cjs],
])("what %s makes, %s recognises", (_maker, _user, maker, user) => {
  const refuse = () => {
    throw new maker.ToolError("Sold out.");
  };

  test("errors", async () => {
    expect(maker.ToolError).not.toBe(user.ToolError);
    const { error } = await toolsetOf(user, { refuse }, { maskErrors: true }).call("refuse");
    expect(error.message).toBe("Sold out.");
    expect(error.cause instanceof user.ToolError).toBe(true);
    expect(new Error("Sold out.") instanceof user.ToolError).toBe(false);

    class SoldOut extends user.ToolError {}
    expect(error.cause instanceof SoldOut).toBe(false);
    expect([SoldOut, maker.ToolError].map((Class) => new SoldOut("") instanceof Class)).toEqual([true, true]);
  });

  test("content", async () => {
    const tools = toolsetOf(user, { draw: () => ["a dot", maker.imageContent("AQID", "image/png")] });
    expect(tools.present("draw", await tools.call("draw")).content).toEqual([
      { type: "text", text: "a dot" },
      { type: "image", data: "AQID", mimeType: "image/png" },
    ]);
  });

  test("decorator marks", () => {
    class Shop {
      added() {}
    }
    maker.tool(Shop.prototype, "added", Object.getOwnPropertyDescriptor(Shop.prototype, "added"));
    expect(() => toolsetOf(user, {}, { instances: [new Shop()] })).toThrow("Shop.added is marked @tool");
  });

  test("toolsets, in an adapter and in a server", async () => {
    const tools = toolsetOf(maker, { greet: () => maker.textContent("hello") });
    expect(await user.toOpenAiAgents(tools)[0].invoke({}, "{}")).toBe("hello");

    const serve = (options) => {
      const { fetch } = user.createFetchHandler(tools, options);
      return connect("v2 2026", { url: "http://localhost/", fetch: (url, init) => fetch(new Request(url, init)) });
    };
    expect(textOf(await (await serve()).call("greet"))).toBe("hello");
    expect(textOf(await (await serve({ data: refuse })).call("greet"))).toBe("Sold out.");
  });
});

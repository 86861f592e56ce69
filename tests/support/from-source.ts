import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { createToolset } from "../../src/runtime/index.js";
import { toToolsetData } from "../../src/runtime/toolset/data.js";
import { read } from "./read.js";

/** Reads a project whose tools are exported functions of one file, and gives them as a toolset that really runs them. */
export async function toolsFrom(files, { entry = "tools.ts", ...options } = {}) {
  const result = read(files, options);
  const outfile = path.join(result.folder, "node_modules/built.mjs");
  buildSync({
    absWorkingDir: result.folder,
    entryPoints: [entry],
    outfile,
    bundle: true,
    format: "esm",
    packages: "external",
    target: "node20",
    logLevel: "error",
  });
  const exports = await import(pathToFileURL(outfile).href);
  fs.rmSync(outfile);
  const tools = createToolset(toToolsetData(result.runnable, false), { ...exports });
  return { ...result, tools, exports };
}

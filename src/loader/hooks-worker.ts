// Module hooks, which Node runs on a thread of their own. tsx takes a `?` in a file's path for the start of a query,
// and so cannot compile TypeScript in a folder with one in its name. These hooks do that, and leave the rest to tsx.
import type { InitializeHook, LoadHook } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import type { MessagePort } from "node:worker_threads";
import { buildSync } from "esbuild";

/** Every file becomes an ES module, so one that was written as CommonJS is given what it expects. */
const COMMONJS_SCOPE = `import { createRequire as __createRequire } from "node:module"; const __require = __createRequire(import.meta.url);`;

let loaded: MessagePort;

export const initialize: InitializeHook<MessagePort> = (port) => {
  loaded = port;
};

export const load: LoadHook = (url, context, nextLoad) => {
  const file = url.startsWith("file:") ? fileURLToPath(url) : "";
  if (!file.includes("?") || !/\.[cm]?tsx?$/.test(file)) return nextLoad(url, context);
  loaded.postMessage(url);
  const { outputFiles } = buildSync({
    // esbuild finds the nearest tsconfig itself.
    absWorkingDir: path.dirname(file),
    entryPoints: [`./${path.basename(file)}`],
    write: false,
    logLevel: "silent",
    format: "esm",
    target: `node${process.versions.node}`,
    sourcemap: "inline",
    keepNames: true,
    banner: { js: COMMONJS_SCOPE },
    define: { require: "__require", __filename: JSON.stringify(file), __dirname: JSON.stringify(path.dirname(file)) },
  });
  return { format: "module", source: outputFiles[0]?.text ?? "", shortCircuit: true };
};

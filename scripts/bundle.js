// Node 20 spends about a millisecond on each ES module, so the source ships as a few shared chunks. Packages stay
// outside them. Every file that uses import.meta.url lies one folder below dist/, as its source does below src/.
import path from "node:path";
import { build } from "esbuild";

const LIBRARY = ["index", "runtime/index", "mcp/index", "mcp/web", "nest/index"];

/** Each group shares chunks within itself. Apart, a server loads a few files rather than a slice of every command. */
const GROUPS = {
  library: [...LIBRARY, "serve/bundle-main"],
  chunks: [
    "compiler",
    "cli/bin",
    "cli/progress-worker",
    "cli/group-worker",
    "ui/analyser-worker",
    "serve/worker",
    "read/schemas/worker",
    "loader/hooks-worker",
  ],
};

/** Jest's CommonJS has neither `require` of an ES module nor `import()`. */
const COMMONJS = { format: "cjs", outdir: "dist/cjs", supported: { "dynamic-import": false } };

const MODULE_URL = {
  define: { "import.meta.url": "moduleUrl" },
  banner: { js: '"use strict";\nconst moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
};

/** Importing a CommonJS package has Node scan its text for exports first, which for ts-morph is about 5% of a cold run. */
const requireTsMorph = {
  name: "require-ts-morph",
  setup(builder) {
    builder.onResolve({ filter: /^ts-morph$/ }, () => ({ path: "ts-morph", namespace: "required" }));
    builder.onLoad({ filter: /./, namespace: "required" }, () => ({
      contents: `import { createRequire } from "node:module";
        export const { FileNotFoundError, Node, Project, ts } = createRequire(import.meta.url)("ts-morph");`,
    }));
  },
};

async function bundleEntries(root, entries, options) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: entries.map((name) => `src/${name}.ts`),
    outbase: "src",
    bundle: true,
    packages: "external",
    platform: "node",
    target: "node20.19",
    write: false,
    ...options,
  });
  return outputFiles.map((file) => [path.relative(path.join(root, "dist"), file.path), file.text]);
}

/** The package's code, by its paths below dist/. */
export async function bundle(root) {
  const groups = await Promise.all([
    ...Object.entries(GROUPS).map(([folder, entries]) =>
      bundleEntries(root, entries, {
        format: "esm",
        outdir: "dist",
        splitting: true,
        plugins: [requireTsMorph],
        chunkNames: `${folder}/[name]-[hash]`,
      }),
    ),
    bundleEntries(root, LIBRARY, COMMONJS),
    bundleEntries(root, ["compiler"], { ...COMMONJS, ...MODULE_URL }),
  ]);
  return new Map(groups.flat());
}

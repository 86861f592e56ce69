// Node 20 spends about a millisecond on each ES module, and far more on a CommonJS one that is imported from one.
// So the source ships as a few shared chunks. They lie one folder below dist/, as the source files that use
// import.meta.url lie one folder below src/.
import path from "node:path";
import { build } from "esbuild";

const ENTRIES = ["index", "runtime/index", "mcp/index", "compiler", "cli/bin", "cli/progress-worker", "serve/worker"];

/** Importing these would have Node scan megabytes of their text for the names that they export. */
const REQUIRED = {
  "ts-morph": "export const { Project } = loaded; export const ts = { ...loaded.ts };",
  picomatch: "export default loaded;",
};

const INLINED = process.env.INLINE ? /^(ajv|ajv-formats|fast-uri|fast-deep-equal|json-schema-traverse)(\/|$)/ : /^$/;

const packages = {
  name: "packages",
  setup(builder) {
    builder.onResolve({ filter: /^[^.]/ }, ({ path: name, kind }) => {
      if (kind === "entry-point" || INLINED.test(name)) return undefined;
      return Object.hasOwn(REQUIRED, name) ? { path: name, namespace: "required" } : { external: true };
    });
    builder.onLoad({ filter: /./, namespace: "required" }, ({ path: name }) => ({
      contents: `import { createRequire } from "node:module";
        const loaded = createRequire(import.meta.url)(${JSON.stringify(name)});
        ${REQUIRED[name]}`,
    }));
  },
};

/** The JavaScript of the package, by its path below dist/. */
export async function bundle(root) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: ENTRIES.map((name) => `src/${name}.ts`),
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    plugins: [packages],
    write: false,
  });
  return new Map(outputFiles.map((file) => [path.relative(path.join(root, "dist"), file.path), file.text]));
}

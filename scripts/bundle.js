// Node 20 spends about a millisecond on each ES module, and far more on a CommonJS one that is imported from one.
// So the source ships as a few shared chunks. They lie one folder below dist/, as the source files that use
// import.meta.url lie one folder below src/.
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";

/** Each group shares chunks within itself. Apart, a server loads a few files rather than a slice of every command. */
const GROUPS = {
  library: ["index", "runtime/index", "mcp/index"],
  chunks: ["compiler", "cli/bin", "cli/progress-worker", "serve/worker"],
};

/** Importing a CommonJS package would have Node scan its text for the names that it exports. */
const REQUIRED = ["picomatch"];

/** Ajv is some ninety CommonJS files, which would be a tenth of a server's start. */
const INLINED = ["ajv", "ajv-formats", "fast-uri", "fast-deep-equal", "json-schema-traverse"];

function licences(root) {
  const notices = INLINED.map((name) => {
    const read = (file) => fs.readFileSync(path.join(root, "node_modules", name, file), "utf8");
    return `## ${name} ${JSON.parse(read("package.json")).version}\n\n${read("LICENSE")}`;
  });
  return ["# Licences of the packages inside this build\n", ...notices].join("\n");
}

const packages = {
  name: "packages",
  setup(builder) {
    builder.onResolve({ filter: /^[^.]/ }, ({ path: name, kind }) => {
      if (kind === "entry-point" || INLINED.includes(name.split("/")[0])) return undefined;
      return REQUIRED.includes(name) ? { path: name, namespace: "required" } : { external: true };
    });
    builder.onLoad({ filter: /./, namespace: "required" }, ({ path: name }) => ({
      contents: `import { createRequire } from "node:module";
        export default createRequire(import.meta.url)(${JSON.stringify(name)});`,
    }));
  },
};

async function bundleGroup(root, folder, entries) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: entries.map((name) => `src/${name}.ts`),
    outbase: "src",
    outdir: "dist",
    chunkNames: `${folder}/[name]-[hash]`,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    plugins: [packages],
    write: false,
  });
  return outputFiles.map((file) => [path.relative(path.join(root, "dist"), file.path), file.text]);
}

/** The package's files, by their paths below dist/. */
export async function bundle(root) {
  const groups = await Promise.all(
    Object.entries(GROUPS).map(([folder, entries]) => bundleGroup(root, folder, entries)),
  );
  return new Map([...groups.flat(), ["LICENSES.md", licences(root)]]);
}

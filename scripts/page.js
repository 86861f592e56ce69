// The page of `toolgen ui`. A browser cannot load from node_modules, so here alone packages are copied into dist.
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";

const SOURCE = "src/ui/page";

/** The licence of each package that has code in the bundle. */
function licences(root, inputs) {
  const folders = new Set(inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const texts = [...folders].sort().map((folder) => {
    const read = (file) => fs.readFileSync(path.join(root, folder, file), "utf8");
    const { name, version } = JSON.parse(read("package.json"));
    return `${name} ${version}\n\n${read("LICENSE").trim()}\n`;
  });
  return texts.join(`\n${"-".repeat(80)}\n\n`);
}

/** The page's files, by their paths below dist/. */
export async function page(root) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [`${SOURCE}/main.tsx`, `${SOURCE}/page.css`].map((file) => ({ in: file, out: "page" })),
    outdir: "dist/ui",
    bundle: true,
    format: "esm",
    minify: true,
    banner: { js: "/* Holds other packages' code. Their licences are in licenses.txt. */" },
    metafile: true,
    write: false,
  });
  const files = [
    ...outputFiles.map((file) => [path.basename(file.path), file.text]),
    ["index.html", fs.readFileSync(path.join(root, SOURCE, "index.html"), "utf8")],
    ["licenses.txt", licences(root, Object.keys(metafile.inputs))],
  ];
  return files.map(([name, text]) => [path.join("ui", name), text]);
}

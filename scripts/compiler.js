// Takes the TypeScript that ts-morph bundles, and leaves out what the reader cannot reach: the wrappers, the editor's
// services, the emitter and the library's comments. Node has to scan all the code that it loads, used or not.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { build } from "esbuild";
import { libraryFiles } from "./compiler-library.js";

const fromTsMorph = createRequire(import.meta.resolve("ts-morph"));
const commonFolder = path.dirname(fromTsMorph.resolve("@ts-morph/common/package.json"));

/** Below dist/. */
export const COMPILER_FILE = "typescript/compiler.js";

/** The compiler's own source files to keep. The services give nodes and types their methods, such as `getStart`. */
const KEPT = /^\/\/ src\/(?:compiler\/|services\/(?:services|utilities|types|jsDoc)\.ts)/;
const LEFT_OUT = "LEFT_OUT_";

/** What the reader takes from the compiler, as `ts.name`, `internals.name` or `const { name } = ts`. Some are types. */
function namesInUse(root) {
  const folder = path.join(root, "src/read");
  const files = fs.readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".ts"));
  const source = files.map((file) => fs.readFileSync(path.join(folder, file), "utf8")).join("\n");
  return new Set(source.match(/(?<=\b(?:ts|internals)\.)\w+|\w+(?=[\w, ]* \} = ts;)/g));
}

/** A program can always be asked to emit, which would keep every transformer. The reader never asks. */
function withoutEmitting(code) {
  const entry = /^function (?:emitFiles|getTransformers|getDeclarationDiagnostics)\(.*\{\n[\s\S]*?^\}/gm;
  return code.replace(entry, (whole) => `${whole.split("\n", 1)[0]} throw new Error("This compiler cannot emit."); }`);
}

/** The kept code as an ES module, and the names that the rest declares. */
function trim(script, names) {
  const [, exportList, ...sections] = script.split(/^(?=\/\/ src\/)/m);
  const members = [...exportList.matchAll(/(\w+): \(\) => (\w+)/g)]
    .filter(([, name]) => names.has(name))
    .map(([, name, local]) => `${name}: ${local}`);
  // Through their namespace, two JSDoc functions would bring in all the others, and with them code completion.
  const kept = sections
    .filter((section) => KEPT.test(section))
    .join("")
    .replaceAll("ts_JsDoc_exports.", "");
  const code = `function __export(namespace, getters) {
      for (const name in getters) Object.defineProperty(namespace, name, { get: getters[name], enumerable: true });
    }
    ${withoutEmitting(kept)}
    export const ts = { ${members.join(", ")} };`;
  const rest = sections.filter((section) => !KEPT.test(section)).join("");
  return { code, leftOut: rest.match(/(?<=^(?:(?:async )?function\*?|var) )\w+/gm) };
}

async function compilerModule(root) {
  const script = fs.readFileSync(path.join(commonFolder, "dist/typescript.js"), "utf8");
  const { code, leftOut } = trim(script, namesInUse(root));
  const { outputFiles } = await build({
    stdin: { contents: code },
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    minify: true,
    lineLimit: 400,
    define: {
      ...Object.fromEntries(leftOut.map((name) => [name, `${LEFT_OUT}${name}`])),
      // As in a browser, the compiler then has no way to the disk but the host that it is given.
      require: "undefined",
    },
    banner: {
      js: "// TypeScript: copyright (c) Microsoft Corporation, Apache License 2.0. Changed; see ../LICENSES.md.",
    },
    logLevel: "error",
    write: false,
  });
  const [{ text }] = outputFiles;
  const missed = new Set(text.match(new RegExp(`(?<=${LEFT_OUT})\\w+`, "g")));
  if (missed.size > 0) throw new Error(`The compiler needs ${[...missed].join(", ")}. Add their files to KEPT.`);
  return text;
}

export function compilerNotice(root) {
  const { version } = fromTsMorph("@ts-morph/common").ts;
  const read = (file) => fs.readFileSync(path.join(root, "node_modules/typescript-6", file), "utf8");
  return [
    `## TypeScript ${version}`,
    "Copyright (c) Microsoft Corporation. dist/typescript holds the copy that ts-morph bundles, changed: it is a minified ES module without its unused code, and its library has no comments.",
    read("LICENSE.txt"),
    read("ThirdPartyNoticeText.txt"),
    `## ts-morph\n\n${fs.readFileSync(path.join(commonFolder, "LICENSE"), "utf8")}`,
  ].join("\n\n");
}

/** The compiler's files, by their paths below dist/. */
export async function compilerFiles(root) {
  return [[COMPILER_FILE, await compilerModule(root)], ...libraryFiles(fromTsMorph("@ts-morph/common"))];
}

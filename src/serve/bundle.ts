import fs from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildFailure, build, type Loader, type Message, type Plugin } from "esbuild";
import { readTextIfAny, relativePath } from "../disk/files.js";
import { renderModule } from "../generate/module.js";
import { packageFolder } from "../project/version.js";
import { MAY_LOAD_FILES, readLoadedFiles } from "../read/loaded-files.js";
import { BUNDLE_HEADER } from "../read/options.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { needsInstance } from "./classes.js";
import type { WorkerProject } from "./messages.js";

/** Bundled CommonJS still needs `require` for Node's built-ins, and may ask where it is. */
const BUNDLE_PRELUDE = `import { createRequire as __createRequire } from "node:module";
import { fileURLToPath as __toPath } from "node:url";
const require = __createRequire(import.meta.url);
const __bundleFile = __toPath(import.meta.url), __bundleFolder = __toPath(new URL(".", import.meta.url)).slice(0, -1);`;

const quoted = JSON.stringify;

/** The module that `gen` would write, and the classes that the bundle may have to make. */
function toolModules({ tools, strict }: WorkerProject, root: string): Record<string, string> {
  const methods = tools.map(({ handler }) => handler).filter(needsInstance);
  const imports = methods.map(
    ({ file, exportPath }, at) => `import { ${quoted(exportPath[0])} as c${at} } from ${quoted(file)};`,
  );
  const classes = methods.map(({ file, exportPath, method }, at) => {
    const members = exportPath.slice(1).map((key) => `[${quoted(key)}]`);
    return `{ Class: c${at}${members.join("")}, handler: ${quoted({ file: relativePath(root, file), method })} }`;
  });
  return {
    generated: renderModule(tools, { file: path.join(root, "tools.js"), strict, importExtension: "ts" }),
    tools: `export * from "toolgen:generated";\n${imports.join("\n")}\nexport const classes = [${classes.join(", ")}];`,
  };
}

function entryModule({ identity, setup }: WorkerProject, root: string): string {
  const main = fileURLToPath(new URL("../serve/bundle-main.js", import.meta.url));
  const setupEntry =
    setup && `{ file: ${quoted(relativePath(root, setup.file))}, load: () => import(${quoted(setup.file)}) }`;
  return `import { runBundle } from ${quoted(main)};
await runBundle({ identity: ${quoted(identity)}, setup: ${setupEntry}, load: () => import("toolgen:tools") });`;
}

/** Provides the modules that are on no disk, and makes every import of toolgen mean this copy of it. */
function toolgenPlugin(modules: Record<string, string>, root: string): Plugin {
  return {
    name: "toolgen",
    setup({ onResolve, onLoad, resolve }): void {
      onResolve({ filter: /^toolgen:/ }, (args) => ({
        path: args.path.slice("toolgen:".length),
        namespace: "toolgen",
      }));
      onLoad({ filter: /^/, namespace: "toolgen" }, (args) => ({
        contents: modules[args.path] ?? "",
        resolveDir: root,
      }));
      onResolve({ filter: /^toolgen($|\/)/ }, (args) =>
        args.pluginData
          ? undefined
          : resolve(args.path, { kind: "import-statement", resolveDir: packageFolder, pluginData: true }),
      );
    },
  };
}

/** Includes what a module loads with `createRequire`, and adds to `lacking` whatever else it loads from beside itself. */
function loadedFilesPlugin(root: string, isExternal: (target: string) => boolean, lacking: string[]): Plugin {
  return {
    name: "loaded files",
    setup({ onLoad }): void {
      onLoad({ filter: /\.[cm]?[jt]sx?$/, namespace: "file" }, async ({ path: file }) => {
        const source = await fs.readFile(file, "utf8");
        if (!MAY_LOAD_FILES.test(source) || file.startsWith(path.join(packageFolder, "dist"))) return undefined;
        const { text, loaded } = readLoadedFiles(file, source);
        for (const { target, line, column } of loaded) {
          const name = path.isAbsolute(target) ? relativePath(root, target) || "." : target;
          if (!isExternal(name))
            lacking.push(
              `${relativePath(root, file)}:${line}:${column}: the bundle lacks ${name}. Import it, or ${shipIt(name)}`,
            );
        }
        return text === source
          ? undefined
          : { contents: text, loader: path.extname(file).replace(/\.[cm]?/, "") as Loader };
      });
    },
  };
}

const shipIt = (name: string): string => `put it where the bundle will look and add --external ${name}`;

function describeMessage({ location, text }: Message): string {
  const advice = /"\.node" files/.test(text)
    ? ". A native addon cannot be bundled; name its package with --external"
    : "";
  return `${location ? `${location.file}:${location.line}:${location.column + 1}: ` : ""}${text}${advice}`;
}

/** Throws unless a bundle may be written to `file`. */
export function guardBundle(file: string, cwd: string): void {
  const name = relativePath(cwd, file);
  if (!/\.m?js$/.test(file))
    throw new CouldNotRun(`a bundle is an ES module, so ${name} cannot hold it. Use a name such as server.mjs.`);
  const text = readTextIfAny(file)?.replaceAll("\r\n", "\n");
  if (!text?.trim() || text.startsWith(BUNDLE_HEADER)) return;
  throw new CouldNotRun(
    `will not overwrite ${name}: it is not a bundle. Name another file with --out, or move this one away.`,
  );
}

/** One file that serves the project with plain `node`. */
export async function bundleProject(
  project: WorkerProject,
  root: string,
  external: readonly string[],
): Promise<{ code: string; warnings: string[]; lacking: string[] }> {
  const lacking: string[] = [];
  const isExternal = (name: string): boolean => external.some((given) => !path.relative(given, name).startsWith(".."));
  const modules = { entry: entryModule(project, root), ...toolModules(project, root) };
  const { outputFiles, warnings } = await build({
    absWorkingDir: root,
    entryPoints: ["toolgen:entry"],
    plugins: [toolgenPlugin(modules, root), loadedFilesPlugin(root, isExternal, lacking)],
    external: [...external],
    logOverride: { "unsupported-dynamic-import": "warning", "unsupported-require-call": "warning" },
    bundle: true,
    write: false,
    logLevel: "silent",
    format: "esm",
    platform: "node",
    target: "node20.19",
    banner: { js: `${BUNDLE_HEADER}\n${BUNDLE_PRELUDE}` },
    define: { __filename: "__bundleFile", __dirname: "__bundleFolder" },
    // Names stay, since handlers and stack traces use them.
    minifyWhitespace: true,
    keepNames: true,
    lineLimit: 200,
  }).catch((failure: BuildFailure) => {
    if (!failure.errors) throw failure;
    throw new CouldNotRun(`cannot bundle the project:\n${failure.errors.map(describeMessage).join("\n")}`);
  });
  const isComputed = ({ id }: Message): boolean => /^unsupported-(?:dynamic-import|require-call)$/.test(id);
  for (const message of warnings.filter(isComputed)) {
    // Packages load optional plug-ins in this way, by names that their users give.
    const { file = "" } = message.location ?? {};
    const text = `the bundle cannot know which module this loads. Write its name out, or put the modules where the bundle will look and add --external ${file}`;
    if (!file.includes("node_modules/") && !isExternal(file)) lacking.push(describeMessage({ ...message, text }));
  }
  const shown = warnings.filter((message) => !isComputed(message)).map(describeMessage);
  return { code: outputFiles[0]?.text ?? "", warnings: shown, lacking: lacking.sort() };
}

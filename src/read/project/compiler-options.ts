import path from "node:path";
import type { Disk } from "../../disk/disk.js";
import type { ReadResult } from "../options.js";
import { ts } from "../typescript.js";
import { scanImports } from "./scan.js";
import type { Tsconfig } from "./tsconfig.js";

export const ES_LIB = "lib.esnext.d.ts";

/** The file of a library as `/// <reference lib>` names it: "es6" is `lib.es2015.d.ts`. */
export function libFileOf(name: string): string {
  return ts.convertCompilerOptionsFromJson({ lib: [name] }, "/").options.lib?.[0] ?? name;
}

/** The project's libraries other than ECMAScript's own: the DOM unless its tsconfig says otherwise. */
export function hostLibs({ options }: Tsconfig): string[] {
  return options.lib?.filter((name) => !/^lib\.(es|decorators)/.test(name)) ?? ["lib.dom.d.ts"];
}

/** The user's options, with those fixed that would otherwise change what a type means in JSON. */
export function readingOptions(config: Tsconfig): ts.CompilerOptions {
  const { options } = config;
  return {
    ...options,
    // Without these the checker drops `| null` and infers less.
    strict: true,
    strictNullChecks: true,
    noImplicitAny: true,
    // Keeps inference from depending on which file the checker happened to read first.
    stableTypeOrdering: true,
    target: ts.ScriptTarget.ESNext,
    lib: [ES_LIB, ...hostLibs(config)],
    noLib: false,
    libReplacement: false,
    // TypeScript 5 loads every @types package unless told otherwise; 6 and 7 load none, so all is the safe side.
    types: options.types ?? ["*"],
    allowJs: true,
    maxNodeModuleJsDepth: 0,
    resolveJsonModule: true,
    jsx: ts.JsxEmit.Preserve,
    noEmit: true,
    noResolve: false,
    importHelpers: false,
    traceResolution: false,
    configFilePath: config.file ?? path.posix.join(config.folder, "tsconfig.json"),
  };
}

/** How a generated module should write a relative import: as the project's own files do, else as its options need. */
export function importExtensionOf(disk: Disk, config: Tsconfig, files: string[]): ReadResult["importExtension"] {
  const { module, moduleResolution, allowImportingTsExtensions, rewriteRelativeImportExtensions } = config.options;
  const relative = files
    .flatMap((file) => disk.scan(file, scanImports) ?? [])
    .map(({ specifier }) => specifier)
    .filter((name) => name.startsWith("."));
  const allowsTs = allowImportingTsExtensions || rewriteRelativeImportExtensions || config.file === undefined;
  if (allowsTs && relative.some((name) => /\.[cm]?tsx?$/.test(name))) return "ts";
  if (relative.some((name) => /\.[cm]?jsx?$/.test(name))) return "js";
  if (rewriteRelativeImportExtensions) return "ts";
  const isNode = module !== undefined && module >= ts.ModuleKind.Node16 && module <= ts.ModuleKind.NodeNext;
  if (isNode) return allowImportingTsExtensions ? "ts" : "js";
  const isBundled = config.file !== undefined && moduleResolution === ts.ModuleResolutionKind.Bundler;
  const omitsExtensions = relative.some((name) => !/\.\w+$/.test(name));
  return omitsExtensions || isBundled || module === ts.ModuleKind.CommonJS ? "none" : "js";
}

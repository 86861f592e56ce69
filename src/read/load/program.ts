import { compareText } from "../../support/json.js";
import type { Project } from "../project/discover.js";
import type { Resolver } from "../project/resolver.js";
import { isInstalled, isLibFile, LIB_FOLDER, ts } from "../typescript.js";
import type { Closure } from "./closure.js";
import type { ParsedFiles } from "./parsed-files.js";

function createProgram(
  resolver: Resolver,
  files: ParsedFiles,
  rootNames: readonly string[],
  overrides: ts.CompilerOptions = {},
): ts.Program {
  const host: ts.CompilerHost = {
    ...resolver.host,
    getSourceFile: (file) => files.get(file),
    getDefaultLibLocation: () => LIB_FOLDER,
    getDefaultLibFileName: () => `${LIB_FOLDER}/lib.d.ts`,
    getCurrentDirectory: () => resolver.config.folder,
    getCanonicalFileName: (file) => file,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => "\n",
    writeFile: () => {},
    resolveModuleNameLiterals: (literals, _from, _reference, _options, file) =>
      literals.map((literal) => ({ resolvedModule: resolver.resolveLiteral(literal, file) })),
  };
  return ts.createProgram({ rootNames, options: { ...resolver.options, ...overrides }, host });
}

/** Of two identical types the checker keeps that of the earlier file, so every load needs one order. Packages come first. */
function compareFiles(a: string, b: string): number {
  if (isLibFile(a) || isLibFile(b)) return Number(isLibFile(b)) - Number(isLibFile(a));
  return Number(isInstalled(b)) - Number(isInstalled(a)) || compareText(a, b);
}

/** A program of the closure's files alone. Their other imports lead nowhere, and nothing that is read uses them. */
export function narrowProgram({ resolver }: Project, parsed: ParsedFiles, closure: Closure): ts.Program {
  const files = [...closure.files].map(({ fileName }) => fileName).sort(compareFiles);
  return createProgram(resolver, parsed, files, { noResolve: true, types: [], lib: closure.libs });
}

export function wholeProgram({ resolver, graph }: Project, parsed: ParsedFiles, closure: Closure): ts.Program {
  const program = createProgram(resolver, parsed, [...graph.own]);
  // This is the program's own list, which the checker has yet to read.
  const files = program.getSourceFiles() as ts.SourceFile[];
  if (!closure.orderDependent) files.sort((a, b) => compareFiles(a.fileName, b.fileName));
  return program;
}

import type { Resolver } from "../project/resolver.js";
import { LIB_FOLDER, ts } from "../typescript.js";
import type { ParsedFiles } from "./parsed-files.js";

export function createProgram(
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

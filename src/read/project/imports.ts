import { moduleSpecifierOf } from "../load/references.js";
import { isJavaScript, jsDocOf, PARSING, syntaxErrorsOf, ts } from "../typescript.js";
import type { Resolver } from "./resolver.js";
import { scanImports } from "./scan.js";

interface Import {
  specifier: string;
  mode: ts.ResolutionMode;
}

function parsedImports(resolver: Resolver, fileName: string): Import[] {
  const options = { ...PARSING, impliedNodeFormat: resolver.formatOf(fileName) };
  const file = ts.createSourceFile(fileName, resolver.disk.read(fileName) ?? "", options, true);
  const isScript = isJavaScript(fileName);
  const imports: Import[] = [];
  const visit = (node: ts.Node): undefined => {
    const literal = ts.isImportTypeNode(node) ? (node.argument as ts.LiteralTypeNode).literal : moduleSpecifierOf(node);
    const counts = isScript || !ts.isCallExpression(node) || !ts.isIdentifier(node.expression);
    if (literal && ts.isStringLiteralLike(literal) && counts)
      imports.push({ specifier: literal.text, mode: ts.getModeForUsageLocation(file, literal, resolver.options) });
    if (isScript) jsDocOf(node).forEach(visit);
    return node.forEachChild(visit);
  };
  visit(file);
  // A conflict marker or an open quote hides the code after it, whose imports may be the only way to a file of tools.
  for (const line of syntaxErrorsOf(file).length > 0 ? file.text.split("\n") : []) {
    for (const { specifier } of scanImports(line, fileName) ?? []) {
      const found = resolver.resolve(specifier, fileName, file.impliedNodeFormat);
      if (found && !found.isExternalLibraryImport) imports.push({ specifier, mode: file.impliedNodeFormat });
    }
  }
  return imports;
}

export function importsOf(resolver: Resolver, file: string): Import[] {
  const scanned = resolver.disk.scan(file, scanImports);
  if (!scanned) return parsedImports(resolver, file);
  const format = scanned.length > 0 ? resolver.formatOf(file) : undefined;
  return scanned.map(({ specifier, isRequire }) => ({ specifier, mode: isRequire ? ts.ModuleKind.CommonJS : format }));
}

/** A file's `/// <reference>` lines. */
export function referencesIn(text: string): ts.PreProcessedFileInfo | undefined {
  return text.includes("<reference") ? ts.preProcessFile(text, false) : undefined;
}

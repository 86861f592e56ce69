import { moduleSpecifierOf } from "../load/references.js";
import { isDeclarationFile, isJavaScript, jsDocOf, ts } from "../typescript.js";
import type { Resolver } from "./resolver.js";
import { type ImportInText, importsIn } from "./text-scan.js";

interface Import {
  specifier: string;
  mode: ts.ResolutionMode;
}

type References = Pick<ts.SourceFile, "referencedFiles" | "typeReferenceDirectives" | "libReferenceDirectives">;

/** An `import()` of anything but a plain relative path, where `exports` may answer a call and a type differently. */
const UNPLAIN_IMPORT = /\bimport\s*\((?!\s*["']\.)/;
const JSDOC_IMPORT = /@import\b|\bimport\s*\(/;
const LEADING_COMMENTS = /^(?:#!.*)?(?:\s*(?:\/\/.*|\/\*[\s\S]*?\*\/))*/;

/** Undefined where only parsing can tell. */
function scannedImports(text: string, file: string): ImportInText[] | undefined {
  const isDeclarations = isDeclarationFile(file);
  if (text.includes("resolution-mode") || (!isDeclarations && UNPLAIN_IMPORT.test(text))) return undefined;
  if (isJavaScript(file)) return JSDOC_IMPORT.test(text) ? undefined : importsIn(text, false);
  // To TypeScript, a `require` that is not part of an import is a function like any other.
  return importsIn(text, isDeclarations)?.filter(({ by }) => by !== "call");
}

function parsedImports(resolver: Resolver, fileName: string): Import[] {
  const options = { languageVersion: ts.ScriptTarget.ESNext, impliedNodeFormat: resolver.formatOf(fileName) };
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
  return imports;
}

/** What a file imports, from its text alone wherever that is safe. */
export function importsOf(resolver: Resolver, file: string): Import[] {
  const scanned = resolver.disk.scan(file, scannedImports);
  if (!scanned) return parsedImports(resolver, file);
  const format = scanned.length > 0 ? resolver.formatOf(file) : undefined;
  return scanned.map(({ specifier, by }) => ({ specifier, mode: by === "import" ? format : ts.ModuleKind.CommonJS }));
}

/** A file's `/// <reference>` lines. They count only before its code, so only that part is parsed. */
export function referencesIn(text: string, file: string): References | undefined {
  const head = LEADING_COMMENTS.exec(text)?.[0] ?? "";
  return head.includes("<reference") ? ts.createSourceFile(file, head, ts.ScriptTarget.ESNext) : undefined;
}

import path from "node:path";
import { moduleSpecifierOf } from "../load/references.js";
import { isInstalled, isJavaScript, jsDocOf, PARSING, syntaxErrorsOf, ts } from "../typescript.js";
import { libFileOf } from "./compiler-options.js";
import type { Resolver } from "./resolver.js";
import { mayBeAmbient, scanImports } from "./scan.js";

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
function referencesIn(text: string): ts.PreProcessedFileInfo | undefined {
  return text.includes("<reference") ? ts.preProcessFile(text, false) : undefined;
}

/** A `/// <reference path>` may leave its extension out. */
const REFERENCE_ENDINGS = ["", ".ts", ".tsx", ".d.ts"];

/** Every file that the whole program would hold, found by scanning imports. Packages are walked only on request. */
export class FileGraph {
  /** The project's own files: those given, and those they import. */
  readonly own = new Set<string>();
  /** Libraries that `/// <reference lib>` adds, among the files walked so far. */
  readonly libs = new Set<string>();
  readonly packageEntries = new Set<string>();
  mentionsTransformer = false;

  constructor(
    private readonly resolver: Resolver,
    roots: readonly string[],
  ) {
    this.add(roots);
  }

  add(roots: readonly string[]): void {
    const pending: string[] = [];
    const addOwn = (file: string): unknown => this.own.has(file) || (this.own.add(file) && pending.push(file));
    roots.forEach(addOwn);
    for (const file of pending) {
      this.follow(file, (next, external) => (external ? this.packageEntries.add(next) : addOwn(next)));
      this.mentionsTransformer ||= this.resolver.disk.read(file)?.includes("class-transformer") ?? false;
    }
  }

  /** The files of every package that the program reaches, `@types` packages included. */
  packageFiles(): Set<string> {
    const files = new Set(this.packageEntries);
    const add = (file: string | undefined): unknown => file === undefined || this.own.has(file) || files.add(file);
    this.resolver.automaticTypes().forEach(add);
    for (const file of files) this.follow(file, add);
    return files;
  }

  /** Of the project's files, or of `among`, those that declare globals or add to modules. */
  ambientFiles(among: Iterable<string> = this.own): string[] {
    return [...among].filter((file) => this.resolver.disk.scan(file, mayBeAmbient)).sort();
  }

  /** All of the project's files that a type in `start` can come from, even in the whole program. */
  reachableFrom(start: string): Set<string> {
    const files = new Set([start, ...this.ambientFiles()]);
    for (const file of files) this.follow(file, (next) => isInstalled(next) || files.add(next), false);
    return files;
  }

  private follow(file: string, reach: (file: string, external: boolean) => void, skipsKnown = true): void {
    const { disk } = this.resolver;
    const folder = path.posix.dirname(file);
    const references = disk.scan(file, referencesIn);
    for (const { fileName } of references?.typeReferenceDirectives ?? []) {
      const entry = this.resolver.resolveTypes(fileName, file);
      if (entry) reach(entry, true);
    }
    for (const reference of references?.libReferenceDirectives ?? []) this.libs.add(libFileOf(reference.fileName));
    for (const { fileName } of references?.referencedFiles ?? []) {
      const stem = path.posix.join(folder, fileName);
      const named = REFERENCE_ENDINGS.map((ending) => stem + ending).find((name) => disk.kind(name) === "file");
      if (named) reach(named, isInstalled(named));
    }
    for (const { specifier, mode } of importsOf(this.resolver, file)) {
      if (specifier.startsWith("node:") || (skipsKnown && this.namesOwnFile(folder, specifier))) continue;
      const found = this.resolver.resolve(specifier, file, mode);
      if (!found || found.extension === ".json") continue;
      reach(found.resolvedFileName, found.isExternalLibraryImport === true || isInstalled(found.resolvedFileName));
    }
  }

  /** Most imports name a file that is already known, which this tells without a look at the disk. */
  private namesOwnFile(folder: string, specifier: string): boolean {
    if (!specifier.startsWith(".")) return false;
    const stem = path.posix.join(folder, specifier).replace(/\.[jt]sx?$/, "");
    return this.own.has(`${stem}.ts`) || this.own.has(`${stem}.tsx`);
  }
}

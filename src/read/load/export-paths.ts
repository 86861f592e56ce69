import type { Resolver } from "../project/resolver.js";
import { mentions } from "../project/scan.js";
import { ts } from "../typescript.js";
import type { AmbientDeclarations } from "./ambient.js";
import { importedBy, indexOf, type Module } from "./module-index.js";
import type { Sources } from "./sources.js";

/** Follows an export through barrel files, without parsing the files that never mention its name. */
export class ExportPaths {
  constructor(
    private readonly resolver: Resolver,
    private readonly parsed: Sources,
    private readonly ambient: AmbientDeclarations,
  ) {}

  /** Whether `export * from` the specifier may pass the name on. */
  mayExport(specifier: ts.StringLiteralLike, name: string, seen: Set<string> = new Set()): boolean {
    const target = this.targetOf(specifier);
    if (target === undefined) return true;
    const file = this.fileWith(name, target, seen);
    if (!file) return false;
    const { exports, opaque, stars } = indexOf(file);
    return opaque || exports.has(name) || stars.some((star) => this.mayExport(star, name, seen));
  }

  /** Whether the export is declared under another name, as with `export { Options as Settings }`. */
  isRenamed(specifier: ts.StringLiteralLike, name: string, seen: Set<string> = new Set()): boolean {
    if (name === "default") return true;
    const target = this.targetOf(specifier);
    const file = target === undefined ? undefined : this.fileWith(name, target, seen);
    const blocks = seen.has(specifier.text) ? [] : (this.ambient.find("module", specifier.text, name) as Module[]);
    seen.add(specifier.text);
    return [...(file ? [file] : []), ...blocks].some((module) => {
      const { exports, locals, stars } = indexOf(module);
      const renames = (node: ts.Node): boolean => {
        const imported = importedBy(node);
        if (imported) return imported.name !== name || this.isRenamed(imported.from, name, seen);
        if (!ts.isExportSpecifier(node)) return ts.isImportEqualsDeclaration(node);
        return (node.propertyName ?? node.name).text !== name || (locals.get(name) ?? []).some(renames);
      };
      return exports.get(name)?.some(renames) ?? stars.some((star) => this.isRenamed(star, name, seen));
    });
  }

  private targetOf(specifier: ts.StringLiteralLike): string | undefined {
    return this.resolver.resolveLiteral(specifier, specifier.getSourceFile())?.resolvedFileName;
  }

  private fileWith(name: string, target: string, seen: Set<string>): ts.SourceFile | undefined {
    const text = seen.has(target) ? "" : (this.parsed.text(target) ?? "");
    seen.add(target);
    return mentions(text, name) || /export\s*(?:type\s*)?[*/]/.test(text) ? this.parsed.get(target) : undefined;
  }
}

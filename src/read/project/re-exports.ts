import { importedBy, indexOf } from "../load/module-index.js";
import type { Sources } from "../load/sources.js";
import { isInstalled, ts } from "../typescript.js";
import type { Resolver } from "./resolver.js";

/** Stands for every export of a module but its default. */
export const EVERY_EXPORT = "*";

export const MAY_RE_EXPORT = /\bexport\s*(?:[*/]|\{(?!\s*\}))/;

/** Adds to `found` the project files that `entry` re-exports from, each with the names. Gives the barrels on the way. */
export function reExportedBy(
  entry: string,
  resolver: Resolver,
  parsed: Sources,
  found: Map<string, Set<string>>,
): Set<ts.SourceFile> {
  const barrels = new Set<ts.SourceFile>();
  const reach = (from: ts.StringLiteralLike, name: string): void => {
    const target = resolver.resolveLiteral(from, from.getSourceFile())?.resolvedFileName;
    if (target === undefined || isInstalled(target) || found.get(target)?.has(name)) return;
    found.set(target, (found.get(target) ?? new Set<string>()).add(name));
    follow(target, name);
  };
  const follow = (fileName: string, wanted: string): void => {
    const file = MAY_RE_EXPORT.test(parsed.text(fileName) ?? "") ? parsed.get(fileName) : undefined;
    if (!file) return;
    barrels.add(file);
    const { exports, locals, stars } = indexOf(file);
    for (const node of wanted === EVERY_EXPORT ? [...exports.values()].flat() : (exports.get(wanted) ?? [])) {
      if (ts.isTypeOnlyImportOrExportDeclaration(node)) continue;
      const local = ts.isExportSpecifier(node) ? locals.get((node.propertyName ?? node.name).text)?.[0] : undefined;
      const imported = importedBy(node) ?? (local && importedBy(local));
      if (imported) reach(imported.from, imported.name ?? EVERY_EXPORT);
    }
    for (const star of stars) reach(star, wanted);
  };
  follow(entry, EVERY_EXPORT);
  return barrels;
}

import { addTo } from "../../support/groups.js";
import type { LinkResolver } from "../doc/prose.js";
import { importedBy, indexOf } from "../load/module-index.js";
import type { LinkTarget } from "../options.js";
import type { ts } from "../typescript.js";

/** Resolves links by name alone, so that the result does not depend on which files happen to be loaded. */
export function toolLinks(targets: readonly LinkTarget[]): (file: ts.SourceFile) => LinkResolver {
  const byLinkName = new Map<string, LinkTarget[]>();
  for (const target of targets) for (const linkName of new Set(target.linkNames)) addTo(byLinkName, linkName, target);
  return (file) => (link) => {
    const [first = "", ...members] = link.replace(/^(?:this[.#]|#)|\.prototype\b/, "").split(/[.#]/);
    const [local] = indexOf(file).locals.get(first) ?? [];
    const imported = local && importedBy(local);
    const name =
      !imported || imported.name === "default" ? [first] : imported.name === undefined ? [] : [imported.name];
    const all = byLinkName.get([...name, ...members].join(".")) ?? [];
    const here = all.filter((target) => target.file === file.fileName);
    const [only, ...others] = !imported && (here.length > 0 || local) ? here : all;
    return others.length === 0 ? only?.published : undefined;
  };
}

import { guardsIn, type SourceOutline, wordsIn } from "../../model/source-text.js";
import type { SourceTool } from "../../model/tool.js";
import { getOrInsert } from "../../support/groups.js";
import { decoratorsOf } from "../decorators/resolve.js";
import { isInstalled, ts } from "../typescript.js";
import type { Mark } from "./marks.js";
import type { Signature } from "./signature.js";

const guardsByFile = new WeakMap<ts.SourceFile, string[]>();

/** From the function's name, or that of the constant that holds it, to the name of its last parameter. */
function headOf(last: ts.ParameterDeclaration): string {
  const named =
    ts.findAncestor(last.parent, (node) => (node as ts.NamedDeclaration).name !== undefined || ts.isStatement(node)) ??
    last.parent;
  // With its keyword it cannot be mistaken for a call.
  const holder =
    ts.isVariableDeclaration(named) &&
    ts.isVariableDeclarationList(named.parent) &&
    named.parent.declarations[0] === named
      ? named.parent
      : named;
  const start = ts.isClassElement(holder) ? (holder.name ?? holder) : holder;
  return wordsIn(last.getSourceFile().text.slice(start.getStart(), last.name.end)).trim();
}

/** What a module needs to tell, from the text of the sources, that a guard or the order of parameters has changed. */
export function sourceOutlines(
  mark: Mark,
  relatives: readonly ts.Node[],
  { parameters }: Signature,
  ownNames: SourceTool["parameterNames"],
): Record<string, SourceOutline> {
  const outlines: Record<string, SourceOutline> = {};
  const outlineOf = (node: ts.Node): SourceOutline => {
    const file = node.getSourceFile();
    if (isInstalled(file.fileName) || file.isDeclarationFile) return {};
    const guards = getOrInsert(guardsByFile, file, () => guardsIn(file.text).sort());
    outlines[file.fileName] ??= guards.length > 0 ? { guards } : {};
    return outlines[file.fileName] as SourceOutline;
  };
  for (const node of [mark.node, ...relatives]) outlineOf(node);
  // The text of the function that runs shows its own parameters, unless a decorator wraps it or they look minified.
  const isWrapped = decoratorsOf(mark.node).some((decorator) => !mark.decorators.includes(decorator));
  const isShown = !isWrapped && ownNames !== undefined && ownNames.filter((name) => name.length < 3).length < 2;
  const lasts = new Map(
    parameters.flatMap(({ declaration }) =>
      declaration && ts.isParameter(declaration) ? [[declaration.parent, declaration]] : [],
    ),
  );
  for (const last of isShown || parameters.length < 2 ? [] : lasts.values()) {
    const outline = outlineOf(last);
    outline.heads = [...(outline.heads ?? []), headOf(last)];
    // A wrapper may be given another function, while this one stays as it is.
    const isApart = !ts.findAncestor(last, (node) => node === mark.node);
    if (!isApart || !ts.isVariableDeclaration(mark.node) || !mark.node.initializer) continue;
    const [upToFunction = ""] = mark.node.getText().split(/=>|\{/);
    const own = outlineOf(mark.node);
    own.heads = [...(own.heads ?? []), wordsIn(upToFunction).trim()];
  }
  return outlines;
}

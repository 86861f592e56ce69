import type { Location } from "../model/tool.js";
import { isInstalled, ts } from "./typescript.js";

export function locationAt(file: ts.SourceFile, position: number): Location {
  const { line, character } = file.getLineAndCharacterOfPosition(position);
  return { file: file.fileName, line: line + 1, column: character + 1 };
}

/** `getStart` scans the whole comment before a name, so it is left for names written with an escape. */
function startOf(node: ts.Node, file: ts.SourceFile): number {
  if (!ts.isIdentifier(node)) return node.getStart(file);
  const start = node.end - node.text.length;
  return node.text !== "" && file.text.startsWith(node.text, start) ? start : node.getStart(file);
}

/** Where a node's name starts, or the node itself if it has none. */
export function locationOf(node: ts.Node, file: ts.SourceFile = node.getSourceFile()): Location {
  return locationAt(file, startOf((node as ts.NamedDeclaration).name ?? node, file));
}

/** The node's place if the user can edit it: a finding inside a package would point at nothing they can change. */
export function editableLocationOf(node: ts.Node | undefined): Location | undefined {
  const file = node?.getSourceFile();
  return node && file && !isInstalled(file.fileName) ? locationOf(node, file) : undefined;
}

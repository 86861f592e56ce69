import type { Location } from "../model/tool.js";
import { consult } from "./consulted.js";
import { isInstalled, type ts } from "./typescript.js";

export function locationAt(file: ts.SourceFile, position: number): Location {
  consult(file);
  const { line, character } = file.getLineAndCharacterOfPosition(position);
  return { file: file.fileName, line: line + 1, column: character + 1 };
}

/** Where a node's name starts, or the node itself if it has none. */
export function locationOf(node: ts.Node, file: ts.SourceFile = node.getSourceFile()): Location {
  return locationAt(file, ((node as ts.NamedDeclaration).name ?? node).getStart(file));
}

/** The node's place if the user can edit it: a finding inside a package would point at nothing they can change. */
export function editableLocationOf(node: ts.Node | undefined): Location | undefined {
  const file = node?.getSourceFile();
  return node && file && !isInstalled(file.fileName) ? locationOf(node, file) : undefined;
}

export interface DescriptionStart {
  file: ts.SourceFile;
  /** Where in `file` the description starts. */
  position?: number | undefined;
}

/** Where a description is written, if the user can edit it. */
export function descriptionPlace({ file, position }: DescriptionStart): Location | undefined {
  return position === undefined || isInstalled(file.fileName) ? undefined : locationAt(file, position);
}

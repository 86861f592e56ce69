import { getOrInsert, innerMap } from "../../support/groups.js";
import type { Services } from "../types/context.js";
import { ts } from "../typescript.js";

export const CLASS_LIBRARIES: readonly string[] = ["class-validator", "class-transformer"];

export const builtFileOf = (file: string): string => file.replace(/\.d\.([cm]?)ts$/, ".$1js");

const imported = new WeakMap<ts.TypeChecker, Map<ts.SourceFile, string[]>>();

/** A declaration file has lost its decorators and bodies. The code beside it still imports their libraries. */
export function librariesImportedBy({ checker, readFile }: Services, file: ts.SourceFile): string[] {
  return getOrInsert(innerMap(imported, checker), file, () => {
    const code = (file.isDeclarationFile && readFile(builtFileOf(file.fileName))) || "";
    return CLASS_LIBRARIES.filter((library) => code.includes(`"${library}"`) || code.includes(`'${library}'`));
  });
}

/** Those whose decorators a field of a built class may have. */
export const librariesBehind = (services: Services, field: ts.Node | undefined): string[] =>
  field && ts.isClassElement(field) ? librariesImportedBy(services, field.getSourceFile()) : [];

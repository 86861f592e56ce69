import type { Services } from "../types/context.js";
import { ts } from "../typescript.js";

export const CLASS_LIBRARIES: readonly string[] = ["class-validator", "class-transformer"];

export const builtFileOf = (file: string): string => file.replace(/\.d\.([cm]?)ts$/, ".$1js");

/** A declaration file has lost its decorators. The code beside it still imports their libraries. */
export function librariesBehind({ readFile }: Services, declaration: ts.Node | undefined): string[] {
  const file = declaration && ts.isClassElement(declaration) ? declaration.getSourceFile() : undefined;
  const code = file?.isDeclarationFile ? readFile(builtFileOf(file.fileName)) : undefined;
  return code
    ? CLASS_LIBRARIES.filter((library) => code.includes(`"${library}"`) || code.includes(`'${library}'`))
    : [];
}

import { scanner, scanTokens } from "../project/scan.js";
import { LIB_FOLDER, readLibFile, ts } from "../typescript.js";

/** ES2015's library without the half that few signatures need. It cannot be loaded beside any other part. */
export const BASIC_LIB = "lib.basic.d.ts";

/** ES2015's parts, but for `Proxy` and `Reflect`, in the order in which the compiler loads them. */
const PARTS = ["core", "collection", "generator", "iterable", "promise", "symbol", "symbol.wellknown"];
/** Neither the checker nor the rest of the library refers to these. */
const LEFT_OUT = /^(?:(?!Uint8Array)(?:Int|Uint|Float)\d|DataView|Math$|JSON$)/;

let basicLib: string | undefined;

export function readBasicLib(): string {
  basicLib ??= ["es5", ...PARTS.map((part) => `es2015.${part}`)].map(withoutRareDeclarations).join("\n");
  return basicLib;
}

function withoutRareDeclarations(lib: string): string {
  const text = readLibFile(`${LIB_FOLDER}/lib.${lib}.d.ts`) ?? "";
  const statements: { start: number; name?: string }[] = [];
  scanTokens(text, BASIC_LIB, (kind, _earlier, depth) => {
    const current = statements.at(-1);
    if (
      depth === 0 &&
      (kind === ts.SyntaxKind.InterfaceKeyword ||
        kind === ts.SyntaxKind.DeclareKeyword ||
        kind === ts.SyntaxKind.TypeKeyword)
    )
      statements.push({ start: scanner.getTokenStart() });
    else if (current && kind === ts.SyntaxKind.Identifier) current.name ??= scanner.getTokenValue();
    return false;
  });
  return statements
    .map(({ start, name = "" }, at) => (LEFT_OUT.test(name) ? "" : text.slice(start, statements[at + 1]?.start)))
    .join("");
}

/** Written types that use only these names need no more. No package can change their JSON form. */
export const BASIC_NAMES: ReadonlySet<string> = new Set([
  ...["undefined", "arguments", "const", "intrinsic", "this"],
  ...["Array", "ReadonlyArray", "Promise", "Date", "Set", "ReadonlySet", "Map", "ReadonlyMap", "Record"],
  ...["Partial", "Required", "Readonly", "Pick", "Omit", "Exclude", "Extract", "NonNullable"],
  ...["Uint8Array", "Awaited", "ReturnType", "Parameters", "Uppercase", "Lowercase", "Capitalize", "Uncapitalize"],
]);

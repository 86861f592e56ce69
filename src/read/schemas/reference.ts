import type { ExportedValue } from "../../model/tool.js";
import { builtFileOf } from "../decorators/built.js";
import { importedBy } from "../load/module-index.js";
import { exportPathOf } from "../tools/export-path.js";
import type { Services } from "../types/context.js";
import { isAnyOrUnknown, literalOf } from "../types/kinds.js";
import { valueNamed } from "../types/symbols.js";
import { isDeclarationFile, isInstalled, ts } from "../typescript.js";

/** The constant that a `@schema` tag names. */
export interface SchemaReference {
  /** Undefined if no other module can reach it. */
  exported: ExportedValue | undefined;
  declaration: ts.Node | undefined;
  /** The package that made it. */
  library: string | undefined;
  input: ts.Type | undefined;
  output: ts.Type | undefined;
}

/** The type at a path of properties. */
export function typeAt(checker: ts.TypeChecker, start: ts.Type, path: readonly string[]): ts.Type | undefined {
  return path.reduce<ts.Type | undefined>((type, key) => {
    const property = type && checker.getNonNullableType(type).getProperty(key);
    return property && checker.getTypeOfSymbol(property);
  }, start);
}

function exportBehind(checker: ts.TypeChecker, symbol: ts.Symbol, members: string[]): ExportedValue | undefined {
  const binding = symbol.valueDeclaration ?? symbol.declarations?.[0];
  const imported = binding && importedBy(binding);
  if (!imported) {
    const path = binding && exportPathOf(binding);
    return path && { file: builtFileOf(binding.getSourceFile().fileName), exportPath: [...path, ...members] };
  }
  const exportPath = imported.name === undefined ? members : [imported.name, ...members];
  const file = checker.getSymbolAtLocation(imported.from)?.declarations?.find(ts.isSourceFile)?.fileName;
  const isPackage = !imported.from.text.startsWith(".") && (!file || isInstalled(file) || isDeclarationFile(file));
  if (isPackage) return { file: imported.from.getSourceFile().fileName, specifier: imported.from.text, exportPath };
  return file === undefined ? undefined : { file: builtFileOf(file), exportPath };
}

/** What shows that a type is a schema of some library. The first property leads to that library's package. */
const MARKS = [
  ["~standard"],
  ["safeParse", "_def"],
  ["static", "params"],
  ["~kind"],
  ["ast", "pipe"],
  ["type", "properties"],
];

const markOf = (type: ts.Type): string[] | undefined =>
  MARKS.find((keys) => keys.every((key) => type.getProperty(key)));

export const isSchemaValue = (checker: ts.TypeChecker, node: ts.Node): boolean =>
  markOf(checker.getTypeAtLocation(node)) !== undefined;

/** An object of schemas counts, as `registerTool` takes one. */
export function isSchemaOrShape(checker: ts.TypeChecker, type: ts.Type): boolean {
  const fields = literalOf(type) ? type.getProperties() : [];
  const isField = (field: ts.Symbol): boolean =>
    /^(?:~standard|safeParse)$/.test(markOf(checker.getTypeOfSymbol(field))?.[0] ?? "");
  return markOf(type) !== undefined || (fields.length > 0 && fields.every(isField));
}

/** Undefined if the name stands for no schema. For a value of unknown type, loading it will tell. */
export function resolveSchemaName(
  { checker }: Services,
  name: string,
  file: ts.SourceFile,
): SchemaReference | undefined {
  const { local, symbol } = valueNamed(checker, name, file) ?? {};
  const type = symbol && checker.getTypeOfSymbol(symbol);
  const isJson = ["type", "anyOf", "oneOf"].some((key) => type?.getProperty(key));
  if (!local || !type || !(isAnyOrUnknown(type) || isJson || isSchemaOrShape(checker, type))) return undefined;
  const home = type.getProperty(markOf(type)?.[0] ?? "")?.declarations?.[0]?.getSourceFile().fileName ?? "";
  return {
    exported: exportBehind(checker, local, name.split(".").slice(1)),
    declaration: symbol?.valueDeclaration,
    library: /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(home)?.[1],
    input: typeAt(checker, type, ["~standard", "types", "input"]),
    output: typeAt(checker, type, ["~standard", "types", "output"]),
  };
}

import type { ExportedValue } from "../../model/tool.js";
import { importedBy } from "../load/module-index.js";
import { exportPathOf } from "../tools/export-path.js";
import type { Services } from "../types/context.js";
import { isAnyOrUnknown } from "../types/kinds.js";
import { isDeclarationFile, isInstalled, ts } from "../typescript.js";

/** The constant that a `@schema` tag names. */
export interface SchemaReference {
  /** Undefined if no other module can reach it. */
  exported: ExportedValue | undefined;
  declaration: ts.Node | undefined;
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
    return path && { file: binding.getSourceFile().fileName, exportPath: [...path, ...members] };
  }
  const exportPath = imported.name === undefined ? members : [imported.name, ...members];
  const file = checker.getSymbolAtLocation(imported.from)?.declarations?.find(ts.isSourceFile)?.fileName;
  const isPackage = !imported.from.text.startsWith(".") && (!file || isInstalled(file) || isDeclarationFile(file));
  if (isPackage) return { file: imported.from.getSourceFile().fileName, specifier: imported.from.text, exportPath };
  return file === undefined ? undefined : { file: file.replace(/\.d\.([cm]?)ts$/, ".$1js"), exportPath };
}

/** Undefined if the name stands for no Standard Schema. For a value of unknown type, loading it will tell. */
export function resolveSchemaName(
  { checker }: Services,
  name: string,
  file: ts.SourceFile,
): SchemaReference | undefined {
  const [first = "", ...members] = name.split(".");
  const local = checker.resolveName(first, file, ts.SymbolFlags.Value | ts.SymbolFlags.Alias, true);
  if (!local) return undefined;
  let symbol: ts.Symbol | undefined = local.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(local) : local;
  if (symbol.declarations?.length && !(symbol.flags & ts.SymbolFlags.Value)) return undefined;
  for (const key of members) symbol = symbol && checker.getTypeOfSymbol(symbol).getProperty(key);
  const type = symbol && checker.getTypeOfSymbol(symbol);
  if (!type || !(isAnyOrUnknown(type) || type.getProperty("~standard"))) return undefined;
  return {
    exported: exportBehind(checker, local, members),
    declaration: symbol?.valueDeclaration,
    input: typeAt(checker, type, ["~standard", "types", "input"]),
    output: typeAt(checker, type, ["~standard", "types", "output"]),
  };
}

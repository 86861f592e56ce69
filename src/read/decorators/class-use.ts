// Decides whether the user's class-validator and class-transformer can run on an argument, and imports what that takes.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { attempt, foldersUpToRoot } from "../../disk/files.js";
import type { ExportedValue } from "../../model/tool.js";
import type { ClassUse } from "../../schema/schema.js";
import { getOrInsert, innerMap } from "../../support/groups.js";
import { exportPathOf } from "../tools/export-path.js";
import type { ReadContext, Services, ToolImports } from "../types/context.js";
import type { ObjectMember } from "../types/schema/member.js";
import { declarationsOf } from "../types/symbols.js";
import { isReplaced, routesOf } from "../types/trace/property-routes.js";
import { isInstalled, ts } from "../typescript.js";
import { builtFileOf, CLASS_LIBRARIES, librariesBehind } from "./built.js";
import { decoratorsByClass } from "./resolve.js";

const FUNCTIONS: Readonly<Record<string, string[]>> = {
  "class-validator": ["validate", "validateSync", "getMetadataStorage"],
  "class-transformer": ["plainToInstance"],
};

const copyOf = (library: string, from: string): string | undefined =>
  attempt(() => createRequire(from).resolve(`${library}/package.json`));

/** An installed class is imported by the name that the tool's file has for its package. */
function exportOf(
  { checker }: ReadContext,
  node: ts.ClassLikeDeclaration,
  from: ts.SourceFile,
): ExportedValue | undefined {
  const { fileName, isDeclarationFile } = node.getSourceFile();
  const exportPath = exportPathOf(node);
  const isIt = (one: ts.Symbol): boolean =>
    declarationsOf(one.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(one) : one).includes(node);
  for (const { moduleSpecifier } of isDeclarationFile ? from.statements.filter(ts.isImportDeclaration) : []) {
    const specifier = (moduleSpecifier as ts.StringLiteral).text;
    const module = specifier.startsWith(".") ? undefined : checker.getSymbolAtLocation(moduleSpecifier);
    const found = module && node.name && checker.tryGetMemberInModuleExports(node.name.text, module);
    if (found && isIt(found)) return { file: from.fileName, specifier, exportPath: [found.name] };
  }
  return exportPath && { file: builtFileOf(fileName), exportPath };
}

/** Why the libraries cannot run, as a hint. */
export type Obstacle = string;

/** Undefined for a type that has no decorated field. */
export function classUseOf(
  context: ReadContext,
  type: ts.Type,
  members: readonly ObjectMember[],
): ClassUse | Obstacle | undefined {
  const { checker, imports } = context;
  const librariesOf = ({ declaration }: ObjectMember): string[] => [
    ...decoratorsByClass(context, declaration).flatMap((uses) => uses.map(({ library }) => library)),
    ...librariesBehind(context, declaration),
  ];
  const fields = members.filter(
    ({ key, declaration }) =>
      declaration && ts.isClassElement(declaration) && !routesOf(checker, type, key).every(isReplaced),
  );
  const decorated = fields.filter((field) => librariesOf(field).some((library) => CLASS_LIBRARIES.includes(library)));
  if (decorated.length === 0 || !imports) return undefined;
  const own = declarationsOf(type.getSymbol()).find(ts.isClassLike);
  const has = (node: ts.Node, { key, declaration }: ObjectMember): boolean =>
    declarationsOf(checker.getTypeAtLocation(node).getProperty(key)).some((one) => one === declaration);
  const holds = (node: ts.Node): boolean => decorated.every((field) => has(node, field));
  const node = own ?? decorated.map(({ declaration }) => declaration?.parent as ts.ClassLikeDeclaration).find(holds);
  if (!node) return "take one class, which may extend the others";
  const isNeeded = (one: ts.ParameterDeclaration): boolean => !one.modifiers && !checker.isOptionalParameter(one);
  if (node.members.find(ts.isConstructorDeclaration)?.parameters.some(isNeeded))
    return "let its constructor be called with no arguments";
  const value = exportOf(context, node, imports.file);
  if (!value) return `export the class ${node.name?.text ?? "by a name"}`;
  const { fileName } = node.getSourceFile();
  const used = decorated.flatMap(librariesOf);
  for (const library of CLASS_LIBRARIES) {
    const [theirs, ours] = [copyOf(library, fileName), copyOf(library, imports.file.fileName)];
    // Copies of class-validator share their rules.
    const isUsable = ours !== undefined && (library === "class-validator" || theirs === ours);
    if (!isUsable && used.includes(library)) return `install the class's own version of ${library} in this package too`;
  }
  for (const library of CLASS_LIBRARIES.filter((one) => copyOf(one, imports.file.fileName)))
    for (const name of FUNCTIONS[library] ?? []) importFrom(imports, library, name);
  const same = [...imports.values].find(([, known]) => JSON.stringify(known) === JSON.stringify(value));
  const name = same?.[0] ?? `class ${imports.values.size}`;
  imports.values.set(name, value);
  const unfilled = members.filter(({ takesNoDefault }) => takesNoDefault).map(({ key }) => key);
  const keys = own ? undefined : fields.filter((field) => has(node, field)).map(({ key }) => key);
  return { name, ...(keys && { keys }), ...(unfilled.length > 0 && { unfilled }) };
}

function importFrom({ values, file }: ToolImports, specifier: string, name: string): void {
  values.set(name, { file: file.fileName, specifier, exportPath: [name] });
}

/** Whether the package in a folder, or one of its workspace that it needs, has class-transformer when it runs. */
function needsTransformer(services: Services, folder: string, seen: Set<string>): boolean {
  if (seen.has(folder) || !seen.add(folder)) return false;
  const manifest = attempt(() => JSON.parse(services.readFile(path.join(folder, "package.json")) ?? ""));
  const names = Object.keys({ ...manifest?.dependencies, ...manifest?.peerDependencies });
  const homes = (name: string): string[] =>
    foldersUpToRoot(folder).flatMap(
      (above) => attempt(() => fs.realpathSync(path.join(above, "node_modules", name))) ?? [],
    );
  return (
    names.includes("class-transformer") ||
    names.some((name) => homes(name).some((home) => !isInstalled(home) && needsTransformer(services, home, seen)))
  );
}

const transforming = new WeakMap<ts.TypeChecker, Map<ts.SourceFile, boolean>>();

/** Any result may hold an instance, whatever its type, so a project with class-transformer has its registry imported. */
export function importTransformerStorage(services: Services, imports: ToolImports): void {
  const { file } = imports;
  const isNeeded = getOrInsert(innerMap(transforming, services.checker), file, () => {
    const isThere = copyOf("class-transformer", file.fileName) !== undefined;
    const folders = isThere ? foldersUpToRoot(path.dirname(file.fileName)) : [];
    return (
      isThere &&
      (folders.some((folder) => needsTransformer(services, folder, new Set())) || services.mentionsTransformer())
    );
  });
  if (!isNeeded) return;
  importFrom(imports, "class-transformer/cjs/storage.js", "defaultMetadataStorage");
  importFrom(imports, "class-transformer", "Exclude");
}

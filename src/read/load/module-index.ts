import { addTo, getOrInsert } from "../../support/groups.js";
import { isJavaScript, ts } from "../typescript.js";
import { declarationsIn, hasModifier, isModuleBlock, scopeOf, statementsOf } from "./declarations.js";

/** A file, a `declare module` block or an ambient namespace. */
export type Module = ts.SourceFile | ts.ModuleDeclaration;

/** A module's top level, by name. */
export interface ModuleIndex {
  /** Declarations and import bindings. */
  locals: Map<string, ts.Node[]>;
  /** Exported declarations, export specifiers and `export default` statements. */
  exports: Map<string, ts.Node[]>;
  /** The specifiers of `export * from`. */
  stars: ts.StringLiteralLike[];
  /** Its exports cannot be told apart by syntax: `export =`, JSON, or JavaScript with its typedefs and CommonJS. */
  opaque: boolean;
}

const indexes = new WeakMap<Module, ModuleIndex>();

/** Whether a JavaScript file exports by `export` alone, and has no comment that may declare a type. */
function isPlainEsModule(file: ts.SourceFile): boolean {
  return ts.isExternalModule(file) && !/@(?:typedef|callback|enum|import)\b|\b(?:exports|require)\b/.test(file.text);
}

function buildIndex(module: Module): ModuleIndex {
  const isFile = ts.isSourceFile(module);
  const statements = isFile ? module.statements : statementsOf(module);
  const opaque =
    isFile && (module.fileName.endsWith(".json") || (isJavaScript(module.fileName) && !isPlainEsModule(module)));
  const index: ModuleIndex = { locals: new Map(), exports: new Map(), stars: [], opaque };
  for (const statement of statements) {
    const isDefault = hasModifier(statement, ts.SyntaxKind.DefaultKeyword);
    const isExported = hasModifier(statement, ts.SyntaxKind.ExportKeyword);
    if (isDefault) addTo(index.exports, "default", statement);
    for (const [name, node] of declarationsIn(statement)) {
      addTo(index.locals, name, node);
      if (isExported && !isDefault) addTo(index.exports, name, node);
    }
    if (ts.isExportAssignment(statement)) {
      if (statement.isExportEquals) index.opaque = true;
      addTo(index.exports, "default", statement);
    } else if (ts.isExportDeclaration(statement)) {
      const { exportClause: clause, moduleSpecifier } = statement;
      if (!clause && moduleSpecifier && ts.isStringLiteralLike(moduleSpecifier)) index.stars.push(moduleSpecifier);
      const named = !clause ? [] : ts.isNamedExports(clause) ? clause.elements : [clause];
      for (const node of named) addTo(index.exports, node.name.text, node);
    }
  }
  // Without an export list, declarations export everything that they declare.
  const hasExportList = statements.some((node) => ts.isExportDeclaration(node) || ts.isExportAssignment(node));
  if ((!isFile || module.isDeclarationFile) && !hasExportList) {
    for (const [name, nodes] of index.locals) if (!nodes.every(importedBy)) index.exports.set(name, nodes);
  }
  return index;
}

export function indexOf(module: Module): ModuleIndex {
  return getOrInsert(indexes, module, () => buildIndex(module));
}

/** The blocks of a namespace in one file, the given one included. */
export function mergedWith(block: ts.ModuleDeclaration): ts.ModuleDeclaration[] {
  const around = scopeOf(block);
  if (!ts.isModuleDeclaration(around) && !ts.isSourceFile(around)) return [block];
  const scopes = ts.isSourceFile(around) || isModuleBlock(around) ? [around] : mergedWith(around);
  const named = scopes.flatMap((scope) => indexOf(scope).locals.get(block.name.text) ?? []);
  return [...new Set([block, ...named.filter(ts.isModuleDeclaration)])];
}

/** Of the declarations that share a name, those that `name.member` needs: not a class, if its namespace has the member. */
export function holdersOf(member: string | undefined, nodes: readonly ts.Node[]): readonly ts.Node[] {
  if (member === undefined) return nodes;
  const isInNamespace = nodes.some((node) => ts.isModuleDeclaration(node) && indexOf(node).exports.has(member));
  const isStatic = (element: ts.ClassElement): boolean =>
    hasModifier(element, ts.SyntaxKind.StaticKeyword) && element.name?.getText() === member;
  return isInNamespace ? nodes.filter((node) => !ts.isClassDeclaration(node) || node.members.some(isStatic)) : nodes;
}

/** The `a` of `export { a as b }` or `export default a`. */
export function exportedNameOf(node: ts.Node): ts.Identifier | undefined {
  const name = ts.isExportSpecifier(node)
    ? (node.propertyName ?? node.name)
    : ts.isExportAssignment(node)
      ? node.expression
      : undefined;
  return name && ts.isIdentifier(name) ? name : undefined;
}

/** What an import binding or a re-export stands for. An undefined `name` is the whole module. */
export function importedBy(node: ts.Node): { from: ts.StringLiteralLike; name: string | undefined } | undefined {
  let from: ts.Expression | undefined;
  let name: string | undefined;
  if (ts.isImportSpecifier(node) || ts.isExportSpecifier(node)) {
    from = ts.isImportSpecifier(node) ? node.parent.parent.parent.moduleSpecifier : node.parent.parent.moduleSpecifier;
    name = (node.propertyName ?? node.name).text;
  } else if (ts.isImportClause(node)) {
    from = node.parent.moduleSpecifier;
    name = "default";
  } else if (ts.isNamespaceImport(node)) {
    from = node.parent.parent.moduleSpecifier;
  } else if (ts.isNamespaceExport(node)) {
    from = node.parent.moduleSpecifier;
  } else if (ts.isImportEqualsDeclaration(node) && ts.isExternalModuleReference(node.moduleReference)) {
    from = node.moduleReference.expression;
  }
  return from && ts.isStringLiteralLike(from) ? { from, name } : undefined;
}

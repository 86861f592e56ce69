import { compareText } from "../../support/json.js";
import { consult } from "../consulted.js";
import { isModuleBlock } from "../load/declarations.js";
import { importedBy } from "../load/module-index.js";
import { isInstalled, isLibFile, ts } from "../typescript.js";

/** What a name stands for, through any imports. Undefined if the checker cannot find it. */
export function symbolAt(checker: ts.TypeChecker, name: ts.Node): ts.Symbol | undefined {
  const symbol = ts.isShorthandPropertyAssignment(name.parent)
    ? checker.getShorthandAssignmentValueSymbol(name.parent)
    : checker.getSymbolAtLocation(name);
  const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  for (const declaration of target?.declarations ?? []) consult(declaration.getSourceFile());
  return target?.declarations?.length ? target : undefined;
}

/** The import that a name starts with: that of `ns` in `ns.Type`. */
export function importOf(checker: ts.TypeChecker, node: ts.Node): ReturnType<typeof importedBy> {
  const binding = checker.getSymbolAtLocation(node.getFirstToken() ?? node)?.declarations?.[0];
  return binding && importedBy(binding);
}

/** Whether any declaration of the symbol is in a file that passes `test`. */
export function isDeclaredIn(symbol: ts.Symbol | undefined, test: (file: string) => boolean): boolean {
  return (symbol?.declarations ?? []).some((node) => test(node.getSourceFile().fileName));
}

/** Marked `private` or `protected`, or named like `#field`. */
export function isNonPublic(node: ts.NamedDeclaration): boolean {
  if (node.name && ts.isPrivateIdentifier(node.name)) return true;
  return (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0;
}

/** Orders declarations without regard to the order in which their files were loaded. */
export function compareDeclarations(a: ts.Node, b: ts.Node): number {
  const [fileA, fileB] = [a.getSourceFile(), b.getSourceFile()];
  if (fileA === fileB) return a.pos - b.pos;
  const rank = (node: ts.Node, file: ts.SourceFile): number =>
    (ts.findAncestor(node, isModuleBlock) ? 2 : 0) + (isInstalled(file.fileName) ? 0 : 1);
  return rank(a, fileA) - rank(b, fileB) || compareText(fileA.fileName, fileB.fileName);
}

export function declarationsOf(symbol: ts.Symbol | undefined): ts.Declaration[] {
  const declarations = symbol?.declarations ?? [];
  return declarations.length > 1 ? declarations.toSorted(compareDeclarations) : declarations;
}

/** The name in a reference to a type or a value: `A.B<C>`, `extends A`, `typeof a` or `import("m").A`. */
export function referencedName(node: ts.Node): ts.Node | undefined {
  if (ts.isTypeReferenceNode(node)) return node.typeName;
  if (ts.isExpressionWithTypeArguments(node)) return node.expression;
  if (ts.isTypeQueryNode(node)) return node.exprName;
  return ts.isImportTypeNode(node) ? node.qualifier : undefined;
}

export function heritageOf(declaration: ts.Node): ts.ExpressionWithTypeArguments[] {
  const clauses = (declaration as ts.InterfaceDeclaration).heritageClauses;
  if (!clauses) return [];
  return clauses.filter((clause) => clause.token === ts.SyntaxKind.ExtendsKeyword).flatMap((clause) => clause.types);
}

/** The type that an alias or a JSDoc `@typedef` stands for. */
export function aliasBody(declaration: ts.Node): ts.TypeNode | undefined {
  if (ts.isTypeAliasDeclaration(declaration)) return declaration.type;
  return ts.isJSDocTypedefTag(declaration) ? declaration.typeExpression : undefined;
}

/** The value of `key: value` or of the shorthand `key` in an object literal. */
export function memberValue(member: ts.ObjectLiteralElementLike): ts.Expression | undefined {
  if (ts.isPropertyAssignment(member)) return member.initializer;
  return ts.isShorthandPropertyAssignment(member) ? member.name : undefined;
}

export function keyName({ name }: ts.NamedDeclaration): string | undefined {
  return name && (ts.isMemberName(name) || ts.isLiteralExpression(name)) ? name.text : undefined;
}

/** An alias, an interface, a class or an enum. */
export function isNamedType(node: ts.Node): boolean {
  return (
    aliasBody(node) !== undefined ||
    ts.isInterfaceDeclaration(node) ||
    ts.isClassLike(node) ||
    ts.isEnumDeclaration(node)
  );
}

/** In an installed package other than TypeScript's library. */
export function isInPackage(node: ts.Node): boolean {
  const { fileName } = node.getSourceFile();
  return isInstalled(fileName) && !isLibFile(fileName);
}

/** The parameters that take an argument, which `this` does not. */
export function valueParameters({ parameters }: ts.SignatureDeclaration): ts.ParameterDeclaration[] {
  return parameters.filter((parameter) => keyName(parameter) !== "this");
}

/** The value that a name in a comment stands for, such as `limits.page`, and the file's own binding of its first part. */
export function valueNamed(
  checker: ts.TypeChecker,
  name: string,
  file: ts.SourceFile,
): { local: ts.Symbol; symbol: ts.Symbol | undefined } | undefined {
  const [first = "", ...members] = name.split(".");
  const local = checker.resolveName(first, file, ts.SymbolFlags.Value | ts.SymbolFlags.Alias, true);
  let symbol = local && local.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(local) : local;
  if (!local || (symbol?.declarations?.length && !(symbol.flags & ts.SymbolFlags.Value))) return undefined;
  for (const key of members) symbol = symbol && checker.getTypeOfSymbol(symbol).getProperty(key);
  return { local, symbol };
}

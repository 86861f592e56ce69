import { addTo, getOrInsert } from "../../support/groups.js";
import { hasModifier } from "../load/declarations.js";
import { indexOf } from "../load/module-index.js";
import { keyName, memberValue } from "../types/symbols.js";
import { ts } from "../typescript.js";

const exportedNames = new WeakMap<ts.SourceFile, Map<string, string[][]>>();

export function unwrapExpression(node: ts.Expression): ts.Expression {
  const isWrapper =
    ts.isParenthesizedExpression(node) || ts.isAssertionExpression(node) || ts.isSatisfiesExpression(node);
  return isWrapper ? unwrapExpression(node.expression) : node;
}

/** What a statement exports, and under which path. `module.exports` and `export =` have the empty path. */
export function exportedBy(statement: ts.Node): { value: ts.Expression; path: string[] } | undefined {
  if (ts.isExportAssignment(statement))
    return { value: unwrapExpression(statement.expression), path: statement.isExportEquals ? [] : ["default"] };
  const assignment =
    ts.isExpressionStatement(statement) && ts.isSourceFile(statement.parent) ? statement.expression : undefined;
  if (!assignment || !ts.isBinaryExpression(assignment) || assignment.operatorToken.kind !== ts.SyntaxKind.EqualsToken)
    return undefined;
  const match = /^(?:module\.exports|exports(?=\.))(?:\.([^.[]+))?$/.exec(assignment.left.getText());
  return match ? { value: unwrapExpression(assignment.right), path: match[1] ? [match[1]] : [] } : undefined;
}

/** The paths under which a file exports its top-level names after declaring them. */
function laterExports(file: ts.SourceFile): Map<string, string[][]> {
  const paths = new Map<string, string[][]>();
  for (const node of [...indexOf(file).exports.values()].flat().filter(ts.isExportSpecifier)) {
    const isValue = !node.isTypeOnly && !node.parent.parent.isTypeOnly && !node.parent.parent.moduleSpecifier;
    if (isValue) addTo(paths, (node.propertyName ?? node.name).text, [node.name.text]);
  }
  for (const { value, path } of file.statements.flatMap((statement) => exportedBy(statement) ?? [])) {
    if (ts.isIdentifier(value)) addTo(paths, value.text, path);
    for (const member of ts.isObjectLiteralExpression(value) ? value.properties : []) {
      const local = memberValue(member);
      const key = keyName(member);
      if (local && ts.isIdentifier(local) && key !== undefined) addTo(paths, local.text, [...path, key]);
    }
  }
  return paths;
}

function rawExportPath(node: ts.Node): string[] | undefined {
  const { parent } = node;
  const exported = exportedBy(node);
  if (exported) return exported.path;
  if (ts.isExportSpecifier(node)) return ts.isTypeOnlyImportOrExportDeclaration(node) ? undefined : [node.name.text];
  if (ts.isExpression(node)) {
    const isHeld =
      (parent as ts.VariableDeclaration).initializer === node ||
      ts.isExportAssignment(parent) ||
      ts.isExpressionStatement(parent);
    const isPassedOn =
      ts.isExpression(parent) &&
      (unwrapExpression(parent) === unwrapExpression(node) || exportedBy(parent.parent) !== undefined);
    return isHeld || isPassedOn ? rawExportPath(parent) : undefined;
  }
  const name = keyName(node as ts.NamedDeclaration);
  const inside = (outer: string[] | undefined): string[] | undefined =>
    outer && name !== undefined ? [...outer, name] : undefined;
  if (ts.isObjectLiteralExpression(parent) || ts.isModuleDeclaration(parent)) return inside(rawExportPath(parent));
  const variable = ts.isBindingElement(node) ? ts.walkUpBindingElementsAndPatterns(node) : node;
  const statement = ts.isVariableDeclaration(variable) ? variable.parent.parent : node;
  const isExported = hasModifier(statement, ts.SyntaxKind.ExportKeyword);
  if (ts.isModuleBlock(statement.parent))
    return isExported ? inside(rawExportPath(statement.parent.parent)) : undefined;
  if (!ts.isSourceFile(statement.parent)) return undefined;
  if (isExported) return hasModifier(statement, ts.SyntaxKind.DefaultKeyword) ? ["default"] : inside([]);
  const file = statement.parent;
  const paths = getOrInsert(exportedNames, file, () => laterExports(file)).get(name ?? "") ?? [];
  return paths.find((path) => path.at(-1) === name) ?? paths.find((path) => path[0] !== "default") ?? paths[0];
}

/** The property path by which an importer reaches the node, such as `["api", "search"]`. Undefined if not exported. */
export function exportPathOf(node: ts.Node): string[] | undefined {
  const path = rawExportPath(node);
  return path?.length === 0 ? ["default"] : path;
}

import { addTo } from "../../support/groups.js";
import { internals, isJavaScript, jsDocOf, ts } from "../typescript.js";
import { declarationsIn, isGlobalBlock } from "./declarations.js";

export interface ReferenceVisitor {
  /** A name in use. For `a.b.c`, `members` is `["b", "c"]`. A value is "inferred" if a type is worked out from it. */
  name(identifier: ts.Identifier, members: string[], use: "type" | "value" | "inferred"): void;
  /** A module named in place, by `import()` or `require()`, or inside `declare module`. */
  module?(specifier: ts.StringLiteralLike, members: string[]): void;
  /** `this` or `super`, which bring in the whole class or object around them. */
  self?(node: ts.Node): void;
  /** A global type that syntax uses without naming it. */
  implied?(name: string): void;
  /** A type that may depend on the members of a built-in type: that of `text.trim()`, or a test of structure. */
  inference?(node: ts.Node): void;
  /** A decorator, which no type depends on. */
  decorator?(node: ts.Decorator): void;
  /** Whether to leave a parameter of the root out. */
  skips?(node: ts.Node): boolean;
  literal?(value: string | number): void;
}

function membersAfter(start: ts.Node): string[] {
  const members: string[] = [];
  for (let node = start; ; node = node.parent) {
    const { parent } = node;
    if (ts.isQualifiedName(parent) && parent.left === node) members.push(parent.right.text);
    else if (ts.isPropertyAccessExpression(parent) && parent.expression === node) members.push(parent.name.text);
    else return members;
  }
}

function entityNames(name: ts.EntityName | undefined): string[] {
  return !name ? [] : ts.isIdentifier(name) ? [name.text] : [...entityNames(name.left), name.right.text];
}

function isUse(identifier: ts.Identifier): boolean {
  const parent = identifier.parent as ts.Node & Record<string, unknown>;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  if (ts.isExportSpecifier(parent)) {
    return !parent.parent.parent.moduleSpecifier && (parent.propertyName ?? parent.name) === identifier;
  }
  if (ts.isQualifiedName(parent)) return parent.left === identifier;
  return ["name", "propertyName", "label", "tagName"].every((key) => parent[key] !== identifier);
}

function useOf(identifier: ts.Identifier, root: ts.Node, basesAsTypes: boolean): "type" | "value" | "inferred" {
  let { parent } = identifier;
  while (ts.isQualifiedName(parent) || ts.isPropertyAccessExpression(parent)) parent = parent.parent;
  const isBase = ts.isExpressionWithTypeArguments(parent) && ts.isHeritageClause(parent.parent);
  if (ts.isTypeReferenceNode(parent) || (isBase && (basesAsTypes || ts.isPartOfTypeNode(parent)))) return "type";
  const infers = (node: ts.Node): boolean | "quit" => {
    const { initializer, body, type } = node.parent as Partial<ts.VariableDeclaration & ts.FunctionDeclaration>;
    if (ts.isTypeQueryNode(node) || node === body || ts.isExportAssignment(node) || (node === initializer && !type))
      return true;
    return node === root && "quit";
  };
  return ts.findAncestor(identifier, (node) => (ts.isSourceFile(node) ? "quit" : infers(node))) ? "inferred" : "value";
}

function holdsAssignment(node: ts.Node): boolean {
  const operator = ts.isBinaryExpression(node) ? node.operatorToken.kind : ts.SyntaxKind.Unknown;
  // A call before a comma may be an assertion.
  if (operator === ts.SyntaxKind.CommaToken) return true;
  if (operator >= ts.SyntaxKind.FirstAssignment && operator <= ts.SyntaxKind.LastAssignment) return true;
  const isStoredFunction = ts.isFunctionLike(node) && ts.isVariableDeclaration(node.parent);
  return !isStoredFunction && node.forEachChild(holdsAssignment) === true;
}

/** A statement that can neither narrow a type nor end a path differently. A bare call may be an assertion. */
function cannotAffectResult(node: ts.Node): boolean {
  if (ts.isThrowStatement(node)) return true;
  if (!ts.isExpressionStatement(node)) return false;
  const { expression } = node;
  const isLogging = ts.isCallExpression(expression) && /^console\.(?!assert)/.test(expression.expression.getText());
  return (isLogging || ts.isAwaitExpression(expression) || ts.isVoidExpression(expression)) && !holdsAssignment(node);
}

/** Whether a statement at the top of a file does more than declare. */
export function mayNarrow(node: ts.Statement): boolean {
  if (ts.isVariableStatement(node)) return holdsAssignment(node);
  return !ts.isDeclarationStatement(node) && !ts.isImportDeclaration(node);
}

function infersFields({ parent }: ts.ConstructorDeclaration): boolean {
  return parent.members.some((member) => ts.isPropertyDeclaration(member) && !member.type && !member.initializer);
}

function needsBody(node: ts.FunctionLikeDeclaration): boolean {
  if (ts.isConstructorDeclaration(node)) return isJavaScript(node.getSourceFile().fileName) || infersFields(node);
  if (ts.isSetAccessor(node) || internals.getEffectiveReturnTypeNode(node)) return false;
  return !(ts.isVariableDeclaration(node.parent) && node.parent.type);
}

/**
 * Reports what the type of a declaration depends on. A function's body counts only when its return type is
 * inferred, and then only the statements that can affect the result. `isPartOfOwner` says that `root` is a part of a class that is used as a type.
 */
export function forEachReference(root: ts.Node, visitor: ReferenceVisitor, isPartOfOwner = false): void {
  const used = new Set<string>();
  const unusedLocals = new Map<string, ts.Node[]>();
  let bodyDepth = 0;

  const use = (identifier: ts.Identifier): void => {
    visitor.name(identifier, membersAfter(identifier), useOf(identifier, root, isPartOfOwner));
    used.add(identifier.text);
    const waiting = unusedLocals.get(identifier.text);
    unusedLocals.delete(identifier.text);
    waiting?.forEach(visit);
  };

  const visitFunction = (node: ts.FunctionLikeDeclaration): void => {
    node.forEachChild((child) =>
      child === node.body || (node === root && !needsBody(node) && visitor.skips?.(child)) ? undefined : visit(child),
    );
    if (!node.body || !needsBody(node)) return;
    if (node.asteriskToken) visitor.inference?.(node);
    bodyDepth++;
    visit(node.body);
    bodyDepth--;
  };

  const visitLocals = (statement: ts.VariableStatement): void => {
    for (const [name, node] of declarationsIn(statement)) {
      if (used.has(name) || holdsAssignment(node)) visit(node);
      else addTo(unusedLocals, name, node);
    }
  };

  function visit(node: ts.Node): undefined {
    jsDocOf(node).forEach(visit);
    if (ts.isIdentifier(node)) return isUse(node) ? void use(node) : undefined;
    if (ts.isDecorator(node)) return void visitor.decorator?.(node);
    if (ts.isClassStaticBlockDeclaration(node) || isGlobalBlock(node)) return undefined;
    if (bodyDepth > 0 && cannotAffectResult(node)) return undefined;
    if (bodyDepth > 0 && ts.isVariableStatement(node)) return void visitLocals(node);
    if (ts.isFunctionLike(node)) return void visitFunction(node as ts.FunctionLikeDeclaration);
    if (ts.isImportTypeNode(node)) {
      const specifier = (node.argument as ts.LiteralTypeNode).literal;
      if (specifier && ts.isStringLiteralLike(specifier)) visitor.module?.(specifier, entityNames(node.qualifier));
      return void node.typeArguments?.forEach(visit);
    }
    const specifier = moduleSpecifierOf(node);
    if (specifier) return void visitor.module?.(specifier, []);

    if (ts.isStringLiteralLike(node)) visitor.literal?.(node.text);
    else if (ts.isNumericLiteral(node)) visitor.literal?.(Number(node.text) * (isNegated(node) ? -1 : 1));
    else if (ts.isMetaProperty(node)) visitor.implied?.("ImportMeta");
    else if (SELF_KINDS.has(node.kind)) visitor.self?.(node);
    else if (ts.isConditionalTypeNode(node) || node.kind === ts.SyntaxKind.InKeyword) visitor.inference?.(node);
    else if (INFERRING_KINDS.has(node.kind) && !node.getSourceFile().isDeclarationFile) visitor.inference?.(node);
    return node.forEachChild(visit);
  }
  visit(root);
}

const SELF_KINDS = new Set([ts.SyntaxKind.ThisKeyword, ts.SyntaxKind.ThisType, ts.SyntaxKind.SuperKeyword]);
const INFERRING_KINDS = new Set([
  ts.SyntaxKind.CallExpression,
  ts.SyntaxKind.NewExpression,
  ts.SyntaxKind.ForOfStatement,
]);

function isNegated({ parent }: ts.Node): boolean {
  return ts.isPrefixUnaryExpression(parent) && parent.operator === ts.SyntaxKind.MinusToken;
}

export function moduleSpecifierOf(node: ts.Node): ts.StringLiteralLike | undefined {
  let specifier: ts.Node | undefined = (node as ts.ImportDeclaration).moduleSpecifier;
  if (ts.isExternalModuleReference(node)) specifier = node.expression;
  else if (ts.isCallExpression(node)) {
    const callee = node.expression;
    const loads = callee.kind === ts.SyntaxKind.ImportKeyword || (ts.isIdentifier(callee) && callee.text === "require");
    if (loads) specifier = node.arguments[0];
  }
  return specifier && ts.isStringLiteralLike(specifier) ? specifier : undefined;
}

import { getOrInsert } from "../../support/groups.js";
import { ts } from "../typescript.js";

export function hasModifier(node: ts.Node, kind: ts.SyntaxKind): boolean {
  return (node as ts.HasModifiers).modifiers?.some((modifier) => modifier.kind === kind) === true;
}

/** The variables that a name or a destructuring pattern declares. */
function boundNames(name: ts.BindingName): string[] {
  if (ts.isIdentifier(name)) return [name.text];
  return name.elements.flatMap((element) => (ts.isBindingElement(element) ? boundNames(element.name) : []));
}

/** The names that a statement brings into its scope, each with the node that declares it. */
export function declarationsIn(statement: ts.Node): [name: string, node: ts.Node][] {
  if (ts.isVariableStatement(statement)) return declarationsIn(statement.declarationList);
  if (ts.isVariableDeclarationList(statement)) {
    return statement.declarations.flatMap((node) =>
      boundNames(node.name).map((name): [string, ts.Node] => [name, node]),
    );
  }
  if (ts.isImportDeclaration(statement)) {
    const clause = statement.importClause;
    const bindings = clause?.namedBindings;
    const named = !bindings ? [] : ts.isNamedImports(bindings) ? bindings.elements : [bindings];
    return [...(clause ? [clause] : []), ...named].flatMap((node) => (node.name ? [[node.name.text, node]] : []));
  }
  if (isGlobalBlock(statement) || ts.isNamespaceExportDeclaration(statement)) return [];
  const { name } = statement as ts.NamedDeclaration;
  return name && ts.isIdentifier(name) ? [[name.text, statement]] : [];
}

export function isGlobalBlock(node: ts.Node): node is ts.ModuleDeclaration {
  return ts.isModuleDeclaration(node) && (node.flags & ts.NodeFlags.GlobalAugmentation) !== 0;
}

/** `declare module "name" { ... }` */
export function isModuleBlock(node: ts.Node): node is ts.ModuleDeclaration & { name: ts.StringLiteral } {
  return ts.isModuleDeclaration(node) && ts.isStringLiteral(node.name);
}

/** `namespace A.B {}` has one statement, the namespace `B`. */
export function statementsOf({ body }: ts.ModuleDeclaration): readonly ts.Statement[] {
  return !body ? [] : ts.isModuleBlock(body) ? body.statements : ts.isModuleDeclaration(body) ? [body] : [];
}

/** The file, namespace or other block that holds a statement. */
export function scopeOf({ parent }: ts.Node): ts.Node {
  return ts.isModuleBlock(parent) ? parent.parent : parent;
}

/** The full name of a namespace in the global scope, at any depth. Undefined for any other node. */
export function globalPathOf(node: ts.Node): string[] | undefined {
  if (!ts.isModuleDeclaration(node) || isModuleBlock(node)) return undefined;
  if (node.flags & ts.NodeFlags.GlobalAugmentation) return [];
  const around = scopeOf(node);
  const outer = !ts.isSourceFile(around) ? globalPathOf(around) : ts.isExternalModule(around) ? undefined : [];
  return outer && [...outer, node.name.text];
}

/** The class or object that `this` stands for. An object literal around it counts only from inside one of its functions. */
export function ownerOfThis(node: ts.Node): ts.Node | undefined {
  let isInFunction = false;
  return ts.findAncestor(node, (around) => {
    isInFunction ||= ts.isMethodDeclaration(around) || ts.isAccessor(around) || ts.isFunctionExpression(around);
    return ts.isClassLike(around) || (isInFunction && ts.isObjectLiteralExpression(around));
  });
}

/** The parts of a class that a type can reach through an instance. `T["key"]` reaches a private member too. */
export function instanceMembersOf(node: ts.ClassLikeDeclaration): ts.Node[] {
  const isShown = (member: ts.NamedDeclaration): boolean =>
    !(ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static) &&
    !(member.name && ts.isPrivateIdentifier(member.name));
  const isInferred = node.members.some(
    (member) => ts.isPropertyDeclaration(member) && !member.type && !member.initializer,
  );
  const members = node.members.flatMap((member): readonly ts.NamedDeclaration[] =>
    ts.isConstructorDeclaration(member) && !isInferred
      ? member.parameters.filter((parameter) => ts.isParameterPropertyDeclaration(parameter, member))
      : [member],
  );
  return [
    ...(node.modifiers ?? []),
    ...(node.typeParameters ?? []),
    ...(node.heritageClauses ?? []),
    ...members.filter(isShown),
  ];
}

/** Whether a declaration can be what the name means. Types and values are apart, so one does not hide the other. */
export function canMean(identifier: ts.Identifier, declaration: ts.Node): boolean {
  const { parent } = identifier;
  const isBase = ts.isExpressionWithTypeArguments(parent) && ts.isPartOfTypeNode(parent);
  if (ts.isTypeReferenceNode(parent) || isBase)
    return !ts.isVariableDeclaration(declaration) && !ts.isFunctionDeclaration(declaration);
  const isOnlyType = ts.isInterfaceDeclaration(declaration) || ts.isTypeAliasDeclaration(declaration);
  return !isOnlyType || ts.isExportSpecifier(parent) || ts.isExportAssignment(parent);
}

const scopeNames = new WeakMap<ts.Node, Set<string>>();

function namesDeclaredBy(scope: ts.Node): Set<string> {
  const names = new Set<string>();
  const { typeParameters, parameters, statements } = scope as Partial<
    Pick<ts.SignatureDeclarationBase, "typeParameters" | "parameters"> & Pick<ts.Block, "statements">
  >;
  for (const { name } of typeParameters ?? []) names.add(name.text);
  for (const { name } of parameters ?? []) for (const bound of boundNames(name)) names.add(bound);
  const { initializer } = scope as ts.ForStatement;
  const declaring = statements ?? (initializer && ts.isVariableDeclarationList(initializer) ? [initializer] : []);
  for (const statement of declaring) for (const [name] of declarationsIn(statement)) names.add(name);
  if (ts.isMappedTypeNode(scope)) names.add(scope.typeParameter.name.text);
  if (ts.isEnumDeclaration(scope)) for (const { name } of scope.members) names.add(name.getText());
  if (ts.isCatchClause(scope) && scope.variableDeclaration) {
    for (const name of boundNames(scope.variableDeclaration.name)) names.add(name);
  }
  if (ts.isConditionalTypeNode(scope)) {
    const collect = (node: ts.Node): void => {
      if (ts.isInferTypeNode(node)) names.add(node.typeParameter.name.text);
      node.forEachChild(collect);
    };
    collect(scope.extendsType);
  }
  return names;
}

/** Whether a scope between the identifier and the top of its file declares that name. */
export function isDeclaredNearby(identifier: ts.Identifier): boolean {
  for (let scope = identifier.parent; !ts.isSourceFile(scope); scope = scope.parent) {
    // What `declare global` holds may merge with declarations in other files.
    if (isGlobalBlock(scope.parent)) continue;
    if (getOrInsert(scopeNames, scope, () => namesDeclaredBy(scope)).has(identifier.text)) return true;
  }
  return false;
}

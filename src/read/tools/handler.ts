import type { RuleName } from "../../model/rules.js";
import type { Handler } from "../../model/tool.js";
import { hasModifier } from "../load/declarations.js";
import { heritageOf, isNonPublic, keyName } from "../types/symbols.js";
import { ts } from "../typescript.js";
import { exportedBy, exportPathOf } from "./export-path.js";
import { type FactoryMember, factoryOf, isInResultType } from "./factory.js";

/** Why a marked declaration cannot be a tool. */
export interface MarkError {
  rule: RuleName;
  message: string;
  hint: string;
}

/** Where a handler is within its module, and the tool's default name. */
export interface HandlerLocation extends Pick<Handler, "exportPath" | "method" | "service"> {
  name: string | undefined;
}

const { SyntaxKind } = ts;

export function misplaced(message: string, hint: string): MarkError {
  return { rule: "misplaced-tool", message, hint };
}

function notExported(what: string, hint: string): MarkError {
  return { rule: "tool-not-exported", message: `${what} is not exported, so nothing can call the tool`, hint };
}

function isConstructible(checker: ts.TypeChecker, owner: ts.ClassLikeDeclaration): boolean {
  if (hasModifier(owner, SyntaxKind.AbstractKeyword)) return false;
  const [base] = heritageOf(owner);
  const own = owner.members.filter(ts.isConstructorDeclaration);
  const inherited =
    own.length === 0 && base ? checker.getTypeAtLocation(base.expression).getConstructSignatures() : undefined;
  const constructors = inherited?.map(({ declaration }) => declaration) ?? (own.length > 0 ? own : [undefined]);
  return constructors.some((node) => {
    if (!node || ts.isJSDocSignature(node)) return true;
    return (
      !isNonPublic(node) &&
      node.parameters.every((parameter) => parameter.dotDotDotToken || checker.isOptionalParameter(parameter))
    );
  });
}

/** The class itself if it is exported, or else its only exported subclass in the file, which inherits the tools. */
function exportedClassOf(owner: ts.ClassLikeDeclaration): ts.ClassLikeDeclaration | undefined {
  const family = new Set([owner]);
  const classes = owner.getSourceFile().statements.filter(ts.isClassDeclaration);
  for (const parent of family) {
    for (const subclass of classes)
      if (heritageOf(subclass)[0]?.expression.getText() === (parent.name?.text ?? "")) family.add(subclass);
  }
  const exported = [...family].filter((member) => exportPathOf(member));
  return exported[0] === owner || exported.length === 1 ? exported[0] : undefined;
}

function locateMethod(
  checker: ts.TypeChecker,
  node: ts.ClassElement,
  declaring: ts.ClassLikeDeclaration,
  decorated: boolean,
): HandlerLocation | MarkError {
  const name = keyName(node);
  if (!ts.isMethodDeclaration(node) && !ts.isPropertyDeclaration(node)) {
    return misplaced("a constructor or an accessor cannot be a tool", "put the mark on a public method");
  }
  if (decorated && !ts.isMethodDeclaration(node)) {
    return misplaced(
      "the decorator goes on a method, and this is a property",
      "make it a method, or write `/** @tool */` above it",
    );
  }
  if (isNonPublic(node)) {
    return misplaced(`\`${name}\` is not public, so it cannot be called as a tool`, "make the method public");
  }
  if (name === undefined)
    return misplaced("a method with a computed name cannot be a tool", "give the method a plain name");
  const owner = exportedClassOf(declaring);
  const exportPath = owner && exportPathOf(owner);
  if (!owner || !exportPath)
    return notExported(
      `the class of \`${name}\``,
      `write \`export class ${declaring.name?.text ?? "Tools"}\` at the top level of the file`,
    );
  const className = owner.name?.text ?? exportPath.at(-1) ?? "default";
  const isStatic = hasModifier(node, SyntaxKind.StaticKeyword);
  // Only its type is needed, and no instance.
  if (isAmbient(node)) return { name, exportPath: [...exportPath, ...(isStatic ? [] : ["prototype"]), name] };
  return {
    name,
    exportPath,
    method: { name, static: isStatic, className, constructible: isConstructible(checker, owner) },
  };
}

function locateInFactory(checker: ts.TypeChecker, member: FactoryMember): HandlerLocation | MarkError {
  const { factory, path } = member;
  const exportPath = exportPathOf(factory);
  const name = path.at(-1);
  if (!exportPath || name === undefined) {
    const hint = "export the factory that returns it from the top level of its file, or mark an exported constant";
    return name === undefined
      ? misplaced("a function that another function returns cannot be a tool", "return it in an object, as a method")
      : notExported(`the factory of \`${name}\``, hint);
  }
  if (!isInResultType(checker, member))
    return misplaced(`the factory's return type has no \`${name}\``, "add the method to that type");
  const ownName = keyName(factory) ?? keyName(factory.parent as ts.NamedDeclaration);
  const key = exportPath.join(".");
  return { name, exportPath, service: { name: key === "default" ? (ownName ?? key) : key, path } };
}

/** Whether a function is only declared, so that there is nothing to import or to call. */
export function isAmbient(node: ts.Node): boolean {
  return ts.findAncestor(node, (outer) => hasModifier(outer, SyntaxKind.DeclareKeyword)) !== undefined;
}

/** Where the marked function is found at run time, or why it cannot be a tool. */
export function locateHandler(checker: ts.TypeChecker, node: ts.Node, decorated: boolean): HandlerLocation | MarkError {
  const { parent } = node;
  if (ts.isClassLike(parent) && ts.isClassElement(node)) return locateMethod(checker, node, parent, decorated);
  const isFunction = ts.isFunctionDeclaration(node) || ts.isVariableDeclaration(node) || ts.isBindingElement(node);
  const name = keyName(node as ts.NamedDeclaration);
  if (decorated && (isFunction || ts.isObjectLiteralElement(node))) {
    const hint = "mark it in its comment instead: `/** What it does. @tool */`";
    return misplaced("TypeScript allows a decorator only inside a class, not on a free function", hint);
  }
  const isMember = ts.isObjectLiteralExpression(parent) && !ts.isAccessor(node);
  if (!isFunction && !isMember && !ts.isExportSpecifier(node) && !exportedBy(node)) {
    const hint = ts.isExportDeclaration(node)
      ? "export one function in the statement"
      : "move the mark to an exported function or a public method";
    return misplaced("only a function, a constant that holds one, or a method can be a tool", hint);
  }
  if (isFunction && node.name && !ts.isIdentifier(node.name))
    return misplaced(
      "the statement binds several names, and a mark is for one",
      "put the comment inside the brackets, before the name",
    );
  const made = factoryOf(node);
  if (made) return locateInFactory(checker, made);
  const exportPath = exportPathOf(node);
  if (!exportPath) {
    const orReturn = ts.findAncestor(parent, ts.isFunctionLike)
      ? ", or return it in an object from an exported factory"
      : "";
    return notExported(name ? `\`${name}\`` : "the function", `export it from the top level of its file${orReturn}`);
  }
  const last = exportPath.at(-1);
  // An object's method may use `this`, so it is called on its object, as a static method is on its class.
  const owner = isMember && ts.isMethodDeclaration(node) && exportPath.length > 1 ? exportPath.slice(0, -1) : undefined;
  if (owner && last) {
    const method = { name: last, static: true, className: owner.join("."), constructible: false };
    return { name: last, exportPath: owner, method };
  }
  const value = exportedBy(node)?.value;
  const ownName = name ?? (value && (ts.isIdentifier(value) ? value.text : keyName(value as ts.FunctionExpression)));
  return { name: last !== "default" ? last : ownName === "default" ? undefined : ownName, exportPath };
}

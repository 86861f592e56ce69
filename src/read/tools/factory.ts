// A factory is a function that returns an object of methods, which share what it was given, such as a database.
import type { Report } from "../../model/finding.js";
import type { SourceTool } from "../../model/tool.js";
import { keyName } from "../types/symbols.js";
import { ts } from "../typescript.js";
import { unwrapExpression } from "./export-path.js";

export interface FactoryMember {
  factory: ts.FunctionLikeDeclaration;
  /** The keys from the factory's result down to the member. */
  path: string[];
}

function enclosingFunction(node: ts.Node): ts.FunctionLikeDeclaration | undefined {
  return ts.findAncestor(node.parent, ts.isFunctionLike) as ts.FunctionLikeDeclaration | undefined;
}

/** Follows a local name to where it is returned, as in `function add() {}; return { add }`. */
function returnedLocal(local: ts.FunctionDeclaration | ts.VariableDeclaration): FactoryMember | undefined {
  const body = enclosingFunction(local)?.body;
  if (!body || body !== (ts.isVariableDeclaration(local) ? local.parent.parent : local).parent) return undefined;
  const from = ts.isVariableDeclaration(local) ? local.end : 0;
  const search = (node: ts.Node): FactoryMember | undefined => {
    if (ts.isIdentifier(node)) return node.text === keyName(local) && node.pos >= from ? factoryOf(node) : undefined;
    return ts.isFunctionLike(node) || ts.isBlock(node) ? undefined : node.forEachChild(search);
  };
  return body.forEachChild(search);
}

function passesOn(parent: ts.Node, value: ts.Expression): boolean {
  if (ts.isCallExpression(parent)) return parent.expression.getText() === "Object.freeze";
  const isHolder = (parent as ts.VariableDeclaration).initializer === value || ts.isShorthandPropertyAssignment(parent);
  return isHolder || (ts.isExpression(parent) && unwrapExpression(parent) === unwrapExpression(value));
}

/** The function whose result has the node as a member. Undefined if there is none. */
export function factoryOf(node: ts.Node): FactoryMember | undefined {
  const { parent } = node;
  if (ts.isFunctionDeclaration(node) || ts.isVariableDeclaration(node)) return returnedLocal(node);
  if (ts.isObjectLiteralExpression(parent)) {
    const [outer, key] = [factoryOf(parent), keyName(node as ts.NamedDeclaration)];
    return outer && key !== undefined ? { ...outer, path: [...outer.path, key] } : undefined;
  }
  if (!ts.isExpression(node)) return undefined;
  if (ts.isSpreadAssignment(parent)) return factoryOf(parent.parent);
  if (passesOn(parent, node)) return factoryOf(parent);
  const isReturned = ts.isReturnStatement(parent) || (ts.isArrowFunction(parent) && parent.body === node);
  const factory = isReturned ? enclosingFunction(node) : undefined;
  return factory && { factory, path: [] };
}

/** Whether the factory's callers see the member, which a written return type may leave out. */
export function isInResultType(checker: ts.TypeChecker, { factory, path }: FactoryMember): boolean {
  const returned = checker.getSignatureFromDeclaration(factory)?.getReturnType();
  let type = returned && checker.getAwaitedType(returned);
  for (const key of path) {
    const property = type && checker.getNonNullableType(type).getProperty(key);
    type = property && checker.getTypeOfSymbol(property);
  }
  return type !== undefined;
}

/** Two factories of one name would share an entry of `services`, and one's tools would run on the other's object. */
export function sharedServiceReports(tools: readonly SourceTool[]): Report[] {
  const firsts = new Map<string, SourceTool>();
  return tools.flatMap((tool): Report[] => {
    const { service, file } = tool.handler;
    if (!service) return [];
    const first = firsts.get(service.name) ?? tool;
    firsts.set(service.name, first);
    const [at, other] = [tool.origins[""], first.origins[""]];
    if (first.handler.file === file || !at || !other) return [];
    const message = `two factories are named \`${service.name}\`, and \`services\` has one entry for each name`;
    return [
      {
        rule: "duplicate-tool",
        message,
        hint: "rename one of them",
        tool: tool.name,
        file,
        line: at.line,
        column: at.column,
        other,
      },
    ];
  });
}

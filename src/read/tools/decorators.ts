import type { Services } from "../types/context.js";
import { importOf, symbolAt } from "../types/symbols.js";
import { ts } from "../typescript.js";
import { type MarkError, misplaced } from "./handler.js";

export type DecoratorContext = Pick<Services, "checker" | "isToolgen" | "requestWiderLoad">;

/** toolgen's decorator, with the options that it was given. */
export interface ResolvedDecorator {
  options: ts.Expression | undefined;
}

function usesToolDecorator(checker: ts.TypeChecker, node: ts.Node): boolean {
  const imported = ts.isIdentifier(node) ? importOf(checker, node) : undefined;
  if (imported?.from.text === "toolgen" && imported.name === "tool") return true;
  return node.forEachChild((child) => usesToolDecorator(checker, child)) === true;
}

/** Follows a decorator through imports and constants. Undefined if it is not toolgen's. */
export function resolveDecorator(
  context: DecoratorContext,
  expression: ts.Expression,
  around: ts.Node[] = [],
): ResolvedDecorator | MarkError | undefined {
  const { checker, isToolgen, requestWiderLoad } = context;
  const call = ts.isCallExpression(expression) ? expression : undefined;
  const callee = call?.expression ?? expression;
  if (!ts.isIdentifier(callee) && !ts.isPropertyAccessExpression(callee)) return undefined;
  const symbol = symbolAt(checker, callee);
  const [declaration] = symbol?.declarations ?? [];
  if (!symbol || !declaration) {
    requestWiderLoad();
    // A decorator imported from another package is ignored, even if that package is not installed.
    const from = importOf(checker, callee)?.from.text;
    if (from !== undefined && from !== "toolgen" && !from.startsWith(".")) return undefined;
    return {
      rule: "unresolved-type",
      message: `the decorator \`${callee.getText()}\` cannot be found, so it is not known whether this is a tool`,
      hint: 'install toolgen in the project, and write `import { tool } from "toolgen"`',
    };
  }
  if (symbol.name === "tool" && isToolgen(declaration.getSourceFile().fileName)) return { options: call?.arguments[0] };
  const { initializer } = declaration as ts.VariableDeclaration;
  const aliased =
    initializer && !around.includes(expression)
      ? resolveDecorator(context, initializer, [...around, expression])
      : undefined;
  if (aliased) return "rule" in aliased ? aliased : { options: call?.arguments[0] ?? aliased.options };
  if (!usesToolDecorator(checker, declaration)) return undefined;
  return misplaced(
    `\`${callee.getText()}\` applies @tool when the program runs, and \`gen\` does not run it`,
    "put @tool on the method itself, or keep fixed options in a constant: `const readOnly = tool({ readOnly: true })`",
  );
}

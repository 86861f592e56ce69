import { importedBy } from "../load/module-index.js";
import { symbolAt } from "../types/symbols.js";
import { ts } from "../typescript.js";
import type { Refusal } from "./handler.js";

export interface Recognising {
  checker: ts.TypeChecker;
  isToolgen(file: string): boolean;
  doubt(): void;
}

/** toolgen's decorator, with the options that it was given. */
export interface OurDecorator {
  options: ts.Expression | undefined;
}

const MOST_COPIES = 10;

/** The import that an expression starts with. */
function importOf(checker: ts.TypeChecker, node: ts.Node): ReturnType<typeof importedBy> {
  const binding = checker.getSymbolAtLocation(node.getFirstToken() ?? node)?.declarations?.[0];
  return binding && importedBy(binding);
}

function usesOurs(checker: ts.TypeChecker, node: ts.Node): boolean {
  const imported = ts.isIdentifier(node) ? importOf(checker, node) : undefined;
  if (imported?.from.text === "toolgen" && imported.name === "tool") return true;
  return node.forEachChild((child) => usesOurs(checker, child)) === true;
}

/** Follows a decorator through imports and constants. Undefined if it is someone else's. */
export function recognise(
  context: Recognising,
  expression: ts.Expression,
  copies = 0,
): OurDecorator | Refusal | undefined {
  const { checker, isToolgen, doubt } = context;
  const call = ts.isCallExpression(expression) ? expression : undefined;
  const callee = call?.expression ?? expression;
  if (!ts.isIdentifier(callee) && !ts.isPropertyAccessExpression(callee)) return undefined;
  const symbol = symbolAt(checker, callee);
  const [declaration] = symbol?.declarations ?? [];
  if (!symbol || !declaration) {
    doubt();
    // Another package's decorator is none of our business, installed or not.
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
  const copied = initializer && copies < MOST_COPIES ? recognise(context, initializer, copies + 1) : undefined;
  if (copied) return "rule" in copied ? copied : { options: call?.arguments[0] ?? copied.options };
  if (!usesOurs(checker, declaration)) return undefined;
  return {
    rule: "misplaced-tool",
    message: `\`${callee.getText()}\` applies @tool when the program runs, and \`gen\` never runs code`,
    hint: "put @tool on the method itself, or keep fixed options in a constant: `const readOnly = tool({ readOnly: true })`",
  };
}

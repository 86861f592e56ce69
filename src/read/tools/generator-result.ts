import { hasModifier } from "../load/declarations.js";
import type { ReadContext } from "../types/context.js";
import { isAbsent, isAnyOrUnknown, unionMembers } from "../types/kinds.js";
import type { WrittenType } from "../types/leaf.js";
import { isDeclaredIn } from "../types/symbols.js";
import { createUnion, isLibFile, ts } from "../typescript.js";
import type { Signature } from "./signature.js";

interface ResultType {
  type: ts.Type;
  written: WrittenType;
}

function returnsValue(node: ts.Node): boolean {
  if (ts.isReturnStatement(node)) return node.expression !== undefined;
  return node.forEachChild((child) => !ts.isFunctionLike(child) && returnsValue(child)) === true;
}

/** The name of a type such as `AsyncIterable`, if it is the library's. */
function asyncTypeName(type: ts.Type): string | undefined {
  const symbol = type.getSymbol();
  return symbol?.name.startsWith("Async") && isDeclaredIn(symbol, isLibFile) ? symbol.name : undefined;
}

/** Any other function that returns an AsyncIterable, such as the pages of a list, has more to give than its last item. */
export function isAsyncGenerator({ declaration, returns }: Signature): boolean {
  const generator = declaration as ts.FunctionDeclaration;
  const isWrittenAsOne = generator.asteriskToken && hasModifier(generator, ts.SyntaxKind.AsyncKeyword);
  return isWrittenAsOne || asyncTypeName(returns) === "AsyncGenerator";
}

/** The type of an async generator's result: what it returns, else its last `yield`. */
export function generatorResult(
  context: ReadContext,
  { declaration, returns: type }: Signature,
  written: WrittenType,
): ResultType {
  const { checker } = context;
  const name = asyncTypeName(type);
  const unknown = checker.getUnknownType();
  const [yielded = unknown, returned = unknown] = name ? checker.getTypeArguments(type as ts.TypeReference) : [];
  const [writtenYield = [], writtenReturn = []] = name && written[0] ? context.written.argumentsOf(written[0]) : [];
  // `AsyncGenerator<Step>` leaves the returned type open, so the body says whether there is one.
  if (isAnyOrUnknown(returned) && returnsValue(declaration)) return { type: returned, written: writtenReturn };
  const members = unionMembers(checker, returned);
  const values = members.filter((member) => !isAbsent(member) && !isAnyOrUnknown(member));
  if (values.length === 0) return { type: yielded, written: writtenYield };
  if (values.length === members.length) return { type: returned, written: writtenReturn };
  return { type: createUnion(checker, [...values, yielded]), written: [...writtenReturn, ...writtenYield] };
}

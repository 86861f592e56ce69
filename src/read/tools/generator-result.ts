import type { ReadContext } from "../types/context.js";
import { isAbsent, isAnyOrUnknown, unionMembers } from "../types/kinds.js";
import { isDeclaredIn } from "../types/symbols.js";
import type { WrittenType } from "../types/trace/leaf.js";
import { isLibFile, ts } from "../typescript.js";

export interface ResultType {
  type: ts.Type;
  written: WrittenType;
}

export interface GeneratorTypes {
  yielded: ResultType;
  /** Absent if it returns no value. */
  returned?: ResultType;
  /** Some path returns no value, and the yields are then the result. */
  mayReturnNothing: boolean;
}

function returnsValue(node: ts.Node): boolean {
  if (ts.isReturnStatement(node)) return node.expression !== undefined;
  return node.forEachChild((child) => !ts.isFunctionLike(child) && returnsValue(child)) === true;
}

/**
 * Undefined for a function that is no generator. Any other AsyncIterable, such as the pages of a list, may have no end,
 * and is not read to one.
 */
export function generatorTypes(
  context: ReadContext,
  declaration: ts.Node,
  { type, written }: ResultType,
): GeneratorTypes | undefined {
  const { checker } = context;
  const symbol = type.getSymbol();
  const name = isDeclaredIn(symbol, isLibFile) ? symbol?.name : undefined;
  const isWrittenAsOne = (declaration as ts.FunctionDeclaration).asteriskToken !== undefined;
  if (!isWrittenAsOne && name !== "AsyncGenerator" && name !== "Generator") return undefined;
  const unknown = checker.getUnknownType();
  const [yieldType = unknown, returnType = unknown] = name ? checker.getTypeArguments(type as ts.TypeReference) : [];
  const [writtenYield = [], writtenReturn = []] = name && written[0] ? context.written.argumentsOf(written[0]) : [];
  const members = unionMembers(checker, returnType);
  // `AsyncGenerator<Step>` leaves the returned type open, so the body says whether there is one.
  const hasValue = isAnyOrUnknown(returnType) ? isWrittenAsOne && returnsValue(declaration) : !members.every(isAbsent);
  return {
    yielded: { type: yieldType, written: writtenYield },
    ...(hasValue && { returned: { type: returnType, written: writtenReturn } }),
    mayReturnNothing: !hasValue || members.some(isAbsent),
  };
}

import { ts } from "../typescript.js";
import { coreOf, hasFlag, isIntType } from "./kinds.js";

export const INTEGER = "-?\\d+";
export const DECIMAL = "-?\\d+(?:\\.\\d+)?";
const NUMBER = `${DECIMAL}(?:[eE][+-]?\\d+)?`;
const ANYTHING = "[\\s\\S]*";

const CASES: ReadonlyMap<string, string> = new Map([
  ["Uppercase", "\\P{Ll}*"],
  ["Lowercase", "\\P{Lu}*"],
  ["Capitalize", `(?:\\P{Ll}${ANYTHING})?`],
  ["Uncapitalize", `(?:\\P{Lu}${ANYTHING})?`],
]);

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** `stop` is the one character that ends this hole, where another hole follows it. */
function holePattern(checker: ts.TypeChecker, hole: ts.Type, stop: string | undefined): string | undefined {
  const core = coreOf(checker, hole);
  if (hasFlag(core, ts.TypeFlags.Number)) return isIntType(hole) ? INTEGER : NUMBER;
  if (hasFlag(core, ts.TypeFlags.BigInt)) return INTEGER;
  if (!hasFlag(core, ts.TypeFlags.String | ts.TypeFlags.Any)) return textPattern(checker, core);
  // TypeScript ends such a hole at the first `stop` too, and the pattern then has nothing to backtrack over.
  return stop === undefined ? ANYTHING : `[^${escapePattern(stop)}]*`;
}

/** The unanchored pattern of a template literal type or of `Uppercase<string>` and its kin. */
export function textPattern(checker: ts.TypeChecker, type: ts.Type): string | undefined {
  if (hasFlag(type, ts.TypeFlags.StringMapping)) {
    const isOfAnyString = hasFlag((type as ts.StringMappingType).type, ts.TypeFlags.String);
    return isOfAnyString ? CASES.get(type.symbol.name) : undefined;
  }
  if (!hasFlag(type, ts.TypeFlags.TemplateLiteral)) return undefined;
  const { texts, types } = type as ts.TemplateLiteralType;
  let pattern = escapePattern(texts[0] ?? "");
  for (const [index, hole] of types.entries()) {
    const after = texts[index + 1] ?? "";
    const part = holePattern(checker, hole, after.length === 1 && index + 1 < types.length ? after : undefined);
    if (part === undefined) return undefined;
    pattern += part + escapePattern(after);
  }
  return pattern;
}

export function anchored(pattern: string): string {
  return pattern.endsWith(ANYTHING) ? `^${pattern.slice(0, -ANYTHING.length)}` : `^${pattern}$`;
}

/** One pattern that holds where both do. */
export function bothPatterns(first: string, second: string): string {
  return first === second ? first : `^(?=${ANYTHING}?(?:${first}))${ANYTHING}?(?:${second})`;
}

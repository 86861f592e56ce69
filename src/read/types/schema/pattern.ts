import { ts } from "../../typescript.js";
import { hasFlag, isIntType, underlyingType } from "../kinds.js";

export const INTEGER = "-?\\d+";
export const DECIMAL = "-?\\d+(?:\\.\\d+)?";
const NUMBER_PATTERN = `${DECIMAL}(?:[eE][+-]?\\d+)?`;
const ANY_TEXT = "[\\s\\S]*";

const CASES: ReadonlyMap<string, string> = new Map([
  ["Uppercase", "\\P{Ll}*"],
  ["Lowercase", "\\P{Lu}*"],
  ["Capitalize", `(?:\\P{Ll}${ANY_TEXT})?`],
  ["Uncapitalize", `(?:\\P{Lu}${ANY_TEXT})?`],
]);

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The pattern of one `${...}` in a template type. `stop` is the single character between it and the next, if any. */
function placeholderPattern(
  checker: ts.TypeChecker,
  placeholder: ts.Type,
  stop: string | undefined,
): string | undefined {
  const underlying = underlyingType(checker, placeholder);
  if (hasFlag(underlying, ts.TypeFlags.Number)) return isIntType(placeholder) ? INTEGER : NUMBER_PATTERN;
  if (hasFlag(underlying, ts.TypeFlags.BigInt)) return INTEGER;
  if (!hasFlag(underlying, ts.TypeFlags.String | ts.TypeFlags.Any)) return textPattern(checker, underlying);
  // TypeScript also matches only up to the first `stop`, and excluding it avoids backtracking.
  return stop === undefined ? ANY_TEXT : `[^${escapePattern(stop)}]*`;
}

/** The unanchored pattern of a template literal type, or of a string mapping such as `Uppercase<string>`. */
export function textPattern(checker: ts.TypeChecker, type: ts.Type): string | undefined {
  if (hasFlag(type, ts.TypeFlags.StringMapping)) {
    const isOfAnyString = hasFlag((type as ts.StringMappingType).type, ts.TypeFlags.String);
    return isOfAnyString ? CASES.get(type.symbol.name) : undefined;
  }
  if (!hasFlag(type, ts.TypeFlags.TemplateLiteral)) return undefined;
  const { texts, types } = type as ts.TemplateLiteralType;
  let pattern = escapePattern(texts[0] ?? "");
  for (const [index, placeholder] of types.entries()) {
    const after = texts[index + 1] ?? "";
    const part = placeholderPattern(
      checker,
      placeholder,
      after.length === 1 && index + 1 < types.length ? after : undefined,
    );
    if (part === undefined) return undefined;
    pattern += part + escapePattern(after);
  }
  return pattern;
}

export function anchored(pattern: string): string {
  return pattern.endsWith(ANY_TEXT) ? `^${pattern.slice(0, -ANY_TEXT.length)}` : `^${pattern}$`;
}

/** A pattern that matches only the strings that both patterns match. */
export function bothPatterns(first: string, second: string): string {
  const includesSecond = first === second || first.endsWith(`))${ANY_TEXT}?(?:${second})`);
  return includesSecond ? first : `^(?=${ANY_TEXT}?(?:${first}))${ANY_TEXT}?(?:${second})`;
}

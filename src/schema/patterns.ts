import { getOrInsert } from "../support/groups.js";

/** `\p{L}`, `\u{1F600}` and emoji compile without the `u` flag too, but then mean something else. */
const NEEDS_UNICODE = /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u;

const compiledPatterns = new Map<string, RegExp | SyntaxError>();

function toRegExp(source: string, flags: "u" | ""): RegExp | SyntaxError {
  try {
    return new RegExp(source, flags);
  } catch (error) {
    return flags === "" || NEEDS_UNICODE.test(source) ? (error as SyntaxError) : toRegExp(source, "");
  }
}

/** Compiles with the `u` flag, or else without it: hand-written patterns often have escapes such as `\-`. */
export function compilePattern(source: string): RegExp | SyntaxError {
  return getOrInsert(compiledPatterns, source, () => toRegExp(source, "u"));
}

/** Undefined for a pattern that does not compile. */
export function matchesPattern(text: string, source: string): boolean | undefined {
  const pattern = compilePattern(source);
  return pattern instanceof RegExp ? pattern.test(text) : undefined;
}

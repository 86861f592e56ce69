/** `extendedSyntax` is named groups, inline flags and `\u{...}`, which other engines write differently. */
type PatternFeature = "lookaround" | "backreference" | "wordBoundary" | "unicodeProperty" | "extendedSyntax";

const PATTERN_TOKEN = /\\u\{|\\.|\(\?<?[=!]|\(\?[^:]|\{\d+(?:,\d*)?\}|[[\]]/gs;

/** What a pattern asks of a regular expression engine. Escaped text and character classes are not mistaken for syntax. */
export function patternFeatures(pattern: string): { [feature in PatternFeature]?: true } & { largestRepeat: number } {
  const uses: ReturnType<typeof patternFeatures> = { largestRepeat: 0 };
  let inClass = false;
  for (const [token] of pattern.matchAll(PATTERN_TOKEN)) {
    if (/^\\p$/i.test(token)) uses.unicodeProperty = true;
    else if (token === "\\u{") uses.extendedSyntax = true;
    else if (inClass) inClass = token !== "]" && token !== "(?]";
    else if (token === "[") inClass = true;
    else if (/^\\[1-9k]$/.test(token)) uses.backreference = true;
    else if (/^\\b$/i.test(token)) uses.wordBoundary = true;
    else if (/^\(\?<?[=!]$/.test(token)) uses.lookaround = true;
    else if (token.startsWith("(?")) uses.extendedSyntax = true;
    else if (token.startsWith("{"))
      uses.largestRepeat = Math.max(uses.largestRepeat, ...token.slice(1, -1).split(",").map(Number));
  }
  return uses;
}

interface PatternFeatures {
  lookaround: boolean;
  backreference: boolean;
  wordBoundary: boolean;
  unicodeProperty: boolean;
  /** Named groups, inline flags and `\u{...}`, which other regular expression engines write differently. */
  extendedSyntax: boolean;
  largestRepeat: number;
}

const PATTERN_TOKEN = /\\u\{|\\.|\(\?<?[=!]|\(\?[^:]|\{\d+(?:,\d*)?\}|[[\]]/gs;

/** What a pattern asks of a regular expression engine. Escaped text and character classes are not mistaken for syntax. */
export function patternFeatures(pattern: string): PatternFeatures {
  const uses: PatternFeatures = {
    lookaround: false,
    backreference: false,
    wordBoundary: false,
    unicodeProperty: false,
    extendedSyntax: false,
    largestRepeat: 0,
  };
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

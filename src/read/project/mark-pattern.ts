// Picks the files that are worth parsing for marks. A false match only costs time.

/** `tool`, and each name that an import, export or constant gives it in any of the texts. */
export function decoratorNamesIn(texts: readonly string[]): Set<string> {
  const names = new Set(["tool"]);
  for (const name of names) {
    const escaped = name.replaceAll("$", "\\$");
    const word = "[\\p{ID_Continue}$]+";
    const renaming = new RegExp(`\\b${escaped}\\s+as\\s+(${word})`, "gu");
    const applying = new RegExp(`(?:=>?|return|[,(])\\s*${escaped}\\s*[(;\\r\\n]`, "u");
    for (const text of texts) {
      if (!text.includes(name)) continue;
      for (const [, alias = ""] of text.matchAll(renaming)) names.add(alias);
      // Any constant or function in a file that passes the decorator on may stand for it.
      if (!text.includes("toolgen") || !applying.test(text)) continue;
      for (const [, declared = ""] of text.matchAll(/\b(?:const|function)\s+([\w$]+)/g)) names.add(declared);
    }
  }
  return names;
}

/** Matches a text that may hold a mark, or a slip for one such as `@Tool`. */
export function markPattern(decoratorNames: ReadonlySet<string>): RegExp {
  const names = [...decoratorNames].map((name) => name.replaceAll("$", "\\$"));
  return new RegExp(`@(?:[\\w$]+\\.)*(?:tools|mcp-?resources?|mcp-?prompts?|${names.join("|")})(?![\\w$/-])`, "i");
}

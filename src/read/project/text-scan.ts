// Quick looks at a file's text, to decide whether it is worth parsing. Each may say yes wrongly, which only costs time.

/** Comments and strings are matched too, so that an import inside one is passed over. */
const IMPORT_OR_TEXT =
  /\/\*[\s\S]*?\*\/|\/\/.*|\b(from|import(?:\s+(?:type\s+)?[\w$]+\s*=\s*require)?|require)\s*\(?\s*(?:"([^"\n]*)"|'([^'\n]*)')|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/g;
const HIDDEN_IMPORT = /\b(?:from|import|require)\s*\(?\s*["']/;
/** The name is only looked at, since after a comment that ends in "type" it is itself a keyword. */
const DECLARED_NAME =
  /\b(interface|class|type|var|let|const(?:\s+enum)?|function|(?:as\s+)?namespace|module|enum|export\s+import)\b(?=\s*(?:\/\*[^*]*\*\/\s*)?(?:["']([^"'\n]+)|([^\s"'<>(){}=:;,/]+)))/g;

export interface ImportInText {
  specifier: string;
  /** `import x = require("...")` is `require`, and any other `require("...")` is a `call`. */
  by: "import" | "require" | "call";
}

/** Undefined where a regular expression or JSX may have thrown the scan off, so that only parsing can tell. */
export function importsIn(text: string, isDeclarations: boolean): ImportInText[] | undefined {
  const imports: ImportInText[] = [];
  for (const { 0: passed, 1: keyword = "", 2: doubleQuoted, 3: singleQuoted } of text.matchAll(IMPORT_OR_TEXT)) {
    const specifier = doubleQuoted ?? singleQuoted;
    if (specifier)
      imports.push({
        specifier,
        by: keyword === "require" ? "call" : keyword.endsWith("require") ? "require" : "import",
      });
    else if (!isDeclarations && !passed.startsWith("/**") && passed.includes("\n") && HIDDEN_IMPORT.test(passed))
      return undefined;
  }
  return imports;
}

/** Whether the file may declare something that other files see without importing it. */
export function mayBeAmbient(text: string): boolean {
  const start = text.search(/^(?:import\s|export\b)/m);
  const head = text.slice(0, start);
  const isModule = start >= 0 && head.lastIndexOf("/*") <= head.lastIndexOf("*/") && head.split("`").length % 2 === 1;
  return (
    !isModule ||
    /\bdeclare\s+(?:global|module)\b|\bexport\s+as\s+namespace\b/.test(text) ||
    // An unindented export may sit inside a namespace of a script.
    (text.includes("namespace") && /^(?:declare\s+)?namespace\s/m.test(text) && !/^import\s/m.test(text))
  );
}

/** What follows a declaring keyword anywhere in a text, at any depth. */
export interface DeclaredNames {
  /** Of `declare module` blocks. */
  specifiers: Set<string>;
  namespaces: Set<string>;
  others: Set<string>;
}

export function declaredNamesIn(text: string): DeclaredNames {
  const declared: DeclaredNames = { specifiers: new Set(), namespaces: new Set(), others: new Set() };
  for (const { 1: keyword, 2: specifier, 3: name = "" } of text.matchAll(DECLARED_NAME)) {
    if (specifier !== undefined) {
      if (keyword === "module") declared.specifiers.add(specifier);
    } else if (keyword !== "namespace" && keyword !== "module") declared.others.add(name);
    else for (const part of name.split(".")) declared.namespaces.add(part);
  }
  return declared;
}

/** Whether the text has the word, and not just a longer name with the word in it. */
export function mentions(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0 && at < text.length; at = text.indexOf(word, at + 1)) {
    if (!/[\w$]/.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
  }
  return false;
}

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
  return new RegExp(`@(?:[\\w$]+\\.)*(?:tools|${names.join("|")})(?![\\w$/-])`, "i");
}

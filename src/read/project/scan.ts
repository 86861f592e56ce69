// Finds a file's imports and global declarations with the compiler's scanner, which is much cheaper than parsing it.
// Text patterns only say where the scan may stop, and match too much rather than too little.
import { isDeclarationFile, isJavaScript, ts } from "../typescript.js";

const Kind = ts.SyntaxKind;
export const scanner = ts.createScanner(ts.ScriptTarget.ESNext, true);

/** The keyword and what may follow it. A `/` may open a comment between the two. */
const MAY_IMPORT = /\b(?:from\s*["'/]|(?:import|require)\s*["'/(])/g;
const MAY_BE_AMBIENT = /\b(?:global\s*[{/]|module\s*["'/]|export\s*(?:as\b|\/))/;

const DECLARING_KEYWORDS = new Set("interface class type var let const function enum import".split(" "));
const VARIABLE_KEYWORDS = new Set(["var", "let", "const"]);

/** `earlier(1)` is the kind of the previous token, and `depth` counts the open braces. True ends the scan. */
type TokenVisitor = (
  kind: ts.SyntaxKind,
  earlier: (back: number) => ts.SyntaxKind | undefined,
  depth: number,
) => boolean;

/** False if it met what only the parser can read: a fault, a `/` that may open a regular expression, or JSX. */
export function scanTokens(text: string, file: string, visit: TokenVisitor): boolean {
  const mayHoldJsx = !/\.[cm]?ts$/.test(file);
  const kinds: ts.SyntaxKind[] = [];
  const earlier = (back: number): ts.SyntaxKind | undefined => kinds[kinds.length - back];
  const open: ts.SyntaxKind[] = [];
  let isSound = true;
  scanner.setText(text);
  scanner.setOnError(() => {
    isSound = false;
  });
  for (let kind = scanner.scan(); isSound && kind !== Kind.EndOfFileToken; kind = scanner.scan()) {
    if (kind === Kind.SlashToken || kind === Kind.SlashEqualsToken) return false;
    if (kind === Kind.LessThanToken && mayHoldJsx) return false;
    if (kind === Kind.CloseBraceToken && open.pop() === Kind.TemplateHead) kind = scanner.reScanTemplateToken(false);
    if (visit(kind, earlier, open.length)) break;
    if (kind === Kind.OpenBraceToken) open.push(kind);
    else if (kind === Kind.TemplateHead || kind === Kind.TemplateMiddle) open.push(Kind.TemplateHead);
    kinds.push(kind);
  }
  return isSound;
}

export interface ScannedImport {
  specifier: string;
  isRequire: boolean;
}

/** Undefined where only parsing can tell what is imported, or whether as an ES module or as CommonJS. */
export function scanImports(text: string, file: string): ScannedImport[] | undefined {
  const isScript = isJavaScript(file);
  if (text.includes("resolution-mode") || (isScript && /@import\b|\bimport\s*\(/.test(text))) return undefined;
  const imports: ScannedImport[] = [];
  const last = [...text.matchAll(MAY_IMPORT)].at(-1)?.index;
  if (last === undefined) return imports;
  let tokensLeft = 3;
  let mayBeCall = false;
  const isSound = scanTokens(text, file, (kind, earlier) => {
    if (kind === Kind.StringLiteral || kind === Kind.NoSubstitutionTemplateLiteral) {
      const specifier = scanner.getTokenValue();
      const callee = earlier(1) === Kind.OpenParenToken && earlier(3) !== Kind.DotToken ? earlier(2) : undefined;
      // In TypeScript, only `import name = require("...")` is an import.
      const isAlias = earlier(5) === Kind.ImportKeyword || earlier(6) === Kind.ImportKeyword;
      const isRequire = callee === Kind.RequireKeyword && (isScript || isAlias);
      const isStatic = earlier(1) === Kind.FromKeyword || earlier(1) === Kind.ImportKeyword;
      if (isStatic || isRequire || callee === Kind.ImportKeyword) imports.push({ specifier, isRequire });
      // A package's `exports` may answer a call of `import()` and an import type differently.
      mayBeCall ||= callee === Kind.ImportKeyword && !specifier.startsWith(".") && !isDeclarationFile(file);
    }
    return scanner.getTokenStart() >= last && --tokensLeft === 0;
  });
  return isSound && !mayBeCall ? imports : undefined;
}

/** Whether the file is sure to have a scope of its own, as an ES module or CommonJS. */
export function isModuleText(text: string, file: string): boolean {
  const isScript = isJavaScript(file);
  let isModule = false;
  scanTokens(text, file, (kind, earlier, depth) => {
    const isString = kind === Kind.StringLiteral;
    const isImport = isString && (earlier(1) === Kind.FromKeyword || earlier(1) === Kind.ImportKeyword);
    const isExport = kind === Kind.ExportKeyword && earlier(1) !== Kind.DotToken;
    const isRequire = isString && earlier(2) === Kind.RequireKeyword && earlier(3) !== Kind.DotToken;
    const isExports = kind === Kind.Identifier && scanner.getTokenValue() === "exports";
    isModule = (depth === 0 && (isImport || isExport)) || (isScript && (isRequire || isExports));
    return isModule;
  });
  return isModule;
}

/** Whether the file may declare something that other files see without importing it. */
export function mayBeAmbient(text: string, file: string): boolean {
  return MAY_BE_AMBIENT.test(text) || !isModuleText(text, file);
}

/** The names that a file declares at any depth, but for those that only an import of its `declare module` block gives. */
export interface DeclaredNames {
  /** Of `declare module` blocks. */
  specifiers: Set<string>;
  namespaces: Set<string>;
  others: Set<string>;
}

/** Undefined where only parsing can tell, as for a variable declared by destructuring. */
export function scanDeclaredNames(text: string, file: string): DeclaredNames | undefined {
  const declared: DeclaredNames = { specifiers: new Set(), namespaces: new Set(), others: new Set() };
  let next: Set<string> | undefined;
  let variablesDepth: number | undefined;
  let isDestructured = false;
  let isModule = false;
  /** For each open block, whether it lies in a `declare module` of the file's top level, and in no `global` there. */
  const inModuleBlock: boolean[] = [];
  const ofModuleBlocks: [Set<string>, string][] = [];
  const isSound = scanTokens(text, file, (kind, earlier, depth) => {
    const target = next;
    next = undefined;
    isModule ||= depth === 0 && (kind === Kind.ImportKeyword || kind === Kind.ExportKeyword);
    if (kind === Kind.OpenBraceToken || kind === Kind.TemplateHead) {
      const opensModule = earlier(1) === Kind.StringLiteral && earlier(2) === Kind.ModuleKeyword;
      inModuleBlock[depth + 1] = opensModule
        ? depth === 0
        : earlier(1) !== Kind.GlobalKeyword && !!inModuleBlock[depth];
    }
    if (kind >= Kind.Identifier && kind <= Kind.LastKeyword) {
      const word = scanner.getTokenValue();
      // `export as namespace Name` declares all of `Name`, not some members of it.
      if (word === "namespace" || word === "module")
        next = earlier(1) === Kind.AsKeyword ? declared.others : declared.namespaces;
      else if (DECLARING_KEYWORDS.has(word)) next = declared.others;
      if (VARIABLE_KEYWORDS.has(word)) variablesDepth ??= depth;
      if (target && inModuleBlock[depth]) ofModuleBlocks.push([target, word]);
      else target?.add(word);
      if (target === declared.namespaces)
        next ??= scanner.lookAhead(() => scanner.scan() === Kind.DotToken) ? target : undefined;
    } else if (kind === Kind.StringLiteral) {
      if (earlier(1) === Kind.ModuleKeyword) declared.specifiers.add(scanner.getTokenValue());
    } else if (kind === Kind.DotToken || kind === Kind.AsteriskToken) next = target;
    else if (depth === variablesDepth) {
      if (kind === Kind.CommaToken) next = declared.others;
      if (kind === Kind.SemicolonToken) variablesDepth = undefined;
      const opens = kind === Kind.OpenBraceToken || kind === Kind.OpenBracketToken;
      isDestructured ||= opens && target !== undefined && !isDeclarationFile(file);
    }
    if (depth < (variablesDepth ?? 0)) variablesDepth = undefined;
    return isDestructured;
  });
  // In a module, such a block adds to another module.
  for (const [names, word] of isModule ? ofModuleBlocks : []) names.add(word);
  return isSound && !isDestructured ? declared : undefined;
}

/** Whether the text has the word, and not just a longer name with the word in it. */
export function mentions(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0 && at < text.length; at = text.indexOf(word, at + 1)) {
    if (!/[\w$]/.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
  }
  return false;
}

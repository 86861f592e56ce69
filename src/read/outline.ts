// Tells without the compiler that an edit to a file which no signature depends on has changed nothing that was learnt
// from it: its imports, and that it has no mark and declares no global.
import { hash } from "node:crypto";
import { markPattern } from "./project/mark-pattern.js";

/** What makes more of a file matter than its imports. A false match only costs time. */
const MAY_MATTER =
  /toolgen|class-transformer|sourceMappingURL|resolution-mode|@import\b|\b(?:global\s*[{/]|module\s*["'/]|export\s*(?:as\b|\/))/;
const IMPORT = /\b(?:from|import|require)(?:[\s(]|\/\*(?:[^*]|\*(?!\/))*\*\/|\/\/.*\n)*["'`][^"'`\n]*/g;
/** Text to keep, or a comment, with the space around it. From a regular expression, a template or JSX on, all is kept. */
const TOKEN =
  /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\/\/.*)|(?:\/\/(?!\/).*|\/\*[\s\S]*?\*\/|\s)+|([/`<][\s\S]*)/g;

/** In characters. The patterns could run out of stack on more. */
const LONGEST_HEAD = 200_000;

/** Gives a digest of a file up to its last import, without comments. It gives "" if the rest may matter too. */
export function outliner(decoratorNames: readonly string[]): (text: string, file: string) => string {
  const mark = markPattern(new Set(decoratorNames));
  const renaming = new RegExp(`\\b(?:${decoratorNames.join("|").replaceAll("$", "\\$")})\\s+as\\b`);
  return (text, file) => {
    const firstOfModule = /^(?:export\b|import\s+[\w{*"'])/m.exec(text);
    if (!firstOfModule || MAY_MATTER.test(text) || mark.test(text) || renaming.test(text)) return "";
    const ends = [firstOfModule, ...text.matchAll(IMPORT)].map(({ index, 0: found }) => index + found.length);
    const head = text.slice(
      0,
      ends.reduce((a, b) => Math.max(a, b)),
    );
    if (head.length > LONGEST_HEAD) return "";
    // In a template or a comment, that first line would not make the file a module.
    if (/`|\/\*/.test(text.slice(0, firstOfModule.index).replace(TOKEN, (_, _text, rest) => rest ?? ""))) return "";
    // In JavaScript, a comment may import a type.
    const code = /\.[cm]?jsx?$/.test(file) ? head : head.replace(TOKEN, (_, text, rest) => text ?? rest ?? " ").trim();
    // A head that ends inside a comment may be followed by anything.
    return code.endsWith(head.slice(-6)) ? hash("sha1", code, "base64") : "";
  };
}

import { escapeLine } from "./escape.js";
import { displayWidth } from "./width.js";

const FRAME_WIDTH = 100;
const MOST_BEFORE = 60;
/** A string may be cut off by the frame. */
const MARKED_TOKEN = /^(?:"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|@?[\p{ID_Continue}$]+)/u;

/** Splits as the file's own parser counts lines: TypeScript also breaks at U+2028 and U+2029, and JSON does not. */
export function splitLines(text: string, file: string): string[] {
  return text.split(/\.[cm]?[jt]sx?$/.test(file) ? /\r\n|[\n\r\u2028\u2029]/ : /\r\n|[\n\r]/);
}

function printableCode(text: string): string {
  return escapeLine(text.replaceAll("\t", "  "));
}

/** Moves a cut off the middle of a surrogate pair. */
function wholeCharacter(line: string, at: number): number {
  return (line.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
}

/** A line of source, split around the token that a finding is about. */
export interface Excerpt {
  before: string;
  token: string;
  after: string;
}

/** `column` counts UTF-16 units, from 1. Of a long line, only the part around it is kept. */
export function excerptOf(line: string, column: number): Excerpt {
  const at = wholeCharacter(line, Math.min(Math.max(column - 1, 0), line.length));
  const start = line.length <= FRAME_WIDTH ? 0 : wholeCharacter(line, Math.max(0, at - MOST_BEFORE));
  const end = wholeCharacter(line, Math.min(line.length, start + FRAME_WIDTH));
  const token = MARKED_TOKEN.exec(line.slice(at, end))?.[0] ?? "";
  return {
    before: `${start > 0 ? "..." : ""}${printableCode(line.slice(start, at))}`,
    token: printableCode(token),
    after: `${printableCode(line.slice(at + token.length, end))}${end < line.length ? "..." : ""}`,
  };
}

/** The excerpt, and the carets that go below it. */
export function codeFrame(line: string, column: number): { code: string; carets: string } {
  const { before, token, after } = excerptOf(line, column);
  return {
    code: `${before}${token}${after}`.trimEnd(),
    carets: `${" ".repeat(displayWidth(before))}${"^".repeat(Math.max(1, displayWidth(token)))}`,
  };
}

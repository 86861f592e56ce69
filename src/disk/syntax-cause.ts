import { codePoint, quote } from "../support/quote.js";

const PYTHON_WORDS = new Map([
  ["True", "true"],
  ["False", "false"],
  ["None", "null"],
]);

function strayCause(token: string, rest: string): string {
  const word = PYTHON_WORDS.get(token);
  if (word) return `${token} is Python; write ${word}`;
  if (token.startsWith("'")) return "JSON has no single quotes; use double quotes";
  if (/^[“”„‘’]/.test(token)) return 'this quotation mark is typographic; use a straight one (")';
  if (token.startsWith("\0")) return "the file is UTF-32 or binary; save it as UTF-8";
  if (/^[\s\p{Cf}\p{Cc}]/u.test(token)) {
    return `the invisible character ${codePoint(token)} is not white space in JSON; remove it`;
  }
  if (token.startsWith("#")) return 'a line that starts with "#" is not JSON; start a comment with //';
  if (/^[\w$]+$/.test(token) && /^[ \t]*:/.test(rest)) return `the key ${token} needs double quotes`;
  return `${quote(token)} is not a JSON value; text needs double quotes`;
}

/** Why jsonc-parser stopped at the token of this offset and length, and what to write there. */
export function syntaxCause(errorName: string, text: string, offset: number, length: number): string {
  const token = text.slice(offset, offset + length);
  if (token === "") return "the text ends before every { and [ is closed; it may be cut short";
  switch (errorName) {
    case "InvalidSymbol":
      return strayCause(token, text.slice(offset + length, offset + length + 80));
    case "InvalidNumberFormat":
    case "UnexpectedEndOfNumber":
      return `${quote(token)} is not a complete number`;
    case "PropertyNameExpected":
      return `expected a key in double quotes or "}", but found ${quote(token)}`;
    case "ColonExpected":
      return `expected ":" after the key, but found ${quote(token)}`;
    case "CommaExpected":
      return /^[\]}]$/.test(token)
        ? `${quote(token)} does not match the bracket that is open`
        : `a comma is missing before ${quote(token)}`;
    case "UnexpectedEndOfComment":
      return "this comment is never closed with */";
    case "UnexpectedEndOfString":
      return "this string is not closed on its line; close it, and write a line break inside it as \\n";
    case "InvalidUnicode":
      return "\\u in this string needs four hexadecimal digits; write a backslash as \\\\";
    case "InvalidEscapeCharacter":
      return "this string holds an escape that JSON lacks; write a backslash as \\\\, or in a path as /";
    case "InvalidCharacter":
      return "this string holds a raw tab or control character; write it as an escape, such as \\t";
    case "EndOfFileExpected":
      return token === ","
        ? "a comma follows the top-level value; remove it, or put several values inside [ and ]"
        : `${quote(token)} follows the end of the JSON`;
    default:
      return `expected a value, but found ${quote(token)}`;
  }
}

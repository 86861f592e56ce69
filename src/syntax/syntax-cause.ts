import { codePoint, quote } from "../support/quote.js";

const PYTHON_WORDS = new Map([
  ["True", "true"],
  ["False", "false"],
  ["None", "null"],
]);

function strayCause(token: string, rest: string): string {
  const word = PYTHON_WORDS.get(token);
  if (word) return `${token} is Python; write ${word}, or print the whole value with json.dumps`;
  const call = /^[\w.]*\(/.exec(token)?.[0];
  if (call) return `${quote(call)} starts code, such as Python, which is not run; write its value out`;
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
  if (errorName === "InvalidSymbol") return strayCause(token, text.slice(offset + length, offset + length + 80));
  if (offset >= 2 && text.startsWith('"""', offset - 2)) return '""" is Python; print the whole value with json.dumps';
  if (errorName === "EndOfFileExpected" && token === ":") return "this is a piece of an object; put it inside { and }";
  const found = quote(token);
  const causes: Record<string, string> = {
    InvalidNumberFormat: `${found} is not a complete number`,
    UnexpectedEndOfNumber: `${found} is not a complete number`,
    PropertyNameExpected: `expected a key in double quotes or "}", but found ${found}`,
    ColonExpected: `expected ":" after the key, but found ${found}`,
    CommaExpected: /^[\]}]$/.test(token)
      ? `${found} does not match the bracket that is open`
      : `a comma is missing before ${found}`,
    UnexpectedEndOfComment: "this comment is never closed with */",
    UnexpectedEndOfString: "this string is not closed on its line; close it, and write a line break inside it as \\n",
    InvalidUnicode: "\\u in this string needs four hexadecimal digits; write a backslash as \\\\",
    InvalidEscapeCharacter: "this string holds an escape that JSON lacks; write a backslash as \\\\, or in a path as /",
    InvalidCharacter: "this string holds a raw tab or control character; write it as an escape, such as \\t",
    EndOfFileExpected:
      token === ","
        ? "a comma follows the top-level value; remove it, or put several values inside [ and ]"
        : `${found} follows the end of the JSON`,
  };
  return causes[errorName] ?? `expected a value, but found ${found}`;
}

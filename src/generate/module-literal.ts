import { isObject, unicodeEscapes } from "../support/json.js";

const WIDTH = 120;

export const isIdentifier = (text: string): boolean => /^[A-Za-z_$][\w$]*$/.test(text);

/** A string literal in which characters that end a line, or that a reader cannot see, are escapes. */
export function stringLiteral(text: string): string {
  return JSON.stringify(text).replace(
    /[\u007f-\u009f\u00ad\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff]/g,
    unicodeEscapes,
  );
}

/** A member's name in a type. */
export function typeKey(key: string): string {
  return isIdentifier(key) ? key : stringLiteral(key);
}

/** A key in an object literal, where a plain `__proto__` would set the prototype. */
export function objectKey(key: string): string {
  return key === "__proto__" ? `[${stringLiteral(key)}]` : typeKey(key);
}

/** Statements or members between braces, one to a line. */
export function block(lines: string[]): string {
  return lines.length === 0 ? "{}" : `{\n${lines.map((line) => `  ${line.replaceAll("\n", "\n  ")}\n`).join("")}}`;
}

function labelledMembers(value: object): [label: string, member: unknown][] {
  if (!isObject(value)) return (value as unknown[]).map((item) => ["", item]);
  return Object.entries(value).flatMap(([key, member]): [string, unknown][] =>
    member === undefined ? [] : [[`${objectKey(key)}: `, member]],
  );
}

/** The value on one line, or undefined as soon as it is clear that it needs more room. */
function oneLine(value: unknown, room: number): string | undefined {
  if (typeof value !== "object" || value === null)
    return typeof value === "string" ? stringLiteral(value) : JSON.stringify(value);
  let text = "";
  for (const [label, member] of labelledMembers(value)) {
    text += text === "" ? label : `, ${label}`;
    const written = text.length < room ? oneLine(member, room - text.length - 4) : undefined;
    if (written === undefined) return undefined;
    text += written;
    if (text.length + 4 > room) return undefined;
  }
  return Array.isArray(value) ? `[${text}]` : text === "" ? "{}" : `{ ${text} }`;
}

/** JSON data as source text, broken into lines only where it is too wide. */
export function literal(value: unknown, indent = "", column = indent.length): string {
  const line = oneLine(value, WIDTH - column - 1);
  if (line !== undefined) return line;
  const inner = `${indent}  `;
  const lines = labelledMembers(value as object).map(
    ([label, member]) => `${inner}${label}${literal(member, inner, inner.length + label.length)},\n`,
  );
  return Array.isArray(value) ? `[\n${lines.join("")}${indent}]` : `{\n${lines.join("")}${indent}}`;
}

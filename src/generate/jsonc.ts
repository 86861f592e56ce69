import { createRequire } from "node:module";
import type { ParseError } from "jsonc-parser";
import { CouldNotRun } from "../schema/could-not-run.js";

export type JsonPath = (string | number)[];

export interface Position {
  line: number;
  column: number;
}

const CAUSES: Readonly<Record<string, string>> = {
  InvalidSymbol: "this is not JSON; keys and text need straight double quotes",
  PropertyNameExpected: "a key in double quotes should come here",
  ValueExpected: "a value should come here",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma is missing",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "there is more text after the closing bracket",
  UnexpectedEndOfComment: "a comment is never closed",
  UnexpectedEndOfString: "a closing quote is missing",
  InvalidEscapeCharacter: "a backslash must be doubled; in a path, write /",
  InvalidUnicode: "a backslash must be doubled; in a path, write /",
  InvalidCharacter: "a control character must be escaped",
};

/** Loaded on first use: a cached run of a project with a plain configuration never needs it. */
export function jsoncParser(): typeof import("jsonc-parser") {
  return createRequire(import.meta.url)("jsonc-parser");
}

function positionAt(text: string, offset: number): Position {
  const lines = text.slice(0, offset).split(/\r\n|[\r\n]/);
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

/** Where the key or list entry at `path` starts. */
export function positionOf(text: string, path: JsonPath): Position {
  const { parseTree, findNodeAtLocation } = jsoncParser();
  const tree = parseTree(text, [], { allowTrailingComma: true });
  const node = tree && findNodeAtLocation(tree, path);
  return positionAt(text, (node?.parent?.type === "property" ? node.parent : node)?.offset ?? 0);
}

/** Parses JSON that may have comments and trailing commas. Empty text gives undefined. */
export function parseJsonc(text: string, shownName: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const { parse, printParseErrorCode } = jsoncParser();
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (!errors[0]) return value;
    const { line, column } = positionAt(text, errors[0].offset);
    const cause = CAUSES[printParseErrorCode(errors[0].error)] ?? "this is not a JSON value";
    throw new CouldNotRun(`${shownName}:${line}:${column}: ${cause}.`);
  }
}

import { createRequire } from "node:module";
import type { Node, ParseError } from "jsonc-parser";
import { attempt } from "../disk/files.js";
import { CouldNotRun } from "../support/could-not-run.js";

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

function repeatedKey(node: Node): Node | undefined {
  const children = node.children ?? [];
  const keys = node.type === "object" ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const seen = new Set<string>();
  return keys.find(({ value }) => seen.has(value) || !seen.add(value)) ?? children.map(repeatedKey).find(Boolean);
}

function parseWithPositions(text: string, shownName: string): unknown {
  const { parseTree, getNodeValue, printParseErrorCode } = jsoncParser();
  const failure = (offset: number, cause: string): CouldNotRun => {
    const { line, column } = positionAt(text, offset);
    return new CouldNotRun(`${shownName}:${line}:${column}: ${cause}.`);
  };
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) throw failure(first.offset, CAUSES[printParseErrorCode(first.error)] ?? "this is not a JSON value");
  const repeated = tree && repeatedKey(tree);
  if (repeated) throw failure(repeated.offset, `the key ${JSON.stringify(repeated.value)} is repeated; keep one`);
  return tree && getNodeValue(tree);
}

function countKeys(json: string): number {
  return json.replace(/"(?:[^"\\]|\\.)*"/g, "").split(":").length - 1;
}

/** Parses JSON that may have comments and trailing commas, but no repeated key. Empty text gives undefined. */
export function parseJsonc(text: string, shownName: string): unknown {
  const plain = attempt(() => {
    const value: unknown = JSON.parse(text);
    return countKeys(JSON.stringify(value)) === countKeys(text) ? value : undefined;
  });
  try {
    return plain ?? parseWithPositions(text, shownName);
  } catch (error) {
    throw error instanceof RangeError ? new CouldNotRun(`${shownName} is nested too deeply.`) : error;
  }
}

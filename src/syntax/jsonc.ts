import { requirePackage } from "../disk/require-package.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { survivesReading } from "../support/decimal.js";
import { type Json, type JsonObject, setOwn } from "../support/json.js";
import { quote } from "../support/quote.js";
import { messageAt } from "./locator.js";
import { syntaxCause } from "./syntax-cause.js";

export const DEEPEST_NESTING = 256;

/** A JSON value with its place in the text. */
export interface JsonNode {
  value: Json;
  start: number;
  end: number;
  parent?: JsonNode;
  /** For a member of an object: its key, and where that starts. */
  key?: string;
  keyStart?: number;
  /** For a number with more digits than JavaScript keeps: its text, which `value` only approximates. */
  rounded?: string;
  /** An array's elements, or an object's members as written, repeated keys too. */
  children?: JsonNode[];
  /** An object's members by key. The last of a repeated key wins, as in `JSON.parse`. */
  members?: Map<string, JsonNode>;
  /** For what a YAML alias or merge key stands for: the node that is written out. */
  original?: JsonNode;
}

export interface Parsed {
  /** One value, several for JSON Lines, or none for empty text. */
  documents: JsonNode[];
  repeatedKeys: { first: JsonNode; again: JsonNode }[];
}

export function nodeAt(node: JsonNode | undefined, path: readonly string[]): JsonNode | undefined {
  let found = node;
  for (const key of path) found = found?.members ? found.members.get(key) : found?.children?.[Number(key)];
  return found;
}

/** The numbers at or below a node. */
export function numbersIn(node: JsonNode | undefined): JsonNode[] {
  if (typeof node?.value === "number") return [node];
  return [...(node?.members?.values() ?? node?.children ?? [])].flatMap(numbersIn);
}

/** Where a finding about a node points: at its key, if it has one. */
export function anchorOf(node: JsonNode): number {
  return node.keyStart ?? node.start;
}

/** Makes a node the last child of its parent, under its key if the parent is an object. */
export function attach(node: JsonNode, repeatedKeys: Parsed["repeatedKeys"]): void {
  const { parent, key = "", value } = node;
  parent?.children?.push(node);
  if (parent?.members) {
    const first = parent.members.get(key);
    if (first) repeatedKeys.push({ first, again: node });
    parent.members.set(key, node);
    setOwn(parent.value as JsonObject, key, value);
  } else if (parent) (parent.value as Json[]).push(value);
}

/** Adds the value that starts at `base` to `parsed`, and gives the offset of the next one, if there is any. */
function parseDocument(text: string, base: number, name: string, parsed: Parsed): number | undefined {
  const { visit, printParseErrorCode }: typeof import("jsonc-parser") = requirePackage("jsonc-parser");
  let open: JsonNode | undefined;
  let depth = 0;
  let key = "";
  let keyStart = 0;
  let next: number | undefined;

  const refuse = (offset: number, cause: string): never => {
    throw new CouldNotRun(messageAt(text, name, offset, cause));
  };
  const add = (value: Json, offset: number, length: number): JsonNode => {
    const node: JsonNode = { value, start: base + offset, end: base + offset + length, parent: open };
    const literal = typeof value === "number" && text.slice(node.start, node.end);
    if (literal && !survivesReading(literal)) node.rounded = literal;
    if (open?.members) {
      node.key = key;
      node.keyStart = keyStart;
    }
    if (open) attach(node, parsed.repeatedKeys);
    else parsed.documents.push(node);
    return node;
  };
  const begin = (value: Json[] | JsonObject, offset: number): void => {
    // The parser recurses, so this must stop it on the way down.
    if (++depth > DEEPEST_NESTING) refuse(base + offset, `the JSON is nested more than ${DEEPEST_NESTING} levels deep`);
    open = add(value, offset, 1);
    open.children = [];
    if (!Array.isArray(value)) open.members = new Map();
  };
  const end = (offset: number): void => {
    if (open) open.end = base + offset + 1;
    open = open?.parent;
    depth--;
  };

  visit(
    text.slice(base),
    {
      onObjectBegin: (offset) => begin({}, offset),
      onArrayBegin: (offset) => begin([], offset),
      onObjectEnd: end,
      onArrayEnd: end,
      onObjectProperty: (property, offset) => {
        key = property;
        keyStart = base + offset;
      },
      onLiteralValue: (value: Json, offset, length) => add(value, offset, length),
      onError: (code, offset, length) => {
        const at = base + offset;
        if (printParseErrorCode(code) === "EndOfFileExpected" && /[[{]/.test(text.charAt(at))) next = at;
        else if (base > 0 && /^[^\r\n]+[\r\n]+[[{]$/.test(text.slice(base, at + 1))) {
          refuse(base, "not valid JSON: this line ends before every { and [ is closed; it may be cut short");
        } else refuse(at, `not valid JSON: ${syntaxCause(printParseErrorCode(code), text, at, length)}`);
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return next;
}

/** Reads JSON or JSON Lines, with comments and trailing commas. `name` is what errors call the file. */
export function parseJsonc(text: string, name: string): Parsed {
  const parsed: Parsed = { documents: [], repeatedKeys: [] };
  for (let at: number | undefined = 0; at !== undefined; ) at = parseDocument(text, at, name, parsed);
  return parsed;
}

/** Reads a file of settings: at most one value, with no repeated key. */
export function parseSettings(text: string, name: string): JsonNode | undefined {
  const { documents, repeatedKeys } = parseJsonc(text, name);
  const extra = repeatedKeys[0]?.again ?? documents[1];
  if (!extra) return documents[0];
  const cause = extra.parent ? `the key ${quote(extra.key)} is repeated` : "a second value follows the first";
  throw new CouldNotRun(messageAt(text, name, anchorOf(extra), `${cause}; keep one`));
}

import { attempt } from "../disk/files.js";
import { isText } from "../support/json.js";
import { type JsonNode, type Parsed, parseJsonc } from "../syntax/jsonc.js";

/** Whether this is text that starts as a JSON object or array does. */
export const startsAsJson = (value: unknown): boolean => isText(value) && /^\s*[[{]/.test(value);

/** Where each character of a JSON string is written, and then its closing quote. */
function offsetsIn(text: string, { start, end }: JsonNode): number[] {
  const offsets: number[] = [];
  for (let at = start + 1; at < end; at += text[at] !== "\\" ? 1 : text[at + 1] === "u" ? 6 : 2) offsets.push(at);
  return offsets;
}

/** Whether a node is part of the JSON that a string holds. */
export function isQuoted({ parent }: JsonNode): boolean {
  return parent !== undefined && (isText(parent.value) || isQuoted(parent));
}

/**
 * The JSON that a string of a JSON file holds, as data sets store their tools, with the places of the file.
 * Undefined if it holds anything else.
 */
export function parseQuoted(text: string, string: JsonNode): Parsed | undefined {
  const { value } = string;
  if (!isText(value) || !startsAsJson(value) || isQuoted(string)) return undefined;
  const parsed = attempt(() => parseJsonc(value, ""));
  const offsets = offsetsIn(text, string);
  const move = (node: JsonNode): void => {
    for (const place of ["start", "end", "keyStart"] as const) {
      const offset = node[place];
      if (offset !== undefined) node[place] = offsets[offset] as number;
    }
    node.children?.forEach(move);
  };
  for (const document of parsed?.documents ?? []) {
    move(document);
    document.parent = string;
  }
  return parsed;
}

import type { JsonNode } from "../../disk/jsonc.js";
import type { Json } from "../../support/json.js";

/** Collects changes to a file's values and makes them in its own syntax and style. Comments stay. */
export interface Editor {
  replace(node: JsonNode, value: Json): void;
  /** Turns a value into an array of itself and `extra`. */
  listWith(node: JsonNode, extra: Json): void;
  /** Turns `"key": value` into `"listKey": [{"key": value}, extra]`. */
  moveIntoList(member: JsonNode, listKey: string, extra: Json): void;
  /** Turns a value into `{"listKey": [value, extra]}`. */
  wrapInList(node: JsonNode, listKey: string, extra: Json): void;
  /** Removes a member of an object that has others. */
  remove(member: JsonNode): void;
  /** Adds an element to an array, before the given one. */
  insertBefore(element: JsonNode, value: Json): void;
  /** Adds a last element to an array, or with a key, a last member to an object. */
  append(container: JsonNode, value: Json, key?: string): void;
  /** The whole text with the changes made. */
  result(): string;
}

export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

/** The text from `from` to `to` with the edits made. Edits at one offset keep their order. */
export function splice(source: string, edits: TextEdit[], from = 0, to = source.length): string {
  let result = "";
  let copied = from;
  for (const { start, end, text } of edits.sort((a, b) => a.start - b.start)) {
    result += source.slice(copied, start) + text;
    copied = end;
  }
  return result + source.slice(copied, to);
}

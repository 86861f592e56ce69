import type { JsonNode } from "../disk/jsonc.js";
import { survivesReading } from "../support/decimal.js";

export interface WrittenNumber {
  node: JsonNode;
  /** As it stands in the file. */
  text: string;
  /** It has more digits than a JavaScript number holds, so reading it changed its value. */
  isRounded: boolean;
}

/** The numbers at or below a node of the JSON in `source`. */
export function numbersIn(node: JsonNode | undefined, source: string): WrittenNumber[] {
  if (typeof node?.value !== "number")
    return [...(node?.members?.values() ?? node?.children ?? [])].flatMap((child) => numbersIn(child, source));
  const text = source.slice(node.start, node.end);
  return [{ node, text, isRounded: !survivesReading(text) }];
}

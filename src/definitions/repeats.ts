import { getOrInsert } from "../support/groups.js";
import { canonicalText } from "../support/json.js";
import { type JsonNode, numbersIn } from "../syntax/jsonc.js";

/** Equal for equal values, whatever the order of their keys, and down to digits that JavaScript does not keep. */
export function contentKey(node: JsonNode | undefined): string {
  return `${canonicalText(node?.value)}${numbersIn(node).flatMap(({ rounded }) => rounded ?? [])}`;
}

/**
 * For each item, the position of the first that has its key. Only another list can repeat an item: twice in one
 * list is a fault to report, so the second there is matched with the second elsewhere.
 */
export function firstPositions<Item extends { list: number }>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
): number[] {
  if (items.every(({ list }) => list === items[0]?.list)) return items.map((_, at) => at);
  const known = new Map<string, { firsts: number[]; uses: Map<number, number> }>();
  return items.map((item, at) => {
    const { firsts, uses } = getOrInsert(known, keyOf(item), () => ({ firsts: [], uses: new Map() }));
    const nth = uses.get(item.list) ?? 0;
    uses.set(item.list, nth + 1);
    firsts[nth] ??= at;
    return firsts[nth];
  });
}

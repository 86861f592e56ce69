import { getOrInsert, groupBy } from "../support/groups.js";
import { isContainer, isObject } from "../support/json.js";

type Members = Record<string, unknown>;

/** What two containers must share before their members are worth comparing. */
function outline(value: object): string {
  return isObject(value) ? JSON.stringify(Object.keys(value).sort()) : String((value as unknown[]).length);
}

function sharingKey(positions: number[], keyOf: (position: number, index: number) => unknown): number[][] {
  return [...groupBy(positions, keyOf).values()].filter((group) => group.length > 1);
}

/**
 * For each value, the position of the first that equals it. It looks inside a value only while another still
 * matches it. Comparing JSON texts instead would read a nested set again at every level.
 */
function firstEquals(values: readonly unknown[]): number[] {
  const firsts = values.map((_, position) => position);
  const scalars = new Map<unknown, number>();
  const containers: number[] = [];
  values.forEach((value, position) => {
    if (isContainer(value)) containers.push(position);
    else firsts[position] = getOrInsert(scalars, value, () => position);
  });
  for (const alike of sharingKey(containers, (position) => outline(values[position] as object))) {
    let groups = [alike];
    for (const key of Object.keys(values[alike[0] as number] as object)) {
      groups = groups.flatMap((group) => {
        const members = firstEquals(group.map((position) => (values[position] as Members)[key]));
        return sharingKey(group, (_, index) => members[index]);
      });
    }
    for (const group of groups) for (const position of group) firsts[position] = group[0] as number;
  }
  return firsts;
}

/** The position of the first item that repeats an earlier one, or -1. */
export function firstRepeat(items: readonly unknown[]): number {
  return firstEquals(items).findIndex((first, position) => first !== position);
}

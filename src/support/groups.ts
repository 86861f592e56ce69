interface Store<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value under `key` in a Map or a WeakMap, made and stored on first use. */
export function getOrInsert<Key, Value>(map: Store<Key, Value>, key: Key, create: () => NoInfer<Value>): Value {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as Value;
  const value = create();
  map.set(key, value);
  return value;
}

/** The second level of a map that is keyed by pairs. */
export function innerMap<Outer, Key, Value>(maps: Store<Outer, Map<Key, Value>>, key: Outer): Map<Key, Value> {
  return getOrInsert(maps, key, () => new Map());
}

export function addTo<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  getOrInsert(map, key, () => []).push(value);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Key, Item>(
  items: readonly Item[],
  keyOf: (item: Item, index: number) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const [index, item] of items.entries()) addTo(groups, keyOf(item, index), item);
  return groups;
}

/** One item for each key: the last that has it, in the place of the first. By default, the key is the item's JSON. */
export function uniqueBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown = JSON.stringify): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

const MOST_KEPT = 32;

/** `getOrInsert` for keys that may come without end. The entry that was used least recently makes room. */
export function getOrInsertBounded<Value>(map: Map<string, Value>, key: string, create: () => NoInfer<Value>): Value {
  const value = getOrInsert(map, key, create);
  map.delete(key);
  if (map.size >= MOST_KEPT) map.delete(map.keys().next().value as string);
  map.set(key, value);
  return value;
}

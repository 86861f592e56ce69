type Store<K, V> = Pick<Map<K, V>, "has" | "get"> & { set(key: K, value: V): unknown };

/** The value that `cache` holds for `key`, computed on first use. `undefined` is cached like any other value. */
export function memoized<K, V>(cache: Store<K, V>, key: K, compute: () => V): V {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as V;
}

/** The value that `cache` holds for `key`, computed on first use. `undefined` is cached like any other value. */
export function memoized<K extends object, V>(cache: Map<K, V> | WeakMap<K, V>, key: K, compute: () => V): V {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as V;
}

/**
 * `{ ...base, ...changes }` for code that runs once a value. Node 20 gives an object that starts with a spread and
 * then gains a key a hidden class of its own, which is slow to make and slows every later read. Not for users' keys,
 * since `__proto__` would be assigned.
 */
export function merged<T extends object>(base: T, changes?: Partial<T>): T {
  return Object.assign({}, base, changes);
}

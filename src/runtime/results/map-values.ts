// A serialiser that is built on class-transformer, as Nest's is, overlooks the class of a Map's values and copies them
// whole. Interceptors may move such a copy anywhere, so it is known by its fields. Its excluded ones are then withheld.
import { getOrInsert } from "../../support/groups.js";
import { isContainer } from "../../support/json.js";
import { excluderOf, type TransformerStorage, withheldKeys } from "./exclusions.js";

/** Every object that the roots hold, at any depth. */
function objectsIn(roots: Iterable<unknown>): object[] {
  const found = new Set<object>();
  const add = (value: unknown): unknown => isContainer(value) && !ArrayBuffer.isView(value) && found.add(value);
  for (const root of roots) add(root);
  for (const one of found)
    for (const value of one instanceof Map || one instanceof Set ? one.values() : Object.values(one)) add(value);
  return [...found];
}

/** `serialised` is what a pipeline made of the value that a method `returned`. */
export function withholdFromCopies(storage: TransformerStorage, serialised: unknown, returned: unknown): void {
  if (serialised === returned) return;
  const excluders = new Map<unknown, (key: string) => boolean>();
  const excluded = objectsIn(objectsIn([returned]).filter((one) => one instanceof Map)).flatMap((value) => {
    const Class = Object.getPrototypeOf(value)?.constructor ?? Object;
    if (Class === Object || Class === Array) return [];
    const keys = Object.keys(value).filter(getOrInsert(excluders, Class, () => excluderOf(storage, Class)));
    return keys.map((key): [object, string] => [value, key]);
  });
  if (excluded.length === 0) return;
  const names = new Set(excluded.map(([, key]) => key));
  // A copy has the excluded value, and the same other keys. Their values may have been transformed.
  const fingerprint = (object: object, key: string): string => {
    const value: unknown = Reflect.get(object, key);
    const others = Object.keys(object).filter((other) => !names.has(other));
    return JSON.stringify([key, Object(value) === value || String(value), others]);
  };
  const known = new Set(excluded.map(([value, key]) => fingerprint(value, key)));
  for (const copy of objectsIn([serialised])) {
    const keys = Object.keys(copy).filter((key) => names.has(key) && known.has(fingerprint(copy, key)));
    if (keys.length > 0) withheldKeys.set(copy, keys);
  }
}

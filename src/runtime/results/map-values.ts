// A serialiser that is built on class-transformer, as Nest's is, overlooks the class of the values in a field that holds
// a Map, unless `@Type` names it. Their excluded fields would go out, so their class is found again here.
import { isContainer } from "../../support/json.js";
import { CLASS_TO_PLAIN, overlookedClasses, type TransformerStorage } from "./exclusions.js";

/** `serialised` is what a pipeline made of the value that a method `returned`. */
export function noteOverlookedClasses(storage: TransformerStorage, serialised: unknown, returned: unknown): void {
  const seen = new Set<object>();
  const compare = (plain: unknown, original: unknown, isOverlooked: boolean): void => {
    if (!isContainer(plain) || !isContainer(original) || plain === original || seen.has(plain)) return;
    seen.add(plain);
    if (original instanceof Map) {
      for (const [key, value] of original)
        compare(Reflect.get(plain, key), value, isOverlooked || value instanceof Map);
    } else if (Array.isArray(original) || original instanceof Set) {
      for (const [at, item] of [...original].entries()) compare(Reflect.get(plain, at), item, isOverlooked);
    } else {
      const Class = Object.getPrototypeOf(original)?.constructor ?? Object;
      if (isOverlooked && Class !== Object) overlookedClasses.set(plain, Class);
      const Known = isOverlooked ? Object : Class;
      for (const key of [...Object.keys(original), ...storage.getExposedProperties(Known, CLASS_TO_PLAIN)]) {
        const member = Reflect.get(plain, storage.findExposeMetadata(Known, key)?.options?.name ?? key);
        const value = isContainer(member) && Reflect.get(original, key);
        compare(member, value, value instanceof Map && !storage.findTypeMetadata(Known, key));
      }
    }
  };
  compare(serialised, returned, false);
}

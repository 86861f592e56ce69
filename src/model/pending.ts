// What marks a result as work that is still to be done. `gen` asks this of a type, and the runtime of a value.

/** A type or a value, by what it has. Symbols go by their names, as in `Symbol.asyncIterator` or `effect/Effect`. */
export interface MemberTests {
  hasMethod(name: string): boolean;
  has(name: string): boolean;
}

export const EFFECT_BRAND = "effect/Effect";

/** `subscribe` alone would also be true of a mailing list. */
export function isObservable({ hasMethod }: MemberTests): boolean {
  return hasMethod("subscribe") && (hasMethod("pipe") || hasMethod("@@observable"));
}

/** What kind of work it is, for a message. Undefined for data. */
export function pendingWork(members: MemberTests): string | undefined {
  const { has, hasMethod } = members;
  if (hasMethod("then")) return "a promise";
  if (isObservable(members)) return "an Observable";
  if (has("bodyUsed") && hasMethod("arrayBuffer")) return "a response that was not read";
  // Effect's data types, such as Option, have the brand too, and a tag.
  if ((has(EFFECT_BRAND) || has(`~${EFFECT_BRAND}`)) && !has("_tag")) return "an Effect";
  if (
    hasMethod("Symbol.asyncIterator") ||
    hasMethod("getReader") ||
    has("~effect/Stream") ||
    (hasMethod("next") && hasMethod("Symbol.iterator"))
  )
    return "a stream or an iterator";
  // A RegExp has `exec` too.
  const isQuery = ["execute", "promise", "toSQL"].some(hasMethod) || (hasMethod("exec") && !has("lastIndex"));
  return isQuery ? "a query that was not executed" : undefined;
}

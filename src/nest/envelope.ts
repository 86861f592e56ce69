import { isObject } from "../support/json.js";

/** Whether a value may be what a serialiser made of the returned one. */
function isAlike(value: unknown, returned: unknown): boolean {
  if (!isObject(returned)) return Array.isArray(returned) && Array.isArray(value);
  return isObject(value) && Object.keys(value).some((key) => key in returned);
}

/** An interceptor may put the result in an envelope such as `{ data }`, of which the return type knows nothing. */
export function withoutEnvelope(final: unknown, returned: unknown): unknown {
  if (!isObject(final) || final === returned) return final;
  const added = Object.keys(final).flatMap((key) =>
    isObject(returned) && key in returned && final[key] !== returned ? [] : [final[key]],
  );
  if (added.includes(returned)) return returned;
  const alike = added.filter((member) => isAlike(member, returned));
  // What has more of the result's fields than any of its members is the result itself, with something added.
  const shared = (value: unknown): number =>
    isObject(value) && isObject(returned) ? Object.keys(value).filter((key) => key in returned).length : 0;
  return alike.length === 1 && shared(alike[0]) >= shared(final) && (shared(final) === 0 || alike[0] === final.data)
    ? alike[0]
    : final;
}

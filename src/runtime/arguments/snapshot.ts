import { type Json, type JsonObject, setOwn } from "../../support/json.js";
import type { Path } from "../../validate/issue.js";
import { byteLength, circular, type Limits, notJson, tooDeep, tooLarge, UnreadableValue } from "./limits.js";
import { lower, refuseOpaque } from "./natives.js";

/** From this size on, JSON has an exponent (`1e21`), so nobody expects every digit to be exact. */
const PLAIN_DIGITS_END = 1e21;

/** An integer past 2^53 may have been rounded by whoever parsed the JSON, and there is no way to tell. */
function refuseInexact(value: number, path: Path): void {
  const size = Math.abs(value);
  if (size <= Number.MAX_SAFE_INTEGER || size >= PLAIN_DIGITS_END) return;
  const advice = `use an integer within ±${Number.MAX_SAFE_INTEGER} or, where a string is allowed, send it as one`;
  throw new UnreadableValue(path, `too large to hold exactly; ${advice}`);
}

/**
 * Copies arguments as plain JSON within the limits, so that nothing later meets a getter, a cycle or the caller's
 * own object. The size leaves out escapes, and so is never above that of the JSON text.
 */
export function snapshot(root: unknown, limits: Limits): Json {
  const ancestors: unknown[] = [];
  let bytes = 0;

  function spend(count: number): void {
    bytes += count;
    if (bytes > limits.maxBytes) throw tooLarge(limits);
  }

  function copyMembers(value: object, parent: Path): Json {
    if (Array.isArray(value)) {
      spend(value.length + 1);
      const items: Json[] = [];
      for (let key = 0; key < value.length; key++) items.push(copy(value[key] ?? null, { parent, key }));
      return items;
    }
    refuseOpaque(value, parent);
    const members: JsonObject = {};
    spend(1);
    for (const key of Object.keys(value)) {
      const member = (value as Record<string, unknown>)[key];
      if (member === undefined) continue;
      spend(byteLength(key) + 4);
      setOwn(members, key, copy(member, { parent, key }));
    }
    return members;
  }

  function copy(sent: unknown, path: Path): Json {
    const value = lower(sent, path);
    if (typeof value === "string") {
      spend(value.length > limits.maxBytes ? value.length : byteLength(value) + 2);
      return value;
    }
    if (typeof value === "number") refuseInexact(value, path);
    if (value === null || typeof value === "boolean" || (typeof value === "number" && Number.isFinite(value))) {
      spend(String(value).length);
      return value;
    }
    if (typeof value === "number") throw new UnreadableValue(path, `got ${value}; use a finite number`);
    if (typeof value !== "object") throw notJson(path, `a ${typeof value}`);
    if (ancestors.includes(sent)) throw circular(path);
    if (ancestors.push(sent) > limits.maxDepth) throw tooDeep(limits);
    const members = copyMembers(value, path);
    ancestors.pop();
    return members;
  }

  return copy(root, undefined);
}

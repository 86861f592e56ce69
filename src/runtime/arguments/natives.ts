import { EFFECT_BRAND, type MemberTests, pendingWork } from "../../model/pending.js";
import { parseDateTime } from "../../schema/formats.js";
import type { NativeKind } from "../../schema/schema.js";
import { fromBase64, toBase64 } from "../../support/base64.js";
import { isEmptyObject, isNumber, isText } from "../../support/json.js";
import type { Path } from "../../validate/issue.js";
import { notJson } from "./limits.js";

const DAY_LENGTH = "2025-01-31".length;

const tagOf = (value: object): string => Object.prototype.toString.call(value).slice(8, -1);

/** Goes by tag rather than `instanceof`, which fails on a value from another realm, as under Jest. */
export function nativeKindOf(value: unknown): Exclude<NativeKind, "Buffer"> | undefined {
  if (typeof value === "bigint") return "bigint";
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  if (Object.getPrototypeOf(value) === Object.prototype) return undefined;
  const tag = tagOf(value);
  return tag === "Date" || tag === "URL" || tag === "Set" || tag === "Map" || tag === "Uint8Array" ? tag : undefined;
}

export const isError = (value: object): value is Error =>
  value instanceof Error ||
  (Object.getPrototypeOf(value) !== Object.prototype && /^(?:Error|DOMException)$/.test(tagOf(value)));

const SYMBOLS = new Map<string, symbol>([
  ["Symbol.iterator", Symbol.iterator],
  ["Symbol.asyncIterator", Symbol.asyncIterator],
  [EFFECT_BRAND, Symbol.for(EFFECT_BRAND)],
]);

export function membersOfValue(value: object): MemberTests {
  return {
    has: (name) => (SYMBOLS.get(name) ?? name) in value,
    hasMethod: (name) => typeof Reflect.get(value, SYMBOLS.get(name) ?? name) === "function",
  };
}

/** With `orOpaque`, also an instance that shows methods and no data, as a query builder does. It would become `{}`. */
export function pendingWorkIn(value: object, orOpaque: boolean): string | undefined {
  const prototype = orOpaque && isEmptyObject(value) && Object.getPrototypeOf(value);
  const hasMethods = prototype && Object.getPrototypeOf(prototype) && Reflect.ownKeys(prototype).length > 1;
  return pendingWork(membersOfValue(value)) ?? (hasMethods ? "an object with methods and no data" : undefined);
}

/** Database drivers make a day as midnight in the machine's zone, and `new Date("2027-03-01")` as midnight in UTC. */
export function dayOf(date: Date): string {
  const isLocal = date.getTime() % 86_400_000 !== 0 && date.getTime() === new Date(date).setHours(0, 0, 0, 0);
  const utc = isLocal ? new Date(0).setUTCFullYear(date.getFullYear(), date.getMonth(), date.getDate()) : date;
  return new Date(utc).toISOString().slice(0, DAY_LENGTH);
}

/** Percent-encodes what a URI may not hold, some of which even a URL object leaves alone. */
function uriOf(address: string): string {
  const [, origin = "", rest = ""] = /^([^:]*:(?:\/\/[^/?#]*)?)(.*)$/s.exec(address) ?? [];
  const fragment = rest.indexOf("#");
  const escaped = rest.replace(/[ "#<>[\\\]^`{|}]|%(?![0-9a-f]{2})/gi, (character, at: number) =>
    at === fragment ? character : encodeURIComponent(character),
  );
  return (origin + escaped).replace(/\P{ASCII}+/gu, encodeURIComponent);
}

/** Percent-encodes an address such as `https://a.com/Köln`. Undefined if the text may not be one address. */
export function encodeAddress(text: string): string | undefined {
  // URL parsers drop control characters and outer spaces, and read a backslash before the query as a slash.
  if (/[\p{Cc}\p{Cs}]|^\s|\s$|^[^?#]*\\/u.test(text)) return undefined;
  // With a space it may be prose that has a colon, or a list of addresses.
  const space = text.search(/\s/);
  if (space >= 0 && (!/^[^:\s]+:\/\//.test(text) || text.includes("://", space))) return undefined;
  return uriOf(text);
}

/** The JSON form of a native value, one level deep. Any other value is given back. */
function lowerNative(value: unknown, path: Path): unknown {
  switch (nativeKindOf(value)) {
    case "bigint":
      return String(value);
    case "Date":
      if (Number.isNaN((value as Date).getTime())) throw notJson(path, "an invalid Date");
      return (value as Date).toISOString();
    case "URL":
      return uriOf((value as URL).href);
    case "Uint8Array":
      return toBase64(value as Uint8Array);
    case "Set":
      return [...(value as Set<unknown>)];
    case "Map":
      for (const key of (value as Map<unknown, unknown>).keys()) {
        if (!isText(key) && !isNumber(key)) throw notJson(path, "a Map whose keys are not all strings or numbers");
      }
      return Object.fromEntries(value as Map<string, unknown>);
    default:
      return value;
  }
}

/** The native value that valid text stands for. */
export function reviveText(text: string, kind: NativeKind | undefined): unknown {
  switch (kind) {
    case "Date":
      // A calendar day is its midnight in UTC.
      return parseDateTime(text.length === DAY_LENGTH ? `${text}T00:00:00Z` : text);
    case "URL":
      return new URL(text);
    case "bigint":
      return BigInt(text);
    case "Uint8Array":
      return fromBase64(text);
    case "Buffer":
      return globalThis.Buffer?.from(text, "base64") ?? fromBase64(text);
    default:
      return text;
  }
}

/** One level of what `JSON.stringify` would see, with native values in their JSON form. */
export function lower(value: unknown, path: Path): unknown {
  if (nativeKindOf(value)) return lowerNative(value, path);
  const toJSON = typeof value === "object" ? (value as { toJSON?: unknown } | null)?.toJSON : undefined;
  return typeof toJSON === "function" ? lowerNative(toJSON.call(value), path) : value;
}

/** Refuses a promise, a generator or the like, which has no enumerable content and would silently become `{}`. */
export function refuseOpaque(object: object, path: Path): void {
  if (Object.getPrototypeOf(object) === Object.prototype) return;
  const tag = tagOf(object);
  if (tag !== "Object" && Object.keys(object).length === 0) throw notJson(path, `a value of type ${tag}`);
}

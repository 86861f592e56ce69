// The request that guards, pipes and parameter decorators see: the application's own, with a tool's arguments in it.
import { RequestMethod } from "@nestjs/common";
import { metadataOf } from "../runtime/pipeline.js";
import { isObject } from "../support/json.js";

/** Nest's `RouteParamtypes`. */
const PARTS = new Map([
  [3, "body"],
  [4, "query"],
  [5, "params"],
]);
const HEADERS = 6;
const MEMBERS = new Map([
  ...PARTS,
  [HEADERS, "headers"],
  [7, "session"],
  [10, "hosts"],
  [11, "ip"],
  [14, "cookies"],
  [15, "signedCookies"],
]);

type Fields = Record<string, unknown>;

/** One decorated parameter. A custom decorator's kind is NaN. */
export interface RouteParameter {
  kind: number;
  index: number;
  data: unknown;
}

export const isArgument = ({ kind }: RouteParameter): boolean => PARTS.has(kind);

/** An address has only text in it. A number would pass a guard that compares it with a string. */
function asText(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asText);
  if (!isObject(value)) return value === undefined || value === null ? undefined : String(value);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, asText(member)]));
}

export function requestFor(outer: object, method: unknown, parameters: RouteParameter[], args: unknown[]): object {
  const parts: Fields = { body: {}, query: {}, params: {} };
  // A named field comes last, so that a guard and the method cannot be shown different values for it.
  for (const { kind, index, data } of parameters
    .filter(isArgument)
    .sort((a, b) => Number(!!a.data) - Number(!!b.data))) {
    const part = PARTS.get(kind) as string;
    const value = part === "body" ? args[index] : asText(args[index]);
    if (value === undefined) continue;
    const given = data ? { [String(data)]: value } : value;
    parts[part] = isObject(given) ? { ...(parts[part] as object), ...given } : given;
  }
  const verb = RequestMethod[metadataOf("method", method) as number];
  if (verb && verb !== "ALL") parts.method = verb;
  // Express and Fastify have getters for some of these.
  return Object.create(outer, Object.getOwnPropertyDescriptors(parts));
}

/** Takes whatever a guard or an interceptor sets on it. The real response belongs to the outer request. */
export function inertResponse(): object {
  const ignore = (): object => response;
  const state: Record<PropertyKey, unknown> = { statusCode: 200, headersSent: false, locals: {} };
  const response = new Proxy(state, { get: (_, key) => (key in state || key === "then" ? state[key] : ignore) });
  return response;
}

/** On a route, pipes see only arguments and what custom decorators give. */
export const isPiped = (kind: number): boolean => PARTS.has(kind) || Number.isNaN(kind);

/** What one of Nest's own parameter decorators gives. `exchange` is the request, the response and `next`. */
export function valueFor(kind: number, data: unknown, exchange: unknown[]): unknown {
  if (kind < exchange.length) return exchange[kind];
  const whole = (exchange[0] as Fields)[MEMBERS.get(kind) ?? ""] as Fields | undefined;
  return data ? whole?.[kind === HEADERS ? String(data).toLowerCase() : String(data)] : whole;
}

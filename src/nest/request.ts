// The request that guards, pipes and parameter decorators see: the application's own, with a tool's arguments in it.
import { ServerResponse } from "node:http";
import { stringify } from "node:querystring";
import { HttpException, RequestMethod } from "@nestjs/common";
import type { PipelineCall } from "../runtime/types.js";
import { isObject } from "../support/json.js";
import type { MethodRoute } from "./route.js";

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
  if (value instanceof Date) return value.toISOString();
  if (!isObject(value)) return value === undefined || value === null ? undefined : String(value);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, asText(member)]));
}

/** On a route, pipes see only arguments and what custom decorators give. */
export const isPiped = (kind: number): boolean => PARTS.has(kind) || Number.isNaN(kind);

function argumentParts({ args, names }: PipelineCall, parameters: RouteParameter[]): Fields {
  const parts: Fields = { body: {}, query: {}, params: {} };
  const add = (part: string, key: unknown, sent: unknown): void => {
    const value = part === "body" ? sent : asText(sent);
    const given = key ? { [String(key)]: value } : value;
    if (value !== undefined) parts[part] = isObject(given) ? { ...(parts[part] as object), ...given } : given;
  };
  // A guard may look for an undecorated argument anywhere, but a part that the method takes whole must stay as it is.
  for (const [kind, part] of PARTS) {
    if (parameters.some((one) => one.kind === kind && !one.data)) continue;
    for (const [index, name] of names) if (!parameters.some((one) => one.index === index)) add(part, name, args[index]);
  }
  // A named field comes last, so that a guard and the method cannot be shown different values for it.
  for (const { kind, index, data } of parameters.filter(isArgument).sort((a, b) => Number(!!a.data) - Number(!!b.data)))
    add(PARTS.get(kind) as string, data, args[index]);
  return parts;
}

/** The methods that Express and Fastify add to a response: those that set something, and those that answer. */
const SETTERS = [
  "header",
  "set",
  "append",
  "type",
  "contentType",
  "vary",
  "location",
  "cookie",
  "setCookie",
  "clearCookie",
];
const SENDERS = ["end", "send", "json", "sendStatus", "redirect", "sendFile", "render"];

/** What one call gives Nest in the place of an HTTP exchange. The real response belongs to the outer request. */
export class CallExchange {
  private static readonly byRequest = new WeakMap<object, CallExchange>();
  /** Nest keeps one factory for each method. */
  static readonly factory = {
    exchangeKeyForValue: (kind: number, data: unknown, [request]: object[]): unknown =>
      isPiped(kind) ? CallExchange.byRequest.get(request as object)?.valueFor(kind, data) : undefined,
  };

  readonly request: Fields;
  /** The request, the response and `next`. */
  readonly parts: [object, object, () => void];
  /** The route's path with the arguments in it. */
  readonly address: string;
  /** The names in that path for which the call has no value. */
  readonly unfilled: string[] = [];
  private onAnswer: (status: number, body: unknown) => void = () => {};

  constructor(call: PipelineCall, parameters: RouteParameter[], route: MethodRoute | undefined) {
    const parts = argumentParts(call, parameters);
    this.address = (route?.path ?? "").replace(/[{}]|:(\w+)(\?|(?=\}))?/g, (_, name?: string, optional?: string) => {
      const value = name && (parts.params as Fields)[name];
      if (name && value === undefined && optional === undefined) this.unfilled.push(name);
      return encodeURIComponent(String(value ?? ""));
    });
    if (route) {
      // A cache keys on the URL, so it has the whole query.
      const query = Object.entries(parts.query as Fields).map(([key, value]) => [
        key,
        isObject(value) ? JSON.stringify(value) : value,
      ]);
      const url =
        `${route.prefix}${this.address}${query.length > 0 ? "?" : ""}${stringify(Object.fromEntries(query))}` || "/";
      Object.assign(parts, {
        url,
        originalUrl: url,
        path: url.split("?")[0],
        baseUrl: "",
        route: { path: route.prefix + route.path },
      });
      if (route.verb !== RequestMethod.ALL) parts.method = RequestMethod[route.verb];
    }
    // Guards read headers by their names in lower case, as Node gives them.
    const headers = Object.entries((call.request as Fields | undefined)?.headers ?? {});
    parts.headers = Object.fromEntries(headers.map(([name, value]) => [name.toLowerCase(), value]));
    // Express and Fastify have getters for some of these.
    this.request = Object.create(call.request ?? {}, Object.getOwnPropertyDescriptors(parts));
    this.parts = [this.request, this.makeResponse(), (): void => {}];
    CallExchange.byRequest.set(this.request, this);
  }

  private makeResponse(): object {
    const response = new ServerResponse(this.request as never);
    const status = (statusCode: number): object => Object.assign(response, { statusCode });
    const answer = (body: unknown): object => {
      this.onAnswer(response.statusCode, body);
      return response;
    };
    const methods = [...SETTERS.map((name) => [name, () => response]), ...SENDERS.map((name) => [name, answer])];
    Object.defineProperty(this.request, "res", { value: response, writable: true, configurable: true });
    return Object.assign(response, Object.fromEntries(methods), { status, code: status, locals: {}, raw: response });
  }

  /** Runs one middleware. If it answers the request itself, the method must not run. */
  through(use: (request: object, response: object, next: (thrown?: unknown) => void) => unknown): Promise<void> {
    return new Promise((resolve, reject) => {
      this.onAnswer = (status, body) =>
        reject(
          new HttpException(
            status >= 400 && body ? body : "The application refused the request.",
            Math.max(status, 400),
          ),
        );
      Promise.resolve(use(this.request, this.parts[1], (thrown) => (thrown ? reject(thrown) : resolve()))).catch(
        reject,
      );
    });
  }

  /** What one of Nest's own parameter decorators gives. */
  valueFor(kind: number, data: unknown): unknown {
    if (kind < this.parts.length) return this.parts[kind];
    const whole = this.request[MEMBERS.get(kind) ?? ""] as Fields | undefined;
    return data ? whole?.[kind === HEADERS ? String(data).toLowerCase() : String(data)] : whole;
  }
}

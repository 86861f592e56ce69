// Lets handlers that are written for SDK 2 answer the requests of a server of `@modelcontextprotocol/sdk` 1.
import type {
  AuthInfo,
  JSONRPCRequest,
  LoggingLevel,
  Server,
  ServerCapabilities,
  ServerContext,
} from "@modelcontextprotocol/server";

const LOG_LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

/** A response is checked when it is read. SDK 1 takes anything with these methods for a zod schema. */
const ANY_RESULT = {
  parse: (data: unknown): unknown => data,
  safeParse: (data: unknown): object => ({ success: true, data }),
};

/** What SDK 1 gives a handler besides the request. Its first versions, which many servers pin, give only the signal. */
interface Sdk1Extra {
  signal: AbortSignal;
  authInfo?: AuthInfo;
  requestInfo?: { headers: Record<string, string>; url?: URL };
  sendNotification?(notification: object): Promise<void>;
  sendRequest?(request: object, resultSchema: object, options: object): Promise<unknown>;
}

/** Version 1.0 takes capabilities only in its constructor, and hands out the object that it keeps. */
export function declareOnSdk1(server: Server, added: ServerCapabilities): void {
  if (Reflect.has(server, "registerCapabilities")) server.registerCapabilities(added);
  else Object.assign(server.getCapabilities(), { ...added, ...server.getCapabilities() });
}

/** `threshold` gives the lowest level of log message that the client wants. */
export function contextFromSdk1(
  server: Server,
  { params }: JSONRPCRequest,
  extra: Sdk1Extra,
  threshold: () => unknown,
): ServerContext {
  const { signal, authInfo, requestInfo } = extra;
  const notify = (notification: object): Promise<void> =>
    (extra.sendNotification ?? server.notification).call(server, notification as never);
  const send = (request: object, options: object): unknown =>
    Reflect.apply(extra.sendRequest ?? server.request, server, [request, ANY_RESULT, options]);
  const log = async (level: LoggingLevel, data: unknown): Promise<void> => {
    if (LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(String(threshold())))
      await notify({ method: "notifications/message", params: { level, data } });
  };
  const headers = Object.entries(requestInfo?.headers ?? {}).filter(([name]) => !name.startsWith(":"));
  // Before 1.13, only the transport shows that a request came over HTTP.
  const transport = server.transport ?? {};
  const isHttp = requestInfo || "handleRequest" in transport || "handlePostMessage" in transport;
  const req = isHttp ? new Request(requestInfo?.url ?? "http://localhost/", { method: "POST", headers }) : undefined;
  const mcpReq = { signal, _meta: params?._meta, notify, log, send, requestState: (): undefined => undefined };
  return { mcpReq, http: { req, authInfo } } as unknown as ServerContext;
}

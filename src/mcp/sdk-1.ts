// Lets handlers that are written for SDK 2 answer the requests of a server of `@modelcontextprotocol/sdk` 1.
import type { AuthInfo, LoggingLevel, ServerContext } from "@modelcontextprotocol/server";

const LOG_LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

/** A response is checked when it is read. SDK 1 takes anything with this method for a zod schema. */
const ANY_RESULT = { safeParse: (data: unknown): object => ({ success: true, data }) };

/** What SDK 1 gives a handler besides the request. */
export interface Sdk1Extra {
  signal: AbortSignal;
  _meta?: object;
  authInfo?: AuthInfo;
  requestInfo?: { headers: Record<string, string>; url?: URL };
  sendNotification(notification: object): Promise<void>;
  sendRequest(request: object, resultSchema: object, options: object): Promise<unknown>;
}

/** `threshold` gives the lowest level of log message that the client wants. */
export function contextFromSdk1(extra: Sdk1Extra, transport: object, threshold: () => unknown): ServerContext {
  const { signal, _meta, authInfo, requestInfo, sendNotification: notify, sendRequest } = extra;
  const log = async (level: LoggingLevel, data: unknown): Promise<void> => {
    if (LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(String(threshold())))
      await notify({ method: "notifications/message", params: { level, data } });
  };
  const send = (request: object, options: object): Promise<unknown> => sendRequest(request, ANY_RESULT, options);
  const headers = Object.entries(requestInfo?.headers ?? {}).filter(([name]) => !name.startsWith(":"));
  // Before 1.13, only the transport shows that a request came over HTTP.
  const isHttp = requestInfo || "handleRequest" in transport || "handlePostMessage" in transport;
  const req = isHttp ? new Request(requestInfo?.url ?? "http://localhost/", { method: "POST", headers }) : undefined;
  const mcpReq = { signal, _meta, notify, log, send, requestState: (): undefined => undefined };
  return { mcpReq, http: { req, authInfo } } as unknown as ServerContext;
}

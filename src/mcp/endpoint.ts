import {
  createMcpHandler,
  isJSONRPCRequest,
  isJsonContentType,
  isLegacyRequest,
  PARSE_ERROR,
  readRequestBody,
} from "@modelcontextprotocol/server";
import { errorResponse } from "./error-response.js";
import { forwardEvents } from "./event-stream.js";
import { DEFAULT_MAX_MESSAGE_BYTES, type FetchHandler, type FetchHandlerOptions } from "./options.js";
import { checkStateKey } from "./request-state.js";
import { scopeChallenge } from "./scopes.js";
import { ToolServer } from "./server.js";
import { Sessions } from "./sessions.js";
import type { ToolSource } from "./source.js";

/** The JSON of a POST, or the refusal of one that cannot be read. The SDK refuses other methods and media types. */
async function readJsonBody(request: Request, maxBytes: number): Promise<unknown> {
  if (request.method !== "POST" || !isJsonContentType(request.headers.get("content-type"))) return undefined;
  try {
    const body = await readRequestBody(request, maxBytes);
    return body.tooLarge ? errorResponse(413, `The message is over ${maxBytes} bytes`) : JSON.parse(body.text);
  } catch {
    return errorResponse(400, "Parse error: the request body is not valid JSON", { code: PARSE_ERROR });
  }
}

/** Streamable HTTP for both protocol eras, for requests that the guard has admitted. */
export function createEndpoint(source: ToolSource, options: FetchHandlerOptions): FetchHandler {
  checkStateKey(options.stateKey);
  const maxBytes = options.maxMessageBytes ?? DEFAULT_MAX_MESSAGE_BYTES;
  let isClosed = false;
  const createServer = (): ToolServer => {
    if (isClosed) throw new Error("The handler was closed while the request was being read");
    return new ToolServer(source, options);
  };
  const sessions = new Sessions(() => createServer().announcingChanges());
  // Closing the SDK's handler ends the calls of 2026 clients only, so its servers for 2025 clients are kept here.
  const legacyServers = new Set<ToolServer>();
  const handler = createMcpHandler(
    ({ era }) => {
      const mcp = createServer();
      if (era === "legacy") legacyServers.add(mcp);
      mcp.server.onclose = () => legacyServers.delete(mcp);
      return mcp;
    },
    { maxRequestBodySize: maxBytes },
  );
  const unsubscribe = source.subscribe?.(() => {
    handler.notify.toolsChanged();
    handler.notify.resourcesChanged();
    handler.notify.promptsChanged();
  });

  async function maySessionAnswer(request: Request, body: unknown): Promise<boolean> {
    // A stream that would never carry anything is refused, since an open connection costs money on some hosts.
    if (request.method !== "POST") return request.method !== "GET" || source.subscribe !== undefined;
    // The calls of a batch share one stream, which a session would close if one of them were cancelled.
    if (body === undefined || (Array.isArray(body) && body.some(isJSONRPCRequest))) return false;
    return isLegacyRequest(request, body);
  }

  return {
    fetch: async (request, extra) => {
      const parsedBody = extra?.parsedBody ?? (await readJsonBody(request, maxBytes));
      if (parsedBody instanceof Response) return parsedBody;
      const admitted = { ...extra, parsedBody };
      const challenge = await scopeChallenge(request, admitted, source, options);
      if (challenge) return challenge;
      const answer = (await maySessionAnswer(request, parsedBody)) ? sessions.answer(request, admitted) : undefined;
      return answer ?? forwardEvents(await handler.fetch(request, admitted), request);
    },
    close: async () => {
      isClosed = true;
      unsubscribe?.();
      await Promise.all([handler, sessions, ...legacyServers].map((open) => open.close()));
    },
  };
}

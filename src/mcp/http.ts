import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createGuard, errorResponse } from "./access.js";
import { chooseAddress, listen, urlHost } from "./address.js";
import { createEndpoint } from "./endpoint.js";
import { InFlight } from "./in-flight.js";
import { DEFAULT_MAX_MESSAGE_BYTES, type HttpOptions, type HttpServer } from "./options.js";
import { manageShutdown } from "./shutdown.js";
import type { ToolSource } from "./source.js";

const PATH = "/mcp";
/** Proxies reuse an idle connection for a minute. With Node's default of 5 seconds, one may close under a call. */
const KEEP_ALIVE_MS = 75_000;

/** A stream of change notifications never finishes by itself, so a shutdown does not wait for it. */
function isSubscription(request: IncomingMessage): boolean {
  return request.method === "GET" || request.headers["mcp-method"] === "subscriptions/listen";
}

async function sendAndClose(answer: Response, response: ServerResponse): Promise<void> {
  const body = await answer.text();
  response.writeHead(answer.status, { ...Object.fromEntries(answer.headers), connection: "close" }).end(body);
}

export async function serveSourceOnHttp(source: ToolSource, options: HttpOptions): Promise<HttpServer> {
  const address = await chooseAddress(options);
  const host = urlHost(address.ip);
  // A loopback server always checks the Host header, even when it has a token.
  const allowedHosts = address.isLoopback ? [host, ...(options.allowedHosts ?? [])] : options.allowedHosts;
  const guard = createGuard({ token: address.token, allowedHosts });
  const endpoint = createEndpoint(source, options);
  const answer = toNodeHandler(endpoint, { maxRequestBodySize: options.maxMessageBytes ?? DEFAULT_MAX_MESSAGE_BYTES });
  const unanswered = new InFlight<ServerResponse>();

  const screen = ({ headers, url = "" }: IncomingMessage): Response | undefined => {
    const refused = guard(headers);
    if (refused) return refused;
    if (!server.listening) return errorResponse(503, "The server is shutting down");
    return url.replace(/\/?(\?.*)?$/, "") === PATH ? undefined : errorResponse(404, `The MCP endpoint is ${PATH}`);
  };

  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const refused = screen(request);
    if (!refused && !isSubscription(request)) {
      unanswered.set(response, true);
      response.on("close", () => unanswered.delete(response));
    }
    (refused ? sendAndClose(refused, response) : answer(request, response)).catch(() => response.destroy());
  });
  const port = await listen(server, address);

  const { close, closed } = manageShutdown(async (timeoutMs) => {
    const stopped = new Promise((resolve) => server.close(resolve));
    await unanswered.settled(timeoutMs);
    await endpoint.close();
    // One turn of the event loop lets the subscriptions write their last event.
    await new Promise((resolve) => setImmediate(resolve));
    server.closeAllConnections();
    await stopped;
  }, options);
  return { url: `http://${host}:${port}${PATH}`, close, closed };
}

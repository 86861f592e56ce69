import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { Guard } from "./access.js";
import { accessAt, ENDPOINT_PATH, isSubscription, type ListenAddress, listen, resolveAddress } from "./address.js";
import { createEndpoint } from "./endpoint.js";
import { errorResponse } from "./error-response.js";
import { InFlight } from "./in-flight.js";
import { DEFAULT_MAX_MESSAGE_BYTES, type HttpOptions, type HttpServer } from "./options.js";
import { manageShutdown } from "./shutdown.js";
import type { ToolSource } from "./source.js";

/** Closing the connection spares reading the body of a request that was refused. */
async function sendAndClose(answer: Response, response: ServerResponse): Promise<void> {
  const body = await answer.text();
  response.writeHead(answer.status, { ...Object.fromEntries(answer.headers), connection: "close" }).end(body);
}

/** Behind a relay, `publicAddress` is where clients connect, which decides who is let in. */
export async function serveSourceOnHttp(
  source: ToolSource,
  options: HttpOptions,
  publicAddress?: ListenAddress,
): Promise<HttpServer> {
  const address = await resolveAddress(options);
  const guard = new Guard(accessAt(publicAddress ?? address, options));
  const endpoint = createEndpoint(source, options);
  const answer = toNodeHandler(endpoint, { maxRequestBodySize: options.maxMessageBytes ?? DEFAULT_MAX_MESSAGE_BYTES });
  const unanswered = new InFlight<ServerResponse>();

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = "GET", url = "" } = request;
    const headers = new Headers(request.headers as Record<string, string>);
    const path = url.replace(/\/?(\?.*)?$/, "");
    for (const [name, value] of guard.cors.headersFor(headers.get("origin"))) response.setHeader(name, value);
    if (!server.listening) return sendAndClose(errorResponse(503, "The server is shutting down"), response);
    if (!isSubscription(request)) {
      unanswered.set(response, true);
      response.on("close", () => unanswered.delete(response));
    }
    const verdict = await guard.admit({ method, path, host: request.headers.host, headers });
    if (verdict instanceof Response) return sendAndClose(verdict, response);
    if (path === ENDPOINT_PATH) return answer(Object.assign(request, verdict && { auth: verdict }), response);
    return sendAndClose(errorResponse(404, `The MCP endpoint is ${ENDPOINT_PATH}`), response);
  }

  const server = createServer((request, response) => handle(request, response).catch(() => response.destroy()));
  const url = await listen(server, address);

  const { close, closed } = manageShutdown(async (timeoutMs) => {
    const stopped = new Promise((resolve) => server.close(resolve));
    await unanswered.settled(timeoutMs);
    await endpoint.close();
    // One turn of the event loop lets the subscriptions write their last event.
    await new Promise((resolve) => setImmediate(resolve));
    server.closeAllConnections();
    await stopped;
  }, options);
  return { url, close, closed };
}

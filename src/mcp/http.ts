import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { accessAt, ENDPOINT_PATH, KEEP_ALIVE_MS, type ListenAddress, listen, resolveAddress } from "./address.js";
import { Endpoint } from "./endpoint.js";
import { errorResponse } from "./error-response.js";
import { InFlight } from "./in-flight.js";
import type { FetchHandler, HttpOptions, HttpServer } from "./options.js";
import type { Served } from "./served.js";
import { manageShutdown } from "./shutdown.js";
import { stopWaiting } from "./waiting.js";

/** Closing the connection spares reading the body of a request that was refused. */
async function sendAndClose(answer: Response, response: ServerResponse): Promise<void> {
  const body = await answer.text();
  response.writeHead(answer.status, { ...Object.fromEntries(answer.headers), connection: "close" }).end(body);
}

/** A stream of change notifications never finishes by itself, so a shutdown does not wait for it. */
export const isSubscription = (request: IncomingMessage): boolean =>
  request.method === "GET" || request.headers["mcp-method"] === "subscriptions/listen";

/** The endpoint on Node's HTTP server, which does not listen yet. The address decides who is let in. */
export class NodeEndpoint {
  readonly server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) =>
    this.handle(request, response).catch(() => response.destroy()),
  );
  readonly endpoint: Endpoint;
  private readonly unanswered = new InFlight<ServerResponse>();
  private isClosing = false;

  constructor(
    protected readonly served: Served,
    address: ListenAddress,
  ) {
    served.options = { ...served.options, ...accessAt(address, served.options) };
    this.endpoint = new Endpoint(served);
  }

  async close(timeoutMs: number): Promise<void> {
    this.isClosing = true;
    const stopped = new Promise((resolve) => this.server.close(resolve));
    // No answer can come any more.
    stopWaiting(this.served);
    await this.unanswered.settled(timeoutMs);
    await this.endpoint.close();
    // One turn of the event loop lets the subscriptions write their last event.
    await new Promise((resolve) => setImmediate(resolve));
    this.server.closeAllConnections();
    await stopped;
  }

  protected answer(_response: ServerResponse, ...given: Parameters<FetchHandler["fetch"]>): Promise<Response> {
    return this.endpoint.answer(...given);
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [{ method = "GET", url = "" }, { guard, maxBytes }] = [request, this.endpoint];
    const headers = new Headers(request.headers as Record<string, string>);
    const path = url.replace(/\/?(\?.*)?$/, "");
    for (const [name, value] of guard.cors.headersFor(headers.get("origin"))) response.setHeader(name, value);
    if (this.isClosing) return sendAndClose(errorResponse(503, "The server is shutting down"), response);
    if (!isSubscription(request)) {
      this.unanswered.set(response, true);
      response.on("close", () => this.unanswered.delete(response));
    }
    const verdict = await guard.admit({ method, path, host: request.headers.host, headers });
    if (verdict instanceof Response) return sendAndClose(verdict, response);
    if (path !== ENDPOINT_PATH)
      return sendAndClose(errorResponse(404, `The MCP endpoint is ${ENDPOINT_PATH}`), response);
    const fetch: FetchHandler["fetch"] = (...given) => this.answer(response, ...given);
    return toNodeHandler({ fetch }, { maxRequestBodySize: maxBytes })(
      Object.assign(request, verdict && { auth: verdict }),
      response,
    );
  }
}

export async function serveOnHttp(served: Served, options: HttpOptions): Promise<HttpServer> {
  const address = await resolveAddress(options);
  const node = new NodeEndpoint(served, address);
  const url = await listen(node.server, address);
  const { close, closed } = manageShutdown((timeoutMs) => node.close(timeoutMs), options);
  return { url, close, closed, notify: node.endpoint.notify };
}

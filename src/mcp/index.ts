import type { Toolset } from "../runtime/types.js";
import { createGuard } from "./access.js";
import { attach, type ProtocolServer } from "./attach.js";
import { createEndpoint } from "./endpoint.js";
import type {
  FetchHandler,
  FetchHandlerOptions,
  HttpOptions,
  HttpServer,
  RunningServer,
  ServeOptions,
  ToolsOptions,
} from "./options.js";
import { sourceOf } from "./source.js";
import { serveSourceOnStdio } from "./stdio.js";

export type {
  Caller,
  FetchHandler,
  FetchHandlerOptions,
  HttpOptions,
  HttpServer,
  RunningServer,
  ServeOptions,
  ToolsOptions,
} from "./options.js";

/** Serves a toolset on standard input and output. From this call on, other writes to `process.stdout` go to stderr. */
export function serveStdio<Results, Data>(
  tools: Toolset<Results, Data>,
  options: ServeOptions<Data> = {},
): RunningServer {
  return serveSourceOnStdio(sourceOf(tools, options.strict), options);
}

/** Serves a toolset over stateless Streamable HTTP, at `/mcp`. It resolves once the port is open. */
export async function serveHttp<Results, Data>(
  tools: Toolset<Results, Data>,
  options: HttpOptions<Data>,
): Promise<HttpServer> {
  const { serveSourceOnHttp } = await import("./http.js");
  return serveSourceOnHttp(sourceOf(tools, options.strict), options);
}

/** An MCP endpoint for any framework or runtime that speaks `Request` and `Response`. */
export function createFetchHandler<Results, Data>(
  tools: Toolset<Results, Data>,
  options: FetchHandlerOptions<Data> = {},
): FetchHandler {
  const guard = createGuard(options);
  const endpoint = createEndpoint(sourceOf(tools, options.strict), options);
  return {
    fetch: async (request, extra) =>
      guard({
        host: request.headers.get("host") ?? new URL(request.url).host,
        origin: request.headers.get("origin") ?? undefined,
        authorization: request.headers.get("authorization") ?? undefined,
      }) ?? endpoint.fetch(request, extra),
    close: endpoint.close,
  };
}

/** Adds a toolset to an `McpServer` or `Server` that is not connected yet, beside whatever it serves itself. */
export function addTools<Results, Data>(
  server: ProtocolServer | { readonly server: ProtocolServer },
  tools: Toolset<Results, Data>,
  options: ToolsOptions<Data> = {},
): void {
  const protocolServer = "server" in server ? server.server : server;
  if (typeof protocolServer.use !== "function") {
    throw new TypeError("addTools needs a server from @modelcontextprotocol/server 2.6 or later.");
  }
  attach(protocolServer, sourceOf(tools, options.strict), options);
}

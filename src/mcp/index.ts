import type { Toolset } from "../runtime/toolset-types.js";
import type { HttpOptions, HttpServer, RunningServer, ServeOptions } from "./options.js";
import { toToolSource } from "./source.js";
import { serveSourceOnStdio } from "./stdio.js";

export type { Caller } from "../api/caller.js";
export { createNodeHandler, type NodeHandler } from "./node-handler.js";
export type {
  AuthOptions,
  FetchHandler,
  FetchHandlerOptions,
  HttpOptions,
  HttpServer,
  RunningServer,
  ServeOptions,
  ToolsOptions,
  VerifiedToken,
} from "./options.js";
export type { Setup, SetupContext, SetupOptions } from "./setup.js";
export { addTools, createFetchHandler } from "./web.js";

/** Serves a toolset on standard input and output. From this call on, other writes to `process.stdout` go to stderr. */
export function serveStdio<Results, Data>(
  tools: Toolset<Results, Data>,
  options: ServeOptions<Data> = {},
): RunningServer {
  return serveSourceOnStdio(toToolSource(tools, options.strict), options);
}

/** Serves a toolset over Streamable HTTP, at `/mcp`. It resolves once the port is open. */
export async function serveHttp<Results, Data>(
  tools: Toolset<Results, Data>,
  options: HttpOptions<Data>,
): Promise<HttpServer> {
  const { serveSourceOnHttp } = await import("./http.js");
  return serveSourceOnHttp(toToolSource(tools, options.strict), options);
}

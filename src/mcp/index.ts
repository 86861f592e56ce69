import type { Toolset } from "../runtime/toolset-types.js";
import type { HttpOptions, HttpServer, RunningServer, ServeOptions } from "./options.js";
import { toServed } from "./served.js";
import { serveOnStdio } from "./stdio.js";

export type { Caller } from "../api/caller.js";
export { createNodeHandler, type NodeHandler } from "./node-handler.js";
export type {
  AnswerStore,
  AuthOptions,
  FetchHandler,
  FetchHandlerOptions,
  HttpOptions,
  HttpServer,
  Notify,
  RunningServer,
  ServeOptions,
  Setup,
  SetupContext,
  SetupOptions,
  ToolsOptions,
  VerifiedToken,
} from "./options.js";
export { addTools, createFetchHandler } from "./web.js";

/** Serves a toolset on standard input and output. From this call on, other writes to `process.stdout` go to stderr. */
export function serveStdio<Results, Data>(
  tools: Toolset<Results, Data>,
  options: ServeOptions<Data> = {},
): RunningServer {
  return serveOnStdio(toServed(tools, options));
}

/** Serves a toolset over Streamable HTTP, at `/mcp`. It resolves once the port is open. */
export async function serveHttp<Results, Data>(
  tools: Toolset<Results, Data>,
  options: HttpOptions<Data>,
): Promise<HttpServer> {
  return (await import("./http.js")).serveOnHttp(toServed(tools, options), options);
}

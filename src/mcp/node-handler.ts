import { AsyncLocalStorage } from "node:async_hooks";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Toolset } from "../runtime/toolset-types.js";
import { DEFAULT_MAX_MESSAGE_BYTES, type FetchHandler, type FetchHandlerOptions } from "./options.js";
import { createFetchHandler } from "./web.js";

export interface NodeHandler extends Omit<FetchHandler, "fetch"> {
  /** Answers one request. If a body parser has read it, its `body` is taken. */
  (request: IncomingMessage & { body?: unknown }, response: ServerResponse): Promise<void>;
}

/** The MCP endpoint as a route of a Node application. Each call gets the route's request as its `request` option. */
export function createNodeHandler<Results, Data>(
  tools: Toolset<Results, Data>,
  options: FetchHandlerOptions<Data> = {},
): NodeHandler {
  const requests = new AsyncLocalStorage<object>();
  const endpoint = createFetchHandler(tools, { request: () => requests.getStore(), ...options });
  const maxRequestBodySize = options.maxMessageBytes ?? DEFAULT_MAX_MESSAGE_BYTES;
  const handle = async (request: Parameters<NodeHandler>[0], response: ServerResponse): Promise<void> => {
    const { toNodeHandler } = await import("@modelcontextprotocol/node");
    const answer = toNodeHandler(endpoint, { maxRequestBodySize });
    return requests.run(request, () => answer(request as Parameters<typeof answer>[0], response, request.body));
  };
  return Object.assign(handle, { close: endpoint.close, notify: endpoint.notify });
}

// What `toolgen/mcp` is on a runtime without Node's built-ins. Nothing that it imports may use one.
import type { Toolset } from "../runtime/types.js";
import { createGuard } from "./access.js";
import { createEndpoint } from "./endpoint.js";
import type { FetchHandler, FetchHandlerOptions } from "./options.js";
import { toToolSource } from "./source.js";

export { addTools } from "./add-tools.js";

/** An MCP endpoint for any framework or runtime that speaks `Request` and `Response`. */
export function createFetchHandler<Results, Data>(
  tools: Toolset<Results, Data>,
  options: FetchHandlerOptions<Data> = {},
): FetchHandler {
  const guard = createGuard(options);
  const endpoint = createEndpoint(toToolSource(tools, options.strict), options);
  return {
    fetch: async (request, extra) =>
      guard({ host: new URL(request.url).host, ...Object.fromEntries(request.headers) }) ??
      endpoint.fetch(request, extra),
    close: endpoint.close,
  };
}

// What `toolgen/mcp` is on a runtime without Node's built-ins. Nothing that it imports may use one.
import type { Toolset } from "../runtime/toolset-types.js";
import { Endpoint } from "./endpoint.js";
import type { FetchHandler, FetchHandlerOptions } from "./options.js";
import { toServed } from "./served.js";

export { addTools } from "./add-tools.js";

/** An MCP endpoint for any framework or runtime that speaks `Request` and `Response`. */
export function createFetchHandler<Results, Data>(
  tools: Toolset<Results, Data>,
  options: FetchHandlerOptions<Data> = {},
): FetchHandler {
  const { fetch, close, notify } = new Endpoint(toServed(tools, options));
  return { fetch, close, notify };
}

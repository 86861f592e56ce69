// What `toolgen/mcp` is on a runtime without Node's built-ins. Nothing that it imports may use one.
import type { Toolset } from "../runtime/toolset-types.js";
import { Guard } from "./access.js";
import { createEndpoint } from "./endpoint.js";
import type { FetchHandler, FetchHandlerOptions } from "./options.js";
import { toToolSource } from "./source.js";

export { addTools } from "./add-tools.js";

/** An MCP endpoint for any framework or runtime that speaks `Request` and `Response`. */
export function createFetchHandler<Results, Data>(
  tools: Toolset<Results, Data>,
  options: FetchHandlerOptions<Data> = {},
): FetchHandler {
  const guard = new Guard(options);
  const endpoint = createEndpoint(toToolSource(tools, options.strict), options);
  const answer: FetchHandler["fetch"] = async (request, extra) => {
    const { method, headers } = request;
    const { host, pathname: path } = new URL(request.url);
    const verdict = await guard.admit({ method, path, host: headers.get("host") ?? host, headers });
    return verdict instanceof Response
      ? verdict
      : endpoint.fetch(request, verdict ? { ...extra, authInfo: verdict } : extra);
  };
  return {
    fetch: async (request, extra) => {
      const response = await answer(request, extra);
      for (const [name, value] of guard.cors.headersFor(request.headers.get("origin")))
        response.headers.set(name, value);
      return response;
    },
    close: endpoint.close,
  };
}

import {
  type JSONRPCRequest,
  METHOD_NOT_FOUND,
  type Result,
  type Server,
  type ServerContext,
  type Tool,
} from "@modelcontextprotocol/server";
import type { Toolset } from "../runtime/types.js";
import { isObject } from "../support/json.js";
import { callerOf } from "./caller.js";
import { cacheHintFor, sourceFor } from "./caller-view.js";
import type { ToolsOptions } from "./options.js";
import { toToolSource } from "./source.js";
import { type ProtocolServer, setToolHandlers, shieldArguments } from "./tool-handlers.js";

type RequestHandler = (request: JSONRPCRequest, context: ServerContext) => Promise<Result>;

/**
 * The SDK keeps one handler for each method, and has no public way to read it. Sharing a method with the server's own
 * tools therefore needs its private table. Nothing else in toolgen uses a private part of the SDK.
 */
function handlerTable(server: ProtocolServer): Map<string, RequestHandler> {
  const table = Reflect.get(server, "_requestHandlers");
  if (table && "use" in server) return table;
  throw new TypeError("addTools needs a server from @modelcontextprotocol/server 2.6 or later.");
}

/** Undefined if the handler says that it does not serve the method, as a fallback handler may. */
async function answerOf(handler: RequestHandler, ...args: Parameters<RequestHandler>): Promise<Result | undefined> {
  try {
    return await handler(...args);
  } catch (error) {
    if (isObject(error) && error.code === METHOD_NOT_FOUND) return undefined;
    throw error;
  }
}

/** Adds a toolset to an `McpServer` or `Server` that is not connected yet, beside whatever it serves itself. */
export function addTools<Results, Data>(
  target: ProtocolServer | { readonly server: ProtocolServer },
  tools: Toolset<Results, Data>,
  options: ToolsOptions<Data> = {},
): void {
  const server = ("server" in target ? target.server : target) as Server;
  const table = handlerTable(server);
  const source = toToolSource(tools, options.strict);
  const isOurs = (name: unknown): boolean => (tools.names as readonly unknown[]).includes(name);

  // Our handlers are set the usual way and then moved aside, which leaves both methods free for the server's own.
  const original = new Map(table);
  setToolHandlers(server, source, options);
  const ours = new Map(table);
  table.clear();
  for (const [method, handler] of original) table.set(method, handler);

  async function route(request: JSONRPCRequest, context: ServerContext): Promise<Result> {
    const { method, params } = request;
    // The server's own handler is looked up for each request, so it may be set before or after `addTools`.
    const own =
      method === "tools/call" && isOurs(params?.name) ? undefined : (get(method) ?? server.fallbackRequestHandler);
    const result = own && (await answerOf(own, request, context));
    if (!result) {
      shieldArguments(request);
      return (ours.get(method) as RequestHandler)(request, context);
    }
    if (method === "tools/call") return result;
    const listed = result.tools as Tool[];
    const repeated = listed.find(({ name }) => isOurs(name));
    if (repeated) throw new Error(`Two tools are named ${repeated.name}: one in the toolset and one on the server`);
    const added = params?.cursor === undefined ? (await sourceFor(source, callerOf(context), options)).list() : [];
    return { ...result, tools: [...listed, ...added], ...cacheHintFor(options) };
  }
  const get = table.get.bind(table);
  table.get = (method) => (method === "tools/list" || method === "tools/call" ? route : get(method));
}

import {
  type JSONRPCRequest,
  METHOD_NOT_FOUND,
  type Result,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Toolset } from "../runtime/types.js";
import { isObject } from "../support/json.js";
import { cacheHintFor } from "./caller-view.js";
import { offerNamedBy, setOfferHandlers } from "./offer-handlers.js";
import type { ToolsOptions } from "./options.js";
import { checkStateKey } from "./request-state.js";
import { toToolSource } from "./source.js";
import { type ProtocolServer, setToolHandlers, shieldArguments } from "./tool-handlers.js";

type RequestHandler = (request: JSONRPCRequest, context: ServerContext) => Promise<Result>;
type Listed = Record<string, string>[];

/** For each method that lists: where its result has the list, and what tells the items apart. */
const LISTS = new Map([
  ["tools/list", { member: "tools", id: "name" }],
  ["prompts/list", { member: "prompts", id: "name" }],
  ["resources/list", { member: "resources", id: "uri" }],
  ["resources/templates/list", { member: "resourceTemplates", id: "uriTemplate" }],
]);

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
  checkStateKey(options.stateKey);

  // Our handlers are set the usual way and then moved aside, which leaves the methods free for the server's own.
  const original = new Map(table);
  table.clear();
  setToolHandlers(server, source, options);
  setOfferHandlers(server, source, options);
  const ours = new Map(table);
  table.clear();
  for (const [method, handler] of original) table.set(method, handler);

  const isOurs = ({ method, params }: JSONRPCRequest): boolean =>
    method === "tools/call"
      ? (tools.names as readonly unknown[]).includes(params?.name)
      : offerNamedBy(source.offers, method, params) !== undefined;

  async function route(request: JSONRPCRequest, context: ServerContext): Promise<Result> {
    const { method, params } = request;
    const ourHandler = ours.get(method) as RequestHandler;
    // The server's own handler is looked up for each request, so it may be set before or after `addTools`.
    const own = isOurs(request) ? undefined : (get(method) ?? server.fallbackRequestHandler);
    const result = own && (await answerOf(own, request, context));
    if (!result) {
      shieldArguments(request);
      return ourHandler(request, context);
    }
    const list = LISTS.get(method);
    if (!list) return result;
    const { cursor, ...firstPage } = params ?? {};
    const added = (await ourHandler({ ...request, params: firstPage }, context))[list.member] as Listed;
    const listed = result[list.member] as Listed;
    const ids = new Set(added.map((item) => item[list.id]));
    const repeated = listed.find((item) => ids.has(item[list.id]))?.[list.id];
    if (repeated) throw new Error(`Two ${list.member} are named ${repeated}: one in the toolset and one on the server`);
    return {
      ...result,
      [list.member]: cursor === undefined ? [...listed, ...added] : listed,
      ...cacheHintFor(options),
    };
  }
  const get = table.get.bind(table);
  table.get = (method) => (ours.has(method) ? route : get(method));
}

import {
  type JSONRPCRequest,
  METHOD_NOT_FOUND,
  type Result,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Toolset } from "../runtime/toolset-types.js";
import { isObject } from "../support/json.js";
import { callerOf } from "./caller.js";
import { cacheHintFor, sourceFor } from "./caller-view.js";
import { offerNamedBy, setOfferHandlers } from "./offer-handlers.js";
import type { ToolsOptions } from "./options.js";
import { checkStateKey } from "./request-state.js";
import { type ToolSource, toToolSource } from "./source.js";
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

function isNamedIn({ tools, offers }: ToolSource, { method, params }: JSONRPCRequest): boolean {
  return method === "tools/call"
    ? (tools.names as readonly unknown[]).includes(params?.name)
    : offerNamedBy(offers, method, params) !== undefined;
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

  /**
   * The answer of the server's own handler, or undefined if the request is the toolset's. What the caller's view hides
   * goes the way of any unknown name, so that the answer does not give it away.
   */
  async function ownAnswer(request: JSONRPCRequest, context: ServerContext): Promise<Result | undefined> {
    // It is looked up for each request, so it may be set before or after `addTools`.
    const own = get(request.method) ?? server.fallbackRequestHandler;
    if (!own) return undefined;
    let chosen: Promise<ToolSource> | undefined;
    const offered = (): Promise<ToolSource> => (chosen ??= sourceFor(source, callerOf(context), options));
    if (isNamedIn(source, request)) {
      const visible = await offered().catch(() => undefined);
      if (visible && isNamedIn(visible, request)) return undefined;
    }
    try {
      return await own(request, context);
    } catch (error) {
      // A caller whom the view refuses is told why, whether or not the name is the toolset's.
      await offered();
      // A fallback handler may say that it does not serve the method.
      if (isObject(error) && error.code === METHOD_NOT_FOUND) return undefined;
      throw error;
    }
  }

  async function route(request: JSONRPCRequest, context: ServerContext): Promise<Result> {
    const { method, params } = request;
    const ourHandler = ours.get(method) as RequestHandler;
    const result = await ownAnswer(request, context);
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

import {
  type JSONRPCRequest,
  METHOD_NOT_FOUND,
  type Result,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Toolset } from "../runtime/toolset-types.js";
import { isObject } from "../support/json.js";
import { namedBy } from "./offer-methods.js";
import type { ToolsOptions } from "./options.js";
import { peerOf } from "./peer.js";
import { contextFromSdk1, declareOnSdk1 } from "./sdk-1.js";
import { cacheHintFor, toolsFor, toServed } from "./served.js";
import { setHandlers } from "./server.js";
import { shieldArguments } from "./tool-methods.js";

type Handlers = Map<string, (request: JSONRPCRequest, context: ServerContext) => Promise<Result>>;
type Listed = Record<string, string>[];

/** Being structural, it fits a `Server` of either SDK. */
type AnyServer = { connect(transport: never): unknown; getClientCapabilities(): unknown };

/** For each method that lists: where its result has the list, and what tells the items apart. */
const LISTS = new Map([
  ["tools/list", { member: "tools", id: "name" }],
  ["prompts/list", { member: "prompts", id: "name" }],
  ["resources/list", { member: "resources", id: "uri" }],
  ["resources/templates/list", { member: "resourceTemplates", id: "uriTemplate" }],
]);

/**
 * Both SDKs keep one handler for each method, and have no public way to read it. Sharing a method with the server's own
 * tools therefore needs their private table.
 */
function handlerTable(server: object): Handlers {
  const table = Reflect.get(server, "_requestHandlers");
  if (typeof table?.get === "function") return table;
  throw new TypeError("addTools needs a server from @modelcontextprotocol/server 2.6 or @modelcontextprotocol/sdk 1.");
}

/** Adds a toolset to an `McpServer` or `Server` that is not connected yet, beside whatever it serves itself. */
export function addTools<Results, Data>(
  target: AnyServer | { readonly server: AnyServer },
  tools: Toolset<Results, Data>,
  options: ToolsOptions<Data> = {},
): void {
  const server = ("server" in target ? target.server : target) as Server;
  const table = handlerTable(server);
  const get = table.get.bind(table);
  const served = toServed(tools, options);
  // For SDK 1, a server of SDK 2 that is never connected checks our requests and results.
  const isSdk1 = !Reflect.has(server, "use");
  const host = isSdk1 ? new Server({ name: "toolgen", version: "0" }) : server;

  // Our handlers are set the usual way and then moved aside, which leaves the methods free for the server's own.
  const hostTable = handlerTable(host);
  const original = new Map(hostTable);
  hostTable.clear();
  setHandlers(host, served, false, server);
  const ours = new Map(hostTable);
  hostTable.clear();
  for (const [method, handler] of original) hostTable.set(method, handler);
  if (isSdk1) declareOnSdk1(server, host.getCapabilities());
  let logLevel: unknown;

  /**
   * The answer of the server's own handler, or undefined if the request is the toolset's. What the caller's view hides
   * goes the way of any unknown name, so that the answer does not give it away.
   */
  async function ownAnswer(
    request: JSONRPCRequest,
    given: ServerContext,
    context: ServerContext,
  ): Promise<Result | undefined> {
    // It is looked up for each request, so it may be set before or after `addTools`.
    const own = get(request.method) ?? server.fallbackRequestHandler;
    if (!own) return undefined;
    let chosen: Promise<Toolset> | undefined;
    const offered = (): Promise<Toolset> => (chosen ??= toolsFor(served, peerOf(server, context).caller));
    const visible = namedBy(served.tools, request, options.search) && (await offered().catch(() => undefined));
    if (visible && namedBy(visible, request, options.search)) return undefined;
    try {
      const result = await own(request, given);
      // SDK 1 answers an unknown name with such a result.
      if (isSdk1 && result.isError) await offered();
      return result;
    } catch (error) {
      // A caller whom the view refuses is told why, whether or not the name is the toolset's.
      await offered();
      // A fallback handler may say that it does not serve the method.
      if (isObject(error) && error.code === METHOD_NOT_FOUND) return undefined;
      throw error;
    }
  }

  async function route(request: JSONRPCRequest, given: ServerContext): Promise<Result> {
    const { method, params } = request;
    const context = isSdk1 ? contextFromSdk1(server, request, given as never, () => logLevel) : given;
    const ourHandler = ours.get(method) as NonNullable<ReturnType<typeof get>>;
    const result = await ownAnswer(request, given, context);
    if (method === "logging/setLevel") logLevel = params?.level;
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
    return { ...result, [list.member]: cursor === undefined ? [...listed, ...added] : listed, ...cacheHintFor(served) };
  }
  table.get = (method) => (ours.has(method) ? route : get(method));
}

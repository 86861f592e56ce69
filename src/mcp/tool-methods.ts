import { INVALID_PARAMS, type InputRequiredResult, ProtocolError } from "@modelcontextprotocol/server";
import { present } from "../runtime/results/present.js";
import { foundText, type Routed, route } from "../runtime/toolset/search.js";
import type { Toolset } from "../runtime/toolset-types.js";
import type { Presentation, Repair } from "../runtime/types.js";
import { getOrInsert, innerMap } from "../support/groups.js";
import { isObject } from "../support/json.js";
import type { Peer } from "./peer.js";
import { runCall } from "./run-call.js";
import { cacheHintFor, type Served, toolsFor } from "./served.js";

/** Where a result lists what was repaired in the call's arguments. Hosts do not show `_meta` to the model. */
export const REPAIRS_KEY = "toolgen/repairs";

export type ToolOutcome = Presentation & { _meta?: { [REPAIRS_KEY]?: Repair[] } };

const replacedArguments = new WeakMap<object, unknown>();

/**
 * The SDK refuses a call whose `arguments` is `null` or JSON text, both of which a toolset reads. This swaps them for
 * an empty object before the SDK looks, and `callTool` swaps them back.
 */
export function shieldArguments({ method, params }: Record<string, unknown>): void {
  if (method !== "tools/call" || !isObject(params) || params.arguments === undefined) return;
  if (isObject(params.arguments)) return;
  const placeholder = {};
  replacedArguments.set(placeholder, params.arguments);
  params.arguments = placeholder;
}

/** The caller's tools, for a request that lists them. */
export function listedFor(served: Served, params: { cursor?: unknown } | undefined, peer: Peer): Promise<Toolset> {
  if (params?.cursor === undefined) return toolsFor(served, peer.caller);
  throw new ProtocolError(INVALID_PARAMS, "Unknown cursor: the list has only one page");
}

/** Over HTTP a toolset may join a new server for every request, so its definitions are kept across servers. */
const definitionLists = new WeakMap<Toolset, Map<string, object[]>>();

async function listTools(served: Served, params: object | undefined, peer: Peer): Promise<object> {
  const tools = await listedFor(served, params, peer);
  const { strict = tools.strict, search } = served.options;
  // A client has no way to hand a call to the application.
  const list = (): object[] =>
    tools.definitions("mcp", { strict, search }).filter(({ name }) => !tools.internal.find(name)?.binding.declared);
  return { tools: getOrInsert(innerMap(definitionLists, tools), `${strict} ${search}`, list), ...cacheHintFor(served) };
}

async function callTool(
  served: Served,
  { name: called, arguments: given }: { name: string; arguments?: object },
  peer: Peer,
): Promise<ToolOutcome | InputRequiredResult> {
  const tools = await toolsFor(served, peer.caller);
  const sent = given && replacedArguments.has(given) ? replacedArguments.get(given) : given;
  const routed: Routed = served.options.search ? route(tools, called, sent) : { name: called, args: sent };
  if ("error" in routed) return present(routed, undefined);
  if ("found" in routed) return { content: [{ type: "text", text: foundText(tools, routed.found) }] };
  const { name, args, isProxied } = routed;
  const tool = tools.internal.find(name);
  const result = await runCall(served, peer, tool ?? { name }, args, (options) =>
    tools.call(name, args, { target: "mcp", strict: isProxied ? false : served.options.strict, ...options }),
  );
  if ("resultType" in result) return result;
  // MCP answers an unknown tool with a protocol error, and every other failure with a result.
  if (!result.ok && result.error.kind === "unknown-tool") throw new ProtocolError(INVALID_PARAMS, result.error.message);
  // Only an MCP client holds a result to the output schema.
  const presented = peer.client ? tools.present(name, result) : present(result, tool?.binding.result);
  if (!result.ok || result.repairs.length === 0) return presented;
  return { ...presented, _meta: { ...presented._meta, [REPAIRS_KEY]: result.repairs } };
}

/** Answers the requests of one method, whose parameters have been checked. */
export type Method = (served: Served, params: never, peer: Peer) => Promise<object>;

export const TOOL_METHODS: Readonly<Record<string, Method>> = { "tools/list": listTools, "tools/call": callTool };

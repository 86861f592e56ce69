import {
  type CallToolResult,
  INVALID_PARAMS,
  ProtocolError,
  type Server,
  type ServerContext,
  type StandardSchemaV1,
  type Tool,
} from "@modelcontextprotocol/server";
import { isToolError } from "../api/tool-error.js";
import { presentError } from "../runtime/present.js";
import { isObject } from "../support/json.js";
import { callerOf } from "./caller.js";
import { cacheHintFor, sourceFor } from "./caller-view.js";
import type { ToolsOptions } from "./options.js";
import { progressReporter } from "./progress.js";
import type { ToolSource } from "./source.js";

type CallParams = { name: string; arguments?: object };

/** The SDK has checked the request already. Parsing it again would only drop an argument named `__proto__`. */
const AS_SENT: StandardSchemaV1<CallParams> = {
  "~standard": { version: 1, vendor: "toolgen", validate: (params: unknown) => ({ value: params as CallParams }) },
};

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

async function callTool(
  served: ToolSource,
  { name, arguments: given }: CallParams,
  context: ServerContext,
  options: ToolsOptions,
): Promise<CallToolResult> {
  const caller = callerOf(context);
  const source = options.view ? await sourceFor(served, caller, options) : served;
  let data: unknown;
  try {
    if (options.data) data = await options.data(caller);
  } catch (error) {
    if (isToolError(error)) return presentError(error.message);
    // Such an error may name a credential or a database, so it goes to the log and not to the caller.
    console.error("toolgen: the `data` function threw:", error);
    return presentError("The server could not identify the caller.");
  }
  const args = given && replacedArguments.has(given) ? replacedArguments.get(given) : given;
  const outcome = await source.call(name, args, {
    signal: context.mcpReq.signal,
    data,
    caller,
    onProgress: progressReporter(context),
  });
  if ("unknownTool" in outcome) throw new ProtocolError(INVALID_PARAMS, outcome.unknownTool);
  return outcome;
}

/** The part of the SDK's server that is needed. Being structural, it fits a server from another copy of the SDK. */
export type ProtocolServer = Pick<Server, "registerCapabilities" | "setRequestHandler">;

/** Sets the handlers of `tools/list` and `tools/call`. The SDK checks their results and adds its cache hints. */
export function setToolHandlers(server: ProtocolServer, source: ToolSource, options: ToolsOptions): void {
  server.registerCapabilities({ tools: source.subscribe ? { listChanged: true } : {} });
  server.setRequestHandler("tools/list", async ({ params }, context) => {
    if (params?.cursor !== undefined)
      throw new ProtocolError(INVALID_PARAMS, "Unknown cursor: the list has only one page");
    const offered = await sourceFor(source, callerOf(context), options);
    return { tools: offered.list() as Tool[], ...cacheHintFor(options) };
  });
  server.setRequestHandler("tools/call", { params: AS_SENT }, (params, context) =>
    callTool(source, params, context, options),
  );
}

import {
  type CallToolResult,
  INVALID_PARAMS,
  type InputRequiredResult,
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
import { Round } from "./rounds.js";
import type { SourceCallOptions, ToolSource } from "./source.js";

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

/** The message for a caller whose token lacks one of `scopes`. */
export function scopeRefusal({ http }: ServerContext, scopes: readonly string[] | undefined): string | undefined {
  const missing = scopes?.find((scope) => http?.authInfo && !http.authInfo.scopes.includes(scope));
  return missing === undefined ? undefined : `This needs the scope ${missing}, which the caller's token lacks.`;
}

/** What a request gives its call. If the token lacks one of `scopes`, or `data` throws, it is the message for the caller instead. */
export async function callOptionsFor(
  context: ServerContext,
  options: ToolsOptions,
  scopes: readonly string[] | undefined,
): Promise<SourceCallOptions | string> {
  const caller = callerOf(context);
  const refusal = scopeRefusal(context, scopes);
  if (refusal) return refusal;
  try {
    const data = options.data && (await options.data(caller));
    const request = options.request && (await options.request(caller));
    return {
      signal: context.mcpReq.signal,
      data,
      request,
      caller,
      onProgress: progressReporter(context),
      dropsCancelled: true,
    };
  } catch (error) {
    if (isToolError(error)) return error.message;
    // Such an error may name a credential or a database, so it goes to the log and not to the caller.
    console.error("toolgen: the `data` function threw:", error);
    return "The server could not identify the caller.";
  }
}

export function refuseCursor(params: { cursor?: unknown } | undefined): void {
  if (params?.cursor !== undefined)
    throw new ProtocolError(INVALID_PARAMS, "Unknown cursor: the list has only one page");
}

async function callTool(
  server: ProtocolServer,
  served: ToolSource,
  { name, arguments: given }: CallParams,
  context: ServerContext,
  options: ToolsOptions,
): Promise<CallToolResult | InputRequiredResult> {
  const source = options.view ? await sourceFor(served, callerOf(context), options) : served;
  const settings = await callOptionsFor(context, options, source.tools.internal.find(name)?.scopes);
  if (typeof settings === "string") return presentError(settings);
  const args = given && replacedArguments.has(given) ? replacedArguments.get(given) : given;
  const outcome = await source.call(name, args, settings, new Round(server, context, options.stateKey));
  if ("unknownTool" in outcome) throw new ProtocolError(INVALID_PARAMS, String(outcome.unknownTool));
  return outcome;
}

/** The part of the SDK's server that is needed. Being structural, it fits a server from another copy of the SDK. */
export type ProtocolServer = Pick<Server, "registerCapabilities" | "setRequestHandler" | "getClientCapabilities">;

/** Sets the handlers of `tools/list` and `tools/call`. The SDK checks their results and adds its cache hints. */
export function setToolHandlers(server: ProtocolServer, source: ToolSource, options: ToolsOptions): void {
  server.registerCapabilities({ tools: source.subscribe ? { listChanged: true } : {} });
  server.setRequestHandler("tools/list", async ({ params }, context) => {
    refuseCursor(params);
    const offered = await sourceFor(source, callerOf(context), options);
    return { tools: offered.list() as Tool[], ...cacheHintFor(options) };
  });
  server.setRequestHandler("tools/call", { params: AS_SENT }, (params, context) =>
    callTool(server, source, params, context, options),
  );
}

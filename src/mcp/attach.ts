import {
  INVALID_PARAMS,
  METHOD_NOT_FOUND,
  ProtocolError,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { isToolError } from "../api/tool-error.js";
import type { Presentation, Progress } from "../runtime/types.js";
import { isObject } from "../support/json.js";
import type { ToolsOptions } from "./options.js";
import { failure, type ToolSource } from "./source.js";

/** The part of the SDK's server that is needed. Being structural, it fits a server from another copy of the SDK. */
export type ProtocolServer = Pick<Server, "use" | "registerCapabilities">;

/** The answer of the server's own handler, or undefined if it has none. */
async function ownAnswer<Answer>(ask: () => Promise<Answer>): Promise<Answer | undefined> {
  try {
    return await ask();
  } catch (error) {
    if (isObject(error) && error.code === METHOD_NOT_FOUND) return undefined;
    throw error;
  }
}

function progressReporter({ mcpReq }: ServerContext): ((progress: Progress) => void) | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  return (progress) => {
    // A client that has gone cannot be told, and that is no fault of the handler's.
    mcpReq.notify({ method: "notifications/progress", params: { progressToken, ...progress } }).catch(() => {});
  };
}

async function callTool(
  source: ToolSource,
  name: string,
  args: unknown,
  context: ServerContext,
  dataFor: ToolsOptions["data"],
): Promise<Presentation> {
  const { mcpReq, http } = context;
  let data: unknown;
  try {
    if (dataFor) data = await dataFor({ request: http?.req, authInfo: http?.authInfo, meta: mcpReq._meta });
  } catch (error) {
    if (isToolError(error)) return failure(error.message);
    // Such an error may name a credential or a database, so it goes to the log and not to the caller.
    console.error("toolgen: the `data` function threw:", error);
    return failure("The server could not identify the caller.");
  }
  const outcome = await source.call(name, args, { signal: mcpReq.signal, data, onProgress: progressReporter(context) });
  if ("unknownTool" in outcome) throw new ProtocolError(INVALID_PARAMS, outcome.unknownTool);
  return outcome;
}

/**
 * Answers for the source's tools and passes the rest on. As middleware it leaves the server's own tools alone,
 * registers nothing for each tool, and gets the arguments as they were sent, so only the toolset validates them.
 */
export function attach(server: ProtocolServer, source: ToolSource, options: ToolsOptions): void {
  server.registerCapabilities({ tools: source.subscribe ? { listChanged: true } : {} });

  server.use("tools/list", async (request, context, next) => {
    const own = await ownAnswer(() => next(request, context));
    const isFirstPage = request.params?.cursor === undefined;
    if (!own && !isFirstPage) throw new ProtocolError(INVALID_PARAMS, "Unknown cursor: the list has only one page");
    const ownTools: { name: string }[] = Array.isArray(own?.tools) ? own.tools : [];
    const repeated = ownTools.find((tool) => source.has(tool.name));
    if (repeated) throw new Error(`Two tools are named ${repeated.name}: one in the toolset and one on the server`);
    return { ...own, tools: isFirstPage ? [...ownTools, ...source.list()] : ownTools };
  });

  server.use("tools/call", async (request, context, next) => {
    const name = request.params?.name;
    if (typeof name !== "string") throw new ProtocolError(INVALID_PARAMS, "tools/call needs the tool's name");
    const own = source.has(name) ? undefined : await ownAnswer(() => next(request, context));
    return own ?? callTool(source, name, request.params?.arguments, context, options.data);
  });
}

import { INTERNAL_ERROR, INVALID_REQUEST, ProtocolError } from "@modelcontextprotocol/server";
import type { Caller } from "../api/caller.js";
import { isToolError } from "../api/tool-error.js";
import type { Toolset, ViewOptions } from "../runtime/toolset-types.js";
import type { ToolsOptions } from "./options.js";
import { isToolset, namesAndKeys, type ToolSource, toToolSource } from "./source.js";

/** What the toolset holds of the served one. Otherwise a view could bring back a tool that `--read-only` took away. */
function servedPart(served: Toolset, chosen: Toolset): Toolset {
  const allowed = new Set(namesAndKeys(served));
  const held = namesAndKeys(chosen);
  const names = held.filter((name) => allowed.has(name));
  return names.length === held.length ? chosen : chosen.view({ names });
}

/** The tools that one caller is offered. If that cannot be told, it throws the error to answer with. */
export async function sourceFor(
  source: ToolSource,
  caller: Caller,
  { view, strict }: ToolsOptions,
): Promise<ToolSource> {
  if (!view) return source;
  try {
    const served = source.tools;
    const chosen = await view(caller);
    const tools = isToolset(chosen) ? servedPart(served, chosen) : served.view(chosen as ViewOptions);
    return toToolSource(tools, strict);
  } catch (error) {
    if (isToolError(error)) throw new ProtocolError(INVALID_REQUEST, error.message);
    // Such an error may name a credential or a hidden tool, so it goes to the log and not to the caller.
    console.error("toolgen: the `view` function failed:", error);
    throw new ProtocolError(INTERNAL_ERROR, "The server could not choose the caller's tools.");
  }
}

/** A list that depends on the caller must stay out of shared caches, whatever the server's own hints say. */
export function cacheHintFor({ view }: ToolsOptions): { cacheScope?: "private" } {
  return view ? { cacheScope: "private" } : {};
}

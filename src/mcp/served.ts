import { INTERNAL_ERROR, INVALID_REQUEST, InMemoryServerEventBus, ProtocolError } from "@modelcontextprotocol/server";
import type { Caller } from "../api/caller.js";
import { isToolError } from "../api/tool-error.js";
import { namesAndKeys, requirePositive } from "../runtime/toolset/toolset.js";
import type { Toolset, ViewOptions } from "../runtime/toolset-types.js";
import { getOrInsert } from "../support/groups.js";
import { PROXY, READ_ONLY_PROXY, SEARCH_TOOL } from "../targets/search-tools.js";
import type { AccessOptions, Notify, ServeOptions } from "./options.js";

const STATE_KEY_BYTES = 32;

/** A toolset, with the options of the server that serves it. */
export interface Served {
  tools: Toolset;
  options: ServeOptions & AccessOptions;
  /** The changes that clients are told of. */
  events: InMemoryServerEventBus;
  /** A reload may bring the first resource or prompt, so their capabilities are declared already. */
  mayGrow?: boolean | undefined;
  isClosing?: true;
}

function isToolset(value: unknown): value is Toolset {
  const { call, definitions } = (value ?? {}) as Partial<Toolset>;
  return typeof call === "function" && typeof definitions === "function";
}

export function toServed(
  tools: unknown,
  options: Served["options"],
  events: Served["events"] = new InMemoryServerEventBus(),
): Served {
  if (!isToolset(tools))
    throw new TypeError("Expected a toolset: pass what createTools() from the generated module returns.");
  const { stateKey: key } = options;
  if (key !== undefined && !((typeof key === "string" || key instanceof Uint8Array) && key.length >= STATE_KEY_BYTES))
    throw new TypeError("stateKey must be a secret of at least 32 bytes, such as the output of: openssl rand -hex 32");
  requirePositive(options, ["answerTimeoutMs", "maxWaitingCalls"]);
  // It throws now what it would throw at the first list.
  if (options.search && [SEARCH_TOOL, READ_ONLY_PROXY, PROXY].some(tools.internal.find))
    tools.definitions("mcp", { search: true });
  return { tools, options, events };
}

export const notifierFor = (events: InMemoryServerEventBus): Notify => ({
  toolsChanged: () => events.publish({ kind: "tools_list_changed" }),
  resourcesChanged: () => events.publish({ kind: "resources_list_changed" }),
  promptsChanged: () => events.publish({ kind: "prompts_list_changed" }),
  resourceUpdated: (uri) => events.publish({ kind: "resource_updated", uri: String(uri) }),
});

/** What `view` gives a caller. It holds nothing that is not served, such as a tool that `--read-only` took away. */
async function chosenFor(caller: Caller, { tools, options }: Served): Promise<Toolset> {
  try {
    const chosen = await options.view?.(caller);
    if (!isToolset(chosen)) return tools.view(chosen as ViewOptions);
    const [allowed, held] = [new Set(namesAndKeys(tools)), namesAndKeys(chosen)];
    const names = held.filter((name) => allowed.has(name));
    return names.length === held.length ? chosen : chosen.view({ names });
  } catch (error) {
    if (isToolError(error)) throw new ProtocolError(INVALID_REQUEST, error.message);
    // Such an error may name a credential or a hidden tool, so it goes to the log and not to the caller.
    console.error("toolgen: the `view` function failed:", error);
    throw new ProtocolError(INTERNAL_ERROR, "The server could not choose the caller's tools.");
  }
}

const unscopedViews = new WeakMap<Toolset, Toolset>();

/** The tools that one caller is offered. If that cannot be told, it throws the error to answer with. */
export async function toolsFor(served: Served, caller: Caller): Promise<Toolset> {
  const { view, token } = served.options;
  const tools = view ? await chosenFor(caller, served) : served.tools;
  const { hasScopes, isScoped } = tools.internal;
  // A `view` that selects by `scopes` has verified the caller in its own way.
  if (!hasScopes || !caller.request || caller.authInfo || token !== undefined || (view && isScoped)) return tools;
  return getOrInsert(unscopedViews, tools, () => {
    if (!view)
      console.error("toolgen: what has a @scope is hidden, since nothing verifies callers. Set auth or a token.");
    return tools.view({ scopes: [] });
  });
}

/** The first of `scopes` that the caller's token lacks. */
export const missingScope = ({ authInfo }: Caller, scopes: readonly string[] = []): string | undefined =>
  scopes.find((scope) => authInfo && !authInfo.scopes.includes(scope));

/** A list that depends on the caller must stay out of shared caches, whatever the server's own hints say. */
export const cacheHintFor = ({ tools, options }: Served): { cacheScope?: "private" } =>
  options.view || tools.internal.hasScopes ? { cacheScope: "private" } : {};

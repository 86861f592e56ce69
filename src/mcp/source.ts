import type { CallOptions, Presentation, Repair, Toolset } from "../runtime/types.js";

/** Where a result lists what was repaired in the call's arguments. Hosts do not show `_meta` to the model. */
export const REPAIRS_KEY = "toolgen/repairs";

export type ToolResult = Presentation & { _meta?: { [REPAIRS_KEY]: Repair[] } };

/** MCP answers an unknown tool with a protocol error, and every other failure with a result. */
export type Outcome = ToolResult | { unknownTool: string };

export type SourceCallOptions = Pick<CallOptions, "signal" | "data" | "onProgress">;

/** What a server needs of its tools, whether they run in this process or in another. */
export interface ToolSource {
  /** The definitions, as the `mcp` target writes them. The caller does not change them. */
  list(): readonly { name: string }[];
  has(name: string): boolean;
  call(name: string, args: unknown, options: SourceCallOptions): Promise<Outcome>;
  /** Present when the list can change. It gives the function that ends the subscription. */
  subscribe?: (onChange: () => void) => () => void;
}

export function failure(text: string): Presentation {
  return { content: [{ type: "text", text }], isError: true };
}

function createSource(tools: Toolset, strict: boolean): ToolSource {
  let definitions: readonly { name: string }[] | undefined;
  let names: Set<string> | undefined;
  return {
    list: () => {
      definitions ??= tools.definitions("mcp", { strict });
      return definitions;
    },
    has: (name) => {
      names ??= new Set(tools.names);
      return names.has(name);
    },
    call: async (name, args, { signal, data, onProgress }) => {
      const result = await tools.call(name, args, { target: "mcp", strict, signal, data, onProgress });
      if (!result.ok && result.error.kind === "unknown-tool") return { unknownTool: result.error.message };
      const presented = tools.present(name, result);
      if (!result.ok || result.repairs.length === 0) return presented;
      return { ...presented, _meta: { [REPAIRS_KEY]: result.repairs } };
    },
  };
}

// Over HTTP a toolset joins a new server for every request, which must not repeat work for every tool.
const looseSources = new WeakMap<object, ToolSource>();
const strictSources = new WeakMap<object, ToolSource>();

export function sourceOf<Results, Data>(toolset: Toolset<Results, Data>, strictOption?: boolean): ToolSource {
  if (typeof toolset?.call !== "function" || typeof toolset.definitions !== "function") {
    throw new TypeError("Expected a toolset: pass what createTools() from the generated module returns.");
  }
  const strict = strictOption ?? toolset.strict;
  const sources = strict ? strictSources : looseSources;
  const source = sources.get(toolset) ?? createSource(toolset as unknown as Toolset, strict);
  sources.set(toolset, source);
  return source;
}

import type { InputRequiredResult } from "@modelcontextprotocol/server";
import type { LifetimeOptions } from "../runtime/lifetime.js";
import { type Offers, offersOf } from "../runtime/offers.js";
import { findTool } from "../runtime/stored-tool.js";
import type { Presentation, Repair, Toolset } from "../runtime/types.js";
import { getOrInsert } from "../support/groups.js";
import type { Round } from "./rounds.js";

/** Where a result lists what was repaired in the call's arguments. Hosts do not show `_meta` to the model. */
export const REPAIRS_KEY = "toolgen/repairs";

export type ToolOutcome = Presentation & { _meta?: { [REPAIRS_KEY]?: Repair[] } };

/** MCP answers an unknown tool with a protocol error, and every other failure with a result. */
export type CallOutcome = ToolOutcome | { unknownTool: string };

export type SourceCallOptions = Pick<LifetimeOptions, "signal" | "data" | "caller" | "onProgress" | "dropsCancelled">;

/** What a server needs of its tools. */
export interface ToolSource {
  tools: Toolset;
  /** The definitions, as the `mcp` target writes them. The caller does not change them. */
  list(): readonly object[];
  call(
    name: string,
    args: unknown,
    options: SourceCallOptions,
    round: Round,
  ): Promise<CallOutcome | InputRequiredResult>;
  /** The resources and prompts, if there are any. */
  offers?: Offers | undefined;
  /** Present when the list can change. It gives the function that ends the subscription. */
  subscribe?: (onChange: () => void) => () => void;
}

/** Over HTTP a toolset may join a new server for every request, so its definitions are kept across servers. */
const definitionLists = new WeakMap<object, { loose?: object[]; strict?: object[] }>();

export function isToolset(value: unknown): value is Toolset {
  const { call, definitions } = (value ?? {}) as Partial<Toolset>;
  return typeof call === "function" && typeof definitions === "function";
}

export function toToolSource<Results, Data>(toolset: Toolset<Results, Data>, strictOption?: boolean): ToolSource {
  if (!isToolset(toolset as unknown)) {
    throw new TypeError("Expected a toolset: pass what createTools() from the generated module returns.");
  }
  const tools = toolset as unknown as Toolset;
  const strict = strictOption ?? tools.strict;
  const lists = getOrInsert(definitionLists, tools, () => ({}));
  return {
    tools,
    list: () => (lists[strict ? "strict" : "loose"] ??= tools.definitions("mcp", { strict })),
    offers: offersOf(tools),
    call: async (name, args, options, round) => {
      const request = [name, args ?? {}, findTool(tools, name)?.fixed?.values];
      const result = await round.run(request, (asking) =>
        tools.call(name, args, { target: "mcp", strict, ...options, ...asking }),
      );
      if ("resultType" in result) return result;
      if (!result.ok && result.error.kind === "unknown-tool") return { unknownTool: result.error.message };
      const presented = tools.present(name, result);
      if (!result.ok || result.repairs.length === 0) return presented;
      return { ...presented, _meta: { ...presented._meta, [REPAIRS_KEY]: result.repairs } };
    },
  };
}

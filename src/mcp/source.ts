import type { InputRequiredResult } from "@modelcontextprotocol/server";
import { issueLines } from "../runtime/failure.js";
import type { LifetimeOptions } from "../runtime/lifetime.js";
import type { Offers } from "../runtime/offers.js";
import { present } from "../runtime/present.js";
import type { Toolset } from "../runtime/toolset-types.js";
import type { CallResult, Presentation, Repair } from "../runtime/types.js";
import { getOrInsert } from "../support/groups.js";
import type { Round } from "./rounds.js";

/** Where a result lists what was repaired in the call's arguments. Hosts do not show `_meta` to the model. */
export const REPAIRS_KEY = "toolgen/repairs";

/** In a request's `_meta`: the client does not hold results to the output schema. `toolgen call` and `ui` say so. */
export const UNCHECKED_KEY = "toolgen/unchecked";

export type ToolOutcome = Presentation & { _meta?: { [REPAIRS_KEY]?: Repair[] } };

/** MCP answers an unknown tool with a protocol error, and every other failure with a result. */
export type CallOutcome = ToolOutcome | { unknownTool: string };

export type SourceCallOptions = Pick<
  LifetimeOptions,
  "signal" | "data" | "request" | "caller" | "onProgress" | "dropsCancelled"
>;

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

/** The names of all that a toolset holds, with the keys of its resources and prompts. */
export function namesAndKeys(tools: Toolset): string[] {
  return [...tools.names, ...(tools.internal.offers?.list() ?? []).map(({ name }) => name)];
}

/** A server's developer reads its log, and never sees a call's result. */
export function logWarnings(name: string, result: CallResult): void {
  if (result.ok && result.warnings)
    console.error(`toolgen: the result of ${name} does not fit its return type:${issueLines(result.warnings)}`);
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
    // A client has no way to hand a call to the application.
    list: () =>
      (lists[strict ? "strict" : "loose"] ??= tools
        .definitions("mcp", { strict })
        .filter(({ name }) => !tools.internal.find(name)?.binding.declared)),
    offers: tools.internal.offers,
    call: async (name, args, options, round) => {
      const request = [name, args ?? {}, tools.internal.find(name)?.fixed?.values];
      const result = await round.run(request, (asking) =>
        tools.call(name, args, { target: "mcp", strict, ...options, ...asking }),
      );
      if ("resultType" in result) return result;
      if (!result.ok && result.error.kind === "unknown-tool") return { unknownTool: result.error.message };
      logWarnings(name, result);
      const isUnchecked = options.caller?.meta?.[UNCHECKED_KEY] === true;
      const presented = isUnchecked
        ? present(result, tools.internal.find(name)?.binding.result)
        : tools.present(name, result);
      if (!result.ok || result.repairs.length === 0) return presented;
      return { ...presented, _meta: { ...presented._meta, [REPAIRS_KEY]: result.repairs } };
    },
  };
}

// Reads a call to the search or to a proxy. What a proxy names then runs as a direct call does.

import type { Definition } from "../../model/tool.js";
import { isObject, isText, type JsonObject, parseOrUndefined } from "../../support/json.js";
import { exportTool } from "../../targets/export.js";
import { isDeferred, PROXY, READ_ONLY_PROXY, SEARCH_TOOL } from "../../targets/search-tools.js";
import { valueText } from "../../validate/issue.js";
import { type Failure, failure, invalidArguments } from "../call/failure.js";
import type { Toolset } from "../toolset-types.js";

export const DEFAULT_HITS = 5;
const NO_HITS = "No tool matches. Search again in other words.";

/** The tool to run, the names that a search found, or why the call is refused. */
export type Routed = { name: string; args: unknown; isProxied?: true } | { found: string[] } | Failure;

/** Only deferred tools are found, since the model has the others already. */
export function findDeferred(tools: Toolset, query: string): string[] {
  const ranked = tools.search(query, { limit: Infinity });
  return ranked.filter((name) => isDeferred(tools.internal.find(name) as Definition)).slice(0, DEFAULT_HITS);
}

export function route(tools: Toolset, called: string, sent: unknown): Routed {
  if (![SEARCH_TOOL, READ_ONLY_PROXY, PROXY].includes(called) || tools.internal.find(called))
    return { name: called, args: sent };
  const parsed = isText(sent) ? parseOrUndefined(sent) : sent;
  const { query, name, arguments: args, ...others } = isObject(parsed) ? parsed : ({} as JsonObject);
  const refuse = (path: string, message: string): Failure => invalidArguments(called, [{ path, message }]);
  if (called === SEARCH_TOOL)
    return isText(query) ? { found: findDeferred(tools, query) } : refuse("query", "missing; use a string");
  if (!isText(name)) return refuse("name", `missing; use a name that ${SEARCH_TOOL} gave`);
  // The tool would run without them.
  const [stray] = [...Object.keys(others), ...(query === undefined ? [] : ["query"])];
  if (stray !== undefined) return refuse(stray, 'unknown; put the tool\'s arguments under "arguments"');
  const tool = tools.internal.find(name);
  if (!tool) return refuse("name", `there is no tool ${valueText(name)}; find one with ${SEARCH_TOOL}`);
  // Its host may treat a listed tool in its own way, such as by always asking.
  if (!isDeferred(tool))
    return failure("invalid-arguments", `The tool ${name} has no proxy. If it is listed, call it directly.`);
  if (called === READ_ONLY_PROXY && tool.annotations?.readOnlyHint !== true)
    return failure("invalid-arguments", `The tool ${name} is not read-only, so it did not run. Use ${PROXY}.`);
  return { name, args: args ?? {}, isProxied: true };
}

/** Whole definitions, in MCP's form and never strict, since a proxy's arguments are not held to a grammar. */
export function foundText(tools: Toolset, found: readonly string[]): string {
  const definitions = found.map((name) => ({
    ...exportTool(tools.internal.find(name) as Definition, "mcp", false).entry,
    icons: undefined,
    _meta: undefined,
  }));
  return found.length === 0 ? NO_HITS : JSON.stringify(definitions);
}

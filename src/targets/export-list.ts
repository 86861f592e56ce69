import type { Problem } from "../model/finding.js";
import type { TargetName } from "../model/target-names.js";
import type { Definition } from "../model/tool.js";
import type { JsonObject } from "../support/json.js";
import { type ExportOptions, exportTools } from "./export.js";
import { targets } from "./registry.js";
import { isDeferred, PROXY, proxyTools, READ_ONLY_PROXY, SEARCH_TOOL, searchTool } from "./search-tools.js";

export interface ListOptions extends ExportOptions {
  search?: boolean | undefined;
  cache?: boolean | undefined;
}

type Exported = ReturnType<typeof exportTools>;

function exportWithSearch(tools: readonly Definition[], name: TargetName, options: ExportOptions): Exported {
  const { searchEntry } = targets[name];
  const deferred = searchEntry ? tools.filter(isDeferred) : [];
  const added = searchEntry ? [searchTool] : [searchTool, ...proxyTools(options.strict)];
  const listed = [...added, ...tools.filter((tool) => !isDeferred(tool)), ...deferred];
  const { definitions, problems } = exportTools(listed, name, { ...options, deferred: deferred.length });
  const reserved = searchEntry ? [SEARCH_TOOL] : [SEARCH_TOOL, READ_ONLY_PROXY, PROXY];
  const clashes = tools.flatMap(({ name: own }, index): Problem | [] => {
    const message = `with search, the name ${own} is toolgen's own`;
    return reserved.includes(own)
      ? { rule: "duplicate-tool", index, pointer: "/name", message, hint: "rename the tool" }
      : [];
  });
  const place = (index: number): number => Math.max(0, tools.indexOf(listed[index] as Definition));
  const mark = (entry: JsonObject, at: number): JsonObject =>
    at >= listed.length - deferred.length
      ? { ...entry, defer_loading: true }
      : (at === 0 && searchEntry?.(entry)) || entry;
  return {
    definitions: definitions.map(mark),
    problems: [...clashes, ...problems.map((problem) => ({ ...problem, index: place(problem.index) }))],
  };
}

/** As `exportTools`, for a whole request: tools may be deferred behind a search, and the list marked for caching. */
export function exportList(tools: readonly Definition[], name: TargetName, options: ListOptions): Exported {
  const { definitions, problems } = (options.search && tools.some(isDeferred) ? exportWithSearch : exportTools)(
    tools,
    name,
    options,
  );
  const marked = options.cache && definitions.length > 0 && targets[name].markCache?.(definitions);
  return { definitions: marked || definitions, problems };
}

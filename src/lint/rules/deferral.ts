// What providers refuse of `defer_loading` and `cache_control` in one request.
import type { Definitions, Entry } from "../../definitions/read-definitions.js";
import type { Report } from "../../model/finding.js";
import { groupBy } from "../../support/groups.js";
import { isObject } from "../../support/json.js";
import { anchorOf, type JsonNode } from "../../syntax/jsonc.js";
import { locator } from "../../syntax/locator.js";

const MOST_CACHE_MARKS = 4;

export const defers = ({ node }: Pick<Entry, "node">): boolean => node.members?.get("defer_loading")?.value === true;

export function reportDeferral({ entries, builtIns, text, file }: Definitions): Report[] {
  const reports: Report[] = [];
  const locate = locator(text, file);
  const report = (node: JsonNode | undefined, message: string, hint: string): unknown =>
    node && reports.push({ rule: "invalid-deferral", message, hint, ...locate(anchorOf(node)) });
  const markOf = ({ node }: Pick<Entry, "node">): JsonNode[] =>
    [node.members?.get("cache_control") ?? []].flat().filter(({ value }) => isObject(value));
  for (const listed of groupBy([...entries, ...builtIns], ({ list }) => list).values()) {
    const deferred = listed.filter(defers);
    const flag = deferred[0]?.node.members?.get("defer_loading");
    const search = listed.find(({ node }) => node.members?.get("type")?.value === "tool_search")?.node;
    const isForOpenAi = deferred.some((one) => "target" in one && one.target === "openai-responses");
    if (deferred.length === listed.length || (isForOpenAi && !search))
      report(flag, "tools are deferred, and no search can load them", "add a search tool that is not deferred");
    if (deferred.length === 0 && search?.members?.get("execution")?.value !== "client")
      report(search, "there is a hosted search, and no tool is deferred", 'set "defer_loading": true on some tools');
    for (const mark of deferred.flatMap(markOf))
      report(mark, "a deferred tool cannot have cache_control", "move it to the last tool that is not deferred");
    const extra = listed.flatMap(markOf)[MOST_CACHE_MARKS];
    report(extra, `a request may have ${MOST_CACHE_MARKS} cache marks at most`, "keep only the last one");
  }
  return reports;
}

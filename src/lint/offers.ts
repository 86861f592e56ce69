import type { Report } from "../model/finding.js";
import { locateProblems, placeInTool } from "../model/locate.js";
import type { RuleName } from "../model/rules.js";
import type { SourceTool, Tool } from "../model/tool.js";
import { URI_EXPRESSION } from "../model/uri-template.js";
import { getOrInsert, groupBy } from "../support/groups.js";
import { checkTools } from "./check.js";

/** Rules about how a model chooses among tools. A person or a host chooses a resource or a prompt. */
const FOR_TOOLS_ONLY = new Set<RuleName>([
  "duplicate-tool",
  "misleading-read-only",
  "missing-return-description",
  "missing-usage-guidance",
  "too-many-parameters",
  "too-many-tools",
]);

/** Rules that a form breaks by being wrong, and not by being terse. */
const FOR_FORMS = new Set<RuleName>(["empty-range", "invalid-default", "invisible-characters"]);

function reportsFor(tools: readonly Tool[], applies: (rule: RuleName) => boolean): Report[] {
  const problems = checkTools(tools, { generated: true, targets: [] }).filter(({ rule }) => applies(rule));
  return locateProblems(problems, tools);
}

/** Two templates that differ only in the names of their variables match the same addresses. */
function findDuplicateOffers(offers: readonly SourceTool[]): Report[] {
  const firsts = new Map<string, SourceTool>();
  return offers.flatMap((tool): Report | [] => {
    const first = getOrInsert(firsts, tool.name.replace(URI_EXPRESSION, "{$1}"), () => tool);
    if (first === tool) return [];
    const hint = tool.offer?.kind === "prompt" ? 'name one of them with "@mcpPrompt other_name"' : "change one address";
    const other = placeInTool(first, "");
    return {
      rule: "duplicate-tool",
      message: `there is already a ${first.name}`,
      hint,
      other,
      ...placeInTool(tool, ""),
    };
  });
}

/** The rules for tools that hold for resources and prompts too. */
export function checkOffers(offers: readonly SourceTool[]): Report[] {
  const reports = [...groupBy(offers, ({ offer }) => offer?.kind)].flatMap(([kind, group]) => {
    const named = group.map(({ output: _output, ...tool }) => ({ ...tool, name: tool.offer?.name ?? tool.name }));
    const reword = (text: string): string => text.replace(/\bthe tool\b/, `the ${kind}`).replace("a model", "a user");
    return reportsFor(named, (rule) => !FOR_TOOLS_ONLY.has(rule)).map(({ message, hint, ...report }) => ({
      ...report,
      message: reword(message),
      ...(hint && { hint: reword(hint) }),
    }));
  });
  return [...reports, ...findDuplicateOffers(offers)];
}

/** Checks the form of each `Ask` parameter as if it were a tool's arguments. */
export function checkForms(tools: readonly SourceTool[]): Report[] {
  const forms = tools.flatMap(({ name, forms = [] }) =>
    forms.map(({ form, origins }) => ({ name, input: form, origins })),
  );
  return reportsFor(forms, (rule) => FOR_FORMS.has(rule));
}

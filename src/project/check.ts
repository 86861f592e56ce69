import { relativePath } from "../disk/files.js";
import { checkTools } from "../lint/check.js";
import { settleFindings } from "../lint/findings.js";
import { checkForms, checkOffers } from "../lint/offers.js";
import { withoutSlowSamples } from "../lint/rules/samples.js";
import type { Finding, Report } from "../model/finding.js";
import { locateProblems } from "../model/locate.js";
import { groupsOf, isSelected } from "../model/selection.js";
import type { TargetName } from "../model/target-names.js";
import type { Tool } from "../model/tool.js";
import { passes } from "../model/verdict.js";
import type { ReadResult } from "../read/options.js";
import type { Json, JsonObject } from "../support/json.js";
import { quote } from "../support/quote.js";
import { closest } from "../support/suggest.js";
import { anchorOf, nodeAt, parseSettings } from "../syntax/jsonc.js";
import { locator } from "../syntax/locator.js";
import { exportList } from "../targets/export-list.js";
import { estimateTokens } from "../tokens/estimate.js";
import type { Plan, PlannedOutput } from "./plan.js";

export type OutputKind = "definitions" | "module";

export interface RenderedFile {
  file: string;
  kind: OutputKind;
  content: string;
}

export interface Checked {
  findings: Finding[];
  /** What each output should hold. Empty if any finding is an error. */
  files: RenderedFile[];
}

const LARGEST_NAMED = 3;

interface Exported {
  file?: string;
  target: TargetName;
  tools: readonly Tool[];
  definitions: JsonObject[];
}

/** Reports each output that costs more than `tokenBudget`. They are not added up, since a request sends only one. */
function checkBudget(outputs: readonly Exported[], plan: Plan): Report[] {
  const { tokenBudget, cwd } = plan;
  const { source } = plan.config;
  if (tokenBudget === undefined || source === undefined) return [];
  const setting = nodeAt(parseSettings(source.text, source.file), ["tokenBudget"]);
  const largest = (tools: readonly Tool[]): string[] =>
    tools
      .map(({ name, description, input }) => ({ name, cost: estimateTokens({ description, input } as Json) }))
      .sort((a, b) => b.cost - a.cost)
      .slice(0, LARGEST_NAMED)
      .map(({ name }) => name);
  return outputs.flatMap(({ file, target, tools, definitions }): Report | [] => {
    const cost = definitions
      .filter((one) => !one.defer_loading)
      .reduce((sum, definition) => sum + estimateTokens(definition), 0);
    if (cost <= tokenBudget) return [];
    const where = file === undefined ? `for ${target}` : `in ${relativePath(cwd, file)}`;
    const message = `the definitions ${where} cost an estimated ${cost} tokens, over the budget of ${tokenBudget}`;
    const hint = `shorten or remove tools, starting with the largest (${largest(tools).join(", ")}), or raise "tokenBudget"`;
    return {
      rule: "token-budget",
      message,
      hint,
      ...locator(source.text, source.file)(setting ? anchorOf(setting) : 0),
    };
  });
}

/** Reports each group of an output that no tool is in, at its line in the configuration. */
function checkGroups(tools: readonly Tool[], { config: { source, outputs = [] }, outputs: planned }: Plan): Report[] {
  const known = groupsOf(tools);
  const unknown = new Set(planned.flatMap(({ groups = [] }) => groups.filter((group) => !known.includes(group))));
  if (!source || tools.length === 0) return [];
  return [...unknown].map((group): Report => {
    const index = outputs.findIndex(({ groups }) => groups?.includes(group));
    const output = nodeAt(parseSettings(source.text, source.file), ["outputs"])?.children?.[index];
    const setting = nodeAt(output, ["groups"])?.children?.find(({ value }) => value === group);
    const near = closest(group, known);
    return {
      rule: "no-tools-found",
      message: `no tool is in the group ${quote(group)}`,
      hint: near === undefined ? "put tools in it with the tag @group" : `write ${quote(near)}`,
      ...locator(source.text, source.file)(setting?.start ?? 0),
    };
  });
}

/** Runs every rule on what was read, and renders the plan's files of definitions. */
export function checkAndRender({ tools, offers, reports }: ReadResult, plan: Plan): Checked {
  const { cwd, config, strict } = plan;
  // With only a module to write, the tools are still checked as they would be served.
  const wanted: (Omit<PlannedOutput, "file"> & { file?: string })[] =
    plan.outputs.length > 0 ? plan.outputs : [{ target: "mcp", strict }];
  const targets = [...new Set(wanted.map(({ target }) => target))];
  const linted = checkTools(tools, { generated: true, targets });
  const hasBadSample = linted.some(({ rule }) => rule === "invalid-default" || rule === "invalid-example");
  const exportable = hasBadSample ? withoutSlowSamples(tools).tools : tools;
  const checked = wanted.map((output) => {
    const held = exportable.filter((tool) => isSelected(tool, { groups: output.groups }));
    return { ...output, tools: held, ...exportList(held, output.target, output) };
  });
  const all = [
    ...reports,
    ...locateProblems(linted, tools),
    ...checked.flatMap((output) => locateProblems(output.problems, output.tools)),
    ...checkOffers(offers),
    ...checkForms([...tools, ...offers]),
    ...checkGroups(tools, plan),
    ...checkBudget(checked, plan),
  ];
  const findings = settleFindings(all, { cwd, rules: config.rules });
  if (!passes(findings)) return { findings, files: [] };

  const files = checked.flatMap(({ file, definitions }): RenderedFile[] =>
    file === undefined ? [] : [{ file, kind: "definitions", content: `${JSON.stringify(definitions, null, 2)}\n` }],
  );
  return { findings, files };
}

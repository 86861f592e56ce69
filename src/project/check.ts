import { checkTools } from "../lint/check.js";
import { settleFindings } from "../lint/findings.js";
import { withoutSlowSamples } from "../lint/rules/samples.js";
import type { Finding } from "../model/finding.js";
import { locateProblems } from "../model/locate.js";
import { passes } from "../model/verdict.js";
import type { ReadResult } from "../read/options.js";
import { exportTools, type TargetName } from "../targets/index.js";
import { checkBudget } from "./budget.js";
import type { Plan } from "./plan.js";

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

/** Runs every rule on what was read, and renders the plan's files of definitions. */
export function checkAndRender({ tools, reports }: ReadResult, plan: Plan): Checked {
  const { cwd, config, strict } = plan;
  // With only a module to write, the tools are still checked as they would be served.
  const wanted: { file?: string; target: TargetName; strict: boolean }[] =
    plan.outputs.length > 0 ? plan.outputs : [{ target: "mcp", strict }];
  const targets = [...new Set(wanted.map(({ target }) => target))];
  const linted = checkTools(tools, { generated: true, targets });
  const hasBadSample = linted.some(({ rule }) => rule === "invalid-default" || rule === "invalid-example");
  const exportable = hasBadSample ? withoutSlowSamples(tools).tools : tools;
  const checked = wanted.map((output) => ({
    ...output,
    ...exportTools(exportable, output.target, { strict: output.strict }),
  }));
  const problems = [...linted, ...checked.flatMap((output) => output.problems)];
  const all = [...reports, ...locateProblems(problems, tools), ...checkBudget(tools, checked, plan)];
  const findings = settleFindings(all, { cwd, rules: config.rules });
  if (!passes(findings)) return { findings, files: [] };

  const files = checked.flatMap(({ file, definitions }): RenderedFile[] =>
    file === undefined ? [] : [{ file, kind: "definitions", content: `${JSON.stringify(definitions, null, 2)}\n` }],
  );
  return { findings, files };
}

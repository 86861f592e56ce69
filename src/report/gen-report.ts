import type { Flags } from "../cli/invocation.js";
import { printError, type StreamName, write } from "../cli/output.js";
import type { Run } from "../generate/run.js";
import type { GenerateResult } from "../project/options.js";
import type { Plan } from "../project/plan.js";
import { countOf } from "../support/wording.js";
import { painterFor } from "./colour.js";
import { escapeLine } from "./escape.js";
import { formatFindings, type PrintOptions, printFindings } from "./findings.js";

function summaryOf({ ok, files, tools }: GenerateResult, flags: Flags): string {
  if (!ok) return flags.check ? "" : "Nothing was written.\n";
  const named = (status: string): string[] => files.filter((file) => file.status === status).map(({ file }) => file);
  const [written, unchanged] = [named("written"), named("unchanged")];
  const parts = [
    ...(written.length > 0 ? [`wrote ${written.join(", ")}`] : []),
    ...(unchanged.length > 0 ? [`${unchanged.join(", ")} ${unchanged.length === 1 ? "is" : "are"} up to date`] : []),
  ];
  return `${countOf(tools.length, "tool")}: ${escapeLine(parts.join("; ")) || "no output is configured"}.\n`;
}

function printOptions({ cwd, maxWarnings }: Plan, { format, verbose }: Flags): PrintOptions {
  return { cwd, format, verbose, maxWarnings };
}

/** Under json and github, standard output holds the findings alone. */
function summaryStream({ format = "text" }: Flags): StreamName {
  return format === "text" ? "stdout" : "stderr";
}

export function printReport({ result, analysis }: Run, plan: Plan, flags: Flags, elapsed: string): void {
  printFindings(result.findings, printOptions(plan, flags));
  write(summaryStream(flags), summaryOf(result, flags));
  if (!flags.verbose) return;
  const inputs = countOf(Object.values(analysis.inputs.contents).filter(Boolean).length, "file");
  const configuration = plan.config.source ? escapeLine(plan.config.source.file) : "none";
  printError(`Configuration: ${configuration}. ${analysis.cached ? "Cached, from" : "Read"} ${inputs} in ${elapsed}.`);
}

/** What a successful run would print if it were made again. */
export function reportOfRepeat(result: GenerateResult, plan: Plan, flags: Flags): Record<StreamName, string> {
  const files = result.files.map(({ file }) => ({ file, status: "unchanged" as const }));
  const report = {
    stdout: formatFindings(result.findings, printOptions(plan, flags), painterFor("stdout")),
    stderr: "",
  };
  report[summaryStream(flags)] += summaryOf({ ...result, files }, flags);
  return report;
}

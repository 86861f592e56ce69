import { Analyser } from "../../generate/analyse.js";
import type { GenerateOptions, GenerateResult } from "../../generate/options.js";
import { type Plan, planForWriting, plannedFiles } from "../../generate/plan.js";
import { type Run, runPlan } from "../../generate/run.js";
import { countOf } from "../../generate/wording.js";
import type { Inputs } from "../../read/disk.js";
import { escapeLine } from "../escape.js";

import { printFindings } from "../findings.js";
import type { ExitCode, Flags, Invocation } from "../invocation.js";
import { printFailure } from "../main.js";
import { print, printError } from "../output.js";
import { Progress } from "../progress.js";

function optionsOf({ positionals, flags }: Invocation): GenerateOptions {
  const { cwd, config, project, target, strict, out, module, check, full, maxWarnings } = flags;
  // Watching starts from a real read, so that the first save already finds the other files parsed.
  const cache = !flags.noCache && !flags.watch;
  return { cwd, config, paths: positionals, project, target, strict, out, module, check, full, maxWarnings, cache };
}

function summaryOf({ ok, files, tools }: GenerateResult, flags: Flags): string | undefined {
  if (!ok) return flags.check ? undefined : "Nothing was written.";
  const named = (status: string): string[] => files.filter((file) => file.status === status).map(({ file }) => file);
  const [written, unchanged] = [named("written"), named("unchanged")];
  const parts = [
    ...(written.length > 0 ? [`wrote ${written.join(", ")}`] : []),
    ...(unchanged.length > 0 ? [`${unchanged.join(", ")} ${unchanged.length === 1 ? "is" : "are"} up to date`] : []),
  ];
  return escapeLine(`${countOf(tools.length, "tool")}: ${parts.join("; ") || "no output is configured"}.`);
}

function report({ result, analysis }: Run, plan: Plan, flags: Flags, elapsed: string): void {
  const { format = "text", verbose } = flags;
  printFindings(result.findings, { cwd: plan.cwd, format, verbose, maxWarnings: plan.maxWarnings });
  const say = format === "text" ? print : printError;
  const summary = summaryOf(result, flags);
  if (summary !== undefined) say(summary);
  if (!verbose) return;
  const inputs = countOf(Object.values(analysis.inputs.contents).filter(Boolean).length, "file");
  const configuration = plan.config.source ? escapeLine(plan.config.source.file) : "none";
  printError(`Configuration: ${configuration}. ${analysis.cached ? "Cached, from" : "Read"} ${inputs} in ${elapsed}.`);
}

async function watch(
  { cwd, flags }: Invocation,
  once: (plan: Plan) => Promise<Run>,
  replan: () => Plan,
): Promise<void> {
  const { Watcher, recordFiles } = await import("../../generate/watch.js");
  const rebuild = async (): Promise<Inputs[]> => {
    const plan = replan();
    const { analysis } = await once(plan);
    // An output that someone edits or deletes is written again.
    return [analysis.inputs, recordFiles(plannedFiles(plan))];
  };
  await new Watcher({ cwd, config: flags.config, rebuild, onError: printFailure, retry: true }).start();
  printError("Watching for changes. Press Ctrl+C to stop.");
  await new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
}

export async function run(invocation: Invocation): Promise<ExitCode> {
  const options = optionsOf(invocation);
  const progress = new Progress();
  const analyser = new Analyser((step) => progress.step(step));
  const makePlan = (): Plan => planForWriting({ ...options, cwd: invocation.cwd });
  const once = async (plan: Plan): Promise<Run> => {
    const finished = await runPlan(plan, options, analyser).finally(() => progress.clear());
    report(finished, plan, invocation.flags, progress.elapsed());
    return finished;
  };
  // A mistake in the flags ends a watch too, since no edit could mend it.
  const plan = makePlan();
  if (!invocation.flags.watch) return (await once(plan)).result.ok ? 0 : 1;
  await watch(invocation, once, () => {
    progress.restart();
    return makePlan();
  });
  return 0;
}

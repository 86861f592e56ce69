import type { Inputs } from "../../disk/disk.js";
import { isUpToDate } from "../../disk/write.js";
import { type Run, runPlan } from "../../generate/run.js";
import { Analyser } from "../../project/analyse.js";
import type { GenerateOptions } from "../../project/options.js";
import { type Plan, planForWriting, plannedFiles } from "../../project/plan.js";
import { formatGenDetails, formatGenSummary, formatModuleNote } from "../../report/gen-report.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { printError, printFailure, write } from "../output.js";
import { printFindings } from "../print-findings.js";
import { formatDuration, ProgressLine } from "../progress.js";

export async function genCommand({ positionals, flags, cwd }: CommandLine): Promise<ExitCode> {
  const { format = "text", verbose, check = false } = flags;
  // Watching skips the cache, so that the first save already finds the other files parsed.
  const options: GenerateOptions = { ...flags, paths: positionals, cache: flags.cache && !flags.watch };
  const progress = new ProgressLine();
  const analyser = new Analyser((step) => progress.step(step));
  const makePlan = (): Plan => planForWriting({ ...options, cwd });

  const runAndPrint = async (plan: Plan): Promise<Run> => {
    const { result, analysis } = await runPlan(plan, options, analyser).finally(() => progress.clear());
    printFindings(result.findings, { cwd, format, verbose, maxWarnings: plan.maxWarnings });
    // Under json and github, standard output holds the findings alone.
    write(format === "text" ? "stdout" : "stderr", formatGenSummary(result, analysis, check));
    write("stderr", formatModuleNote(result, plan));
    if (verbose) printError(formatGenDetails(analysis, plan, formatDuration(Date.now() - progress.startedAt)));
    return { result, analysis };
  };

  // Made before watching starts too, so that a mistake in the flags ends the command: no edit could fix it.
  const firstPlan = makePlan();
  if (!flags.watch) return (await runAndPrint(firstPlan)).result.ok ? 0 : 1;

  const { recordFiles, Watcher } = await import("../../project/watch.js");
  const rebuild = async (): Promise<Inputs[]> => {
    progress.startedAt = Date.now();
    const plan = makePlan();
    const { result, analysis } = await runAndPrint(plan);
    // The outputs are watched too, and written again if someone edits or deletes one, even during this run.
    const outputs = recordFiles(plannedFiles(plan));
    return result.ok && !analysis.files.every(isUpToDate) ? rebuild() : [analysis.inputs, outputs];
  };
  await new Watcher({ cwd, config: flags.config, rebuild, onError: printFailure, retry: true }).start();
  const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  printError("Watching for changes. Press Ctrl+C to stop.");
  await stopped;
  return 0;
}

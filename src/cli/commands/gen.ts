import type { Inputs } from "../../disk/disk.js";
import { isUpToDate } from "../../disk/write.js";
import { type Run, runPlan } from "../../generate/run.js";
import { Analyser } from "../../project/analyse.js";
import type { GenerateOptions } from "../../project/options.js";
import { type Plan, planForWriting, plannedFiles } from "../../project/plan.js";
import { recordConfig, recordFiles } from "../../project/recorded.js";
import { printReport, reportOfRepeat } from "../../report/gen-report.js";
import { tuneForOneRun } from "../engine.js";
import type { ExitCode, Invocation } from "../invocation.js";
import { printFailure } from "../main.js";
import { printError } from "../output.js";
import { Progress } from "../progress.js";

function optionsOf({ positionals, flags }: Invocation): GenerateOptions {
  const { cwd, config, project, target, strict, out, module, check, full, maxWarnings } = flags;
  // Watching starts from a real read, so that the first save already finds the other files parsed.
  const cache = !flags.noCache && !flags.watch;
  return { cwd, config, paths: positionals, project, target, strict, out, module, check, full, maxWarnings, cache };
}

function makePlan(invocation: Invocation): Plan {
  return planForWriting({ ...optionsOf(invocation), cwd: invocation.cwd });
}

/** A function that runs a plan and prints the result. Its runs share parsed files. */
function runner(invocation: Invocation, progress: Progress): (plan: Plan) => Promise<Run> {
  const analyser = new Analyser((step) => progress.step(step));
  return async (plan: Plan): Promise<Run> => {
    const finished = await runPlan(plan, optionsOf(invocation), analyser).finally(() => progress.clear());
    printReport(finished, plan, invocation.flags, progress.elapsed());
    return finished;
  };
}

async function watch(invocation: Invocation): Promise<ExitCode> {
  // A mistake in the flags ends the watch, since no edit could mend it.
  makePlan(invocation);
  const { Watcher } = await import("../../project/watch.js");
  const progress = new Progress();
  const runOnce = runner(invocation, progress);
  const rebuild = async (): Promise<Inputs[]> => {
    progress.restart();
    const plan = makePlan(invocation);
    const { analysis } = await runOnce(plan);
    // An output that someone edits or deletes is written again.
    return [analysis.inputs, recordFiles(plannedFiles(plan))];
  };
  const { cwd, flags } = invocation;
  await new Watcher({ cwd, config: flags.config, rebuild, onError: printFailure, retry: true }).start();
  const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  printError("Watching for changes. Press Ctrl+C to stop.");
  await stopped;
  return 0;
}

export async function run(invocation: Invocation): Promise<ExitCode> {
  const { cwd, flags, replay } = invocation;
  if (flags.watch) return watch(invocation);
  tuneForOneRun();
  const configuration = recordConfig({ cwd, config: flags.config });
  const plan = makePlan(invocation);
  const { result, analysis } = await runner(invocation, new Progress())(plan);
  if (!result.ok) return 1;
  if (replay && plan.cache && !flags.verbose) {
    const inputs = [configuration, recordFiles(plannedFiles(plan)), analysis.inputs];
    // Another run may have replaced an output since this one wrote it.
    if (analysis.files.every(isUpToDate)) replay.record({ inputs, ...reportOfRepeat(result, plan, flags) });
  }
  return 0;
}

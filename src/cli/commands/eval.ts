import type { Provider } from "../../eval/apis/index.js";
import { prepareEvaluation } from "../../eval/evaluation.js";
import { formatDryRun, formatEvaluation } from "../../report/evaluation.js";
import { CouldNotRun } from "../../support/could-not-run.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { isTerminal, painterFor, print, printError } from "../output.js";
import { ProgressLine } from "../progress.js";

const LOG_EVERY_MS = 5000;

export async function evalCommand({ positionals: [file], flags, cwd }: CommandLine): Promise<ExitCode> {
  const { model = "", dryRun, format = "text" } = flags;
  if (!model && !dryRun) throw new CouldNotRun("eval needs --model <NAME>, unless it is a --dry-run.");
  const options = { ...flags, target: flags.target as Provider, model, file, cwd };
  const style = { format, cwd, paint: painterFor("stdout") };
  const progress = new ProgressLine();
  const evaluation = await prepareEvaluation(options, (step) => progress.step(step)).finally(() => progress.clear());
  if (dryRun) {
    print(formatDryRun(evaluation.dryRun(), style));
    return 0;
  }

  let status = "";
  // A log has no line to redraw, so it gets a new one now and then.
  const log = isTerminal("stderr") ? undefined : setInterval(() => printError(`toolgen: ${status}`), LOG_EVERY_MS);
  const result = await evaluation
    .run((done, total) => {
      status = `${done} of ${total} replies`;
      progress.step(status);
    })
    .finally(() => {
      clearInterval(log);
      return progress.clear();
    });
  print(formatEvaluation(result, style));
  return result.ok ? 0 : 1;
}

import type { Provider } from "../../eval/apis/index.js";
import { prepareEvaluation } from "../../eval/evaluation.js";
import { formatDryRun, formatEvaluation } from "../../report/evaluation.js";
import { CouldNotRun } from "../../support/could-not-run.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { isAddress, isServer, readSource } from "../input.js";
import { isTerminal, painterFor, print, printError } from "../output.js";
import { ProgressLine } from "../progress.js";

const LOG_EVERY_MS = 5000;

export async function evalCommand(commandLine: CommandLine): Promise<ExitCode> {
  const {
    positionals: [file],
    flags,
    cwd,
  } = commandLine;
  const { model = "", dryRun, format = "text" } = flags;
  if (!model && !dryRun) throw new CouldNotRun("eval needs --model <NAME>, unless it is a --dry-run.");
  const served = flags.tools && isServer(flags.tools) ? await readSource(flags.tools, commandLine) : undefined;
  // A token for the MCP server must not reach the provider.
  const headers = [...((!isAddress(flags.tools) && flags.header) || []), ...(flags.modelHeader ?? [])];
  const options = {
    ...flags,
    headers: Object.fromEntries(headers),
    target: flags.target as Provider,
    model,
    file,
    cwd,
    ...(served && { tools: served.name, served: served.bytes }),
  };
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

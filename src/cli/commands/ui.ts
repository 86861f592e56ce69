import open from "open";
import { Supervisor } from "../../serve/supervisor.js";
import { LiveProject } from "../../ui/live-project.js";
import { servePage } from "../../ui/server.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { print, printError, printFailure } from "../output.js";

export async function uiCommand({ cwd, flags, positionals: args }: CommandLine): Promise<ExitCode> {
  const { config, verbose = false, port = 0 } = flags;
  const supervisor = new Supervisor();
  const project = new LiveProject(supervisor, { cwd, config, verbose, args });
  const address = await servePage(project, port, printFailure);
  const stopped = new Promise<void>((resolve) => {
    supervisor.onSignal = resolve;
  });
  supervisor.handleSignals();
  print(`toolgen ui is at ${address}`);
  printError("Whoever has this address can call your tools. Press Ctrl+C to stop.");
  if (flags.open !== false)
    void open(address).catch(() => printError("No browser opened. Paste the address into one."));
  await stopped;
  project.watcher.close();
  await supervisor.stop();
  return 0;
}

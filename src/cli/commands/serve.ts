import type { Inputs } from "../../disk/disk.js";
import type { HttpServer, RunningServer } from "../../mcp/options.js";
import { Watcher } from "../../project/watch.js";
import { serverIdentity } from "../../serve/project.js";
import { ProjectSource } from "../../serve/project-source.js";
import { Reloader } from "../../serve/reloader.js";
import { CouldNotRun } from "../../support/could-not-run.js";
import { countOf } from "../../support/wording.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { printError, printFailure } from "../output.js";
import { printFindings } from "../print-findings.js";

const WAITING = "Waiting for a change. The tools that last worked, if any, are still served.";

type Start = (source: ProjectSource) => RunningServer | Promise<HttpServer>;

async function transportFor({ cwd, flags: { http: port, host } }: CommandLine): Promise<Start> {
  if (port === undefined) {
    const { serveSourceOnStdio } = await import("../../mcp/stdio.js");
    return (source) => serveSourceOnStdio(source, serverIdentity(cwd));
  }
  const { serveSourceOnHttp } = await import("../../mcp/http.js");
  return (source) => serveSourceOnHttp(source, { ...serverIdentity(cwd), port, host });
}

async function watchProject(
  reloader: Reloader,
  { cwd, flags }: CommandLine,
  isServing: () => boolean,
): Promise<Watcher> {
  const onError = (error: unknown): void => {
    printFailure(error);
    printError(WAITING);
  };
  const rebuild = async (): Promise<readonly Inputs[]> => {
    try {
      const count = await reloader.reload();
      if (count === undefined) printError(WAITING);
      else if (isServing()) printError(`Reloaded ${countOf(count, "tool")}.`);
    } catch (error) {
      // If the attempt failed before it read anything, throwing makes the watcher keep the earlier inputs.
      if (reloader.inputs.length === 0) throw error;
      onError(error);
    }
    return reloader.inputs;
  };
  const watcher = new Watcher({ cwd, config: flags.config, rebuild, onError });
  await watcher.start();
  return watcher;
}

export async function serveCommand(commandLine: CommandLine): Promise<ExitCode> {
  const { cwd, flags } = commandLine;
  if (flags.http !== undefined) {
    // A wrong address is refused before any of the project's code runs.
    const { chooseAddress } = await import("../../mcp/address.js");
    await chooseAddress({ port: flags.http, host: flags.host });
  } else if (flags.host !== undefined) throw new CouldNotRun("--host is for HTTP. Add --http PORT, or leave it out.");

  const { config, verbose = false, watch: isWatching = false } = flags;
  const source = new ProjectSource(isWatching);
  const reloader = new Reloader(source, {
    cwd,
    config,
    verbose,
    watch: isWatching,
    onFindings: (findings) => printFindings(findings, { cwd, verbose, stream: "stderr" }),
  });
  let server: RunningServer | HttpServer | undefined;
  let watcher: Watcher | undefined;
  try {
    // The SDK loads while the worker does.
    const loading = isWatching ? watchProject(reloader, commandLine, () => server !== undefined) : reloader.reload();
    const [loaded, start] = await Promise.all([loading, transportFor(commandLine)]);
    if (loaded === undefined) return 1;
    if (loaded instanceof Watcher) watcher = loaded;

    server = await start(source);
    // The server ends the process on a signal unless another listener exists. This one lets the worker stop first.
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => {});
    printError(`Serving ${countOf(source.size, "tool")} ${"url" in server ? `at ${server.url}` : "on stdio"}`);
    await server.closed;
    return 0;
  } finally {
    watcher?.close();
    await source.stop();
  }
}

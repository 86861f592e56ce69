import { type ListenAddress, resolveAddress } from "../../mcp/address.js";
import { DEFAULT_SHUTDOWN_TIMEOUT_MS, HANG_UP_TIMEOUT_MS } from "../../mcp/shutdown.js";
import { countByKind } from "../../model/resource-or-prompt.js";
import type { Watcher } from "../../project/watch.js";
import { Listener } from "../../serve/listener.js";
import { Reloader } from "../../serve/reloader.js";
import { StdioRelay } from "../../serve/stdio-relay.js";
import { Supervisor } from "../../serve/supervisor.js";
import { CouldNotRun } from "../../support/could-not-run.js";
import type { CommandLine, ExitCode } from "../command-line.js";
import { printError, printFailure } from "../output.js";
import { printFindings } from "../print-findings.js";

const WAITING = "Waiting for a change. The tools that last worked, if any, are still served.";

/** Connects clients to the supervisor's workers, until a signal comes or the client on stdio hangs up. */
async function relayClients(supervisor: Supervisor, address: ListenAddress | undefined): Promise<void> {
  let end: (timeoutMs: number) => void;
  const ending = new Promise<number>((resolve) => {
    end = resolve;
  });
  supervisor.onSignal = () => end(supervisor.current?.worker.server?.shutdownTimeoutMs ?? DEFAULT_SHUTDOWN_TIMEOUT_MS);
  const relay = address ? new Listener(supervisor) : new StdioRelay(supervisor, () => end(HANG_UP_TIMEOUT_MS));
  const place = address && relay instanceof Listener ? `at ${await relay.listen(address)}` : "on stdio";
  const project = supervisor.current?.project;
  const offered = project?.offered ?? project?.tools.map(({ name }) => name) ?? [];
  printError(`Serving ${countByKind(offered)} ${place}`);
  await relay.close(await ending);
}

function watcherOf(reloader: Reloader, supervisor: Supervisor): Watcher {
  return reloader.watcher(
    (names) => {
      if (names === undefined) printError(WAITING);
      else if (supervisor.onSignal) printError(`Reloaded ${countByKind(names)}.`);
    },
    (error) => {
      printFailure(error);
      printError(WAITING);
    },
  );
}

export async function serveCommand({ cwd, flags, positionals: args }: CommandLine): Promise<ExitCode> {
  const { config, verbose = false, watch = false, http: port, host, group: groups, readOnly, search } = flags;
  if (port === undefined && host !== undefined)
    throw new CouldNotRun("--host is for HTTP. Add --http PORT, or leave it out.");
  const address = port === undefined ? undefined : await resolveAddress({ port, host });
  const supervisor = new Supervisor();
  const reloader = new Reloader(supervisor, {
    ...{ cwd, config, verbose, watch, args, search },
    transport: address ?? "stdio",
    selection: groups || readOnly ? { groups, readOnly } : undefined,
    onAnalysis: ({ findings }) => printFindings(findings, { cwd, verbose, stream: "stderr" }),
  });
  const watcher = watch ? watcherOf(reloader, supervisor) : undefined;
  try {
    if (watcher) await watcher.start();
    else if ((await reloader.reload()) === undefined) return 1;
    if (!supervisor.current) await reloader.serveNothing();
    await relayClients(supervisor, address);
    return 0;
  } finally {
    watcher?.close();
    await supervisor.stop();
  }
}

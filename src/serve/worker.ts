// The process that runs a project: the same server that `toolgen/mcp` gives a library user. Its standard output is the
// supervisor's stderr, so nothing that a handler may write can reach the protocol, and a new one is a complete reload.
import { Socket } from "node:net";
import { InMemoryServerEventBus } from "@modelcontextprotocol/server";
import { Importer } from "../loader/importer.js";
import { notifierFor, toServed } from "../mcp/served.js";
import { serveOnStdio } from "../mcp/stdio.js";
import { CouldNotRun } from "../support/could-not-run.js";
import type { Connections } from "./connections.js";
import { answerDirectly } from "./direct-calls.js";
import { loadProject } from "./load.js";
import { CHANNEL_FD, type FromWorker, type LoadReport, type ToWorker, type WorkerProject } from "./messages.js";
import { EXIT_GRACE_MS, explainErrors, logFloatingRejections } from "./project-errors.js";

const sendToSupervisor = process.send?.bind(process);
// Some libraries use `process.send` to talk to a process manager such as PM2. Hidden, it carries only our messages.
delete process.send;
// Ignores the error if the supervisor has ended: the "disconnect" listener handles that.
const tell = (message: FromWorker): void => void sendToSupervisor?.(message, () => {});

const events = new InMemoryServerEventBus();
const notify = notifierFor(events);
let server: { close(timeoutMs: number): unknown } | undefined;
let connections: Connections | undefined;

async function serve(project: WorkerProject, importer: Importer): Promise<NonNullable<LoadReport["server"]>> {
  const { transport, data, verbose, watch = false } = project;
  // Our own modules load first, so that they do not pass through the hooks that compile the project's.
  const http = typeof transport === "object" && { address: transport, ...(await import("./connections.js")) };
  const { tools, options: given } = await loadProject(project, importer, notify);
  // The supervisor takes the signals and waits for calls in flight.
  const options = { ...project.identity, ...given, handleSignals: false, shutdownTimeoutMs: 0 };
  if (data !== undefined) options.data = () => data;
  if (project.search) options.search = true;
  if (project.plain) options.strict = false;
  await explainErrors("start the server", verbose, () => {
    const served = { ...toServed(tools, options, events), mayGrow: watch };
    if (http) server = connections = new http.Connections(tell, watch, served, http.address);
    else if (transport) server = serveOnStdio(served, new Socket({ fd: CHANNEL_FD, allowHalfOpen: true }));
    else process.on("message", answerDirectly(served, tell));
  });
  const { maxMessageBytes, shutdownTimeoutMs } = given;
  return { maxMessageBytes, shutdownTimeoutMs, hasData: !!options.data, hasView: !!options.view };
}

async function loadAndReport(project: WorkerProject): Promise<void> {
  const importer = new Importer();
  const outcome = await serve(project, importer).then(
    (started) => ({ server: started }),
    (error: Error) => ({ failure: error instanceof CouldNotRun ? error.message : String(error.stack) }),
  );
  tell({ kind: "loaded", report: { ...outcome, files: await importer.files() } });
}

process.on("message", async (message: ToWorker, socket) => {
  if (message.kind === "load") void loadAndReport(message.project);
  else if (message.kind === "connection" && socket) connections?.accept(socket as Socket, message);
  else if (message.kind === "retire") connections?.retire(message);
  else if (message.kind === "repeat")
    void connections
      ?.repeat(message.request)
      .then((response) => response.text())
      .catch(() => {});
  else if (message.kind === "announce") {
    await connections?.takenOver;
    for (const announce of [notify.toolsChanged, notify.resourcesChanged, notify.promptsChanged]) announce();
  }
});

process.on("disconnect", () => {
  void server?.close(0);
  setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
});

logFloatingRejections();

// Node's own report would start with the compiled module, which tsx writes as one line.
process.on("uncaughtException", (error) => {
  if (process.listenerCount("uncaughtException") > 1) return;
  console.error("toolgen: the tools' code threw outside any call:", error);
  process.exit(1);
});

// Terminals and service managers signal the whole group. The supervisor lets calls finish, and then disconnects.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});

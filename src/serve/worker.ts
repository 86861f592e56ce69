// The process that runs a project: the same server that `toolgen/mcp` gives a library user. Its standard output is the
// supervisor's stderr, so nothing that a handler may write can reach the protocol, and a new one is a complete reload.
import { Socket } from "node:net";
import { Importer } from "../disk/importer.js";
import type { HttpServer, RunningServer } from "../mcp/options.js";
import { toToolSource } from "../mcp/source.js";
import { serveSourceOnStdio } from "../mcp/stdio.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { loadProject } from "./load.js";
import { CHANNEL_FD, type LoadReport, type ToWorker, type WorkerProject, type WorkerServer } from "./messages.js";
import { EXIT_GRACE_MS, explainErrors, logFloatingRejections } from "./project-errors.js";

const sendToSupervisor = process.send?.bind(process);
// Some libraries use `process.send` to talk to a process manager such as PM2. Hidden, it carries only our messages.
delete process.send;

const changeListeners = new Set<() => void>();
let server: RunningServer | HttpServer | undefined;

function subscribe(onChange: () => void): () => void {
  changeListeners.add(onChange);
  return () => changeListeners.delete(onChange);
}

async function serve(project: WorkerProject, importer: Importer): Promise<WorkerServer> {
  const { address, data, verbose } = project;
  // Our own modules load first, so that they do not pass through the hooks that compile the project's.
  const http = address && (await import("../mcp/http.js"));
  const { tools, options: given } = await loadProject(project, importer);
  // The supervisor takes the signals and waits for calls in flight.
  const options = { ...project.identity, ...given, handleSignals: false, shutdownTimeoutMs: 0 };
  if (data !== undefined) options.data = () => data;
  if (project.plain) options.strict = false;
  const source = { ...toToolSource(tools, options.strict), ...(project.watch && { subscribe }) };
  server = await explainErrors("start the server", verbose, () =>
    http
      ? http.serveSourceOnHttp(source, { ...options, port: 0 }, address)
      : serveSourceOnStdio(source, options, new Socket({ fd: CHANNEL_FD, allowHalfOpen: true })),
  );
  const { maxMessageBytes, shutdownTimeoutMs, cors } = given;
  return {
    url: (server as Partial<HttpServer>).url,
    maxMessageBytes,
    shutdownTimeoutMs,
    cors,
    hasData: !!options.data,
    hasView: !!options.view,
  };
}

async function loadAndReport(project: WorkerProject): Promise<void> {
  const importer = new Importer();
  const outcome = await serve(project, importer).then(
    (started) => ({ server: started }),
    (error: Error) => ({ failure: error instanceof CouldNotRun ? error.message : String(error.stack) }),
  );
  const report: LoadReport = { ...outcome, files: await importer.files() };
  // Ignores the error if the supervisor has ended: the "disconnect" listener handles that.
  sendToSupervisor?.(report, () => {});
}

process.on("message", (message: ToWorker) => {
  if (message.kind === "load") void loadAndReport(message.project);
  else for (const onChange of changeListeners) onChange();
});

process.on("disconnect", () => {
  void server?.close();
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

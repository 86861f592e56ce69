// The process that runs a project's handlers. Its standard output is the parent's stderr, so nothing that a handler
// or a program it starts may write can reach the protocol, and a new one is a complete reload.
import { type ToolSource, toToolSource } from "../mcp/source.js";
import type { Progress } from "../runtime/types.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { Importer } from "./importer.js";
import { loadToolset } from "./load.js";
import type { FromWorker, ToWorker, WorkerProject } from "./messages.js";

/** Time for handlers to finish a write once the parent has gone. */
const EXIT_GRACE_MS = 500;

const sendToParent = process.send?.bind(process);
// Some libraries use `process.send` to talk to a process manager such as PM2. Hidden, it carries only our messages.
delete process.send;

const running = new Map<number, AbortController>();
let source: ToolSource;

function send(message: FromWorker): void {
  // Ignores the error if the parent has ended: the "disconnect" listener handles that.
  sendToParent?.(message, () => {});
}

async function load(project: WorkerProject): Promise<void> {
  const importer = new Importer();
  let failure: string | undefined;
  try {
    source = toToolSource(await loadToolset(project, importer));
  } catch (error) {
    if (!(error instanceof CouldNotRun)) throw error;
    failure = error.message;
  }
  send({ kind: "loaded", report: { failure, files: await importer.files() } });
}

async function call({ id, name, args, wantsProgress }: Extract<ToWorker, { kind: "call" }>): Promise<void> {
  const controller = new AbortController();
  running.set(id, controller);
  const onProgress = wantsProgress ? (progress: Progress): void => send({ kind: "progress", id, progress }) : undefined;
  const outcome = await source.call(name, args, { signal: controller.signal, onProgress });
  running.delete(id);
  send({ kind: "outcome", id, outcome });
}

process.on("message", (message: ToWorker) => {
  if (message.kind === "load") void load(message.project);
  else if (message.kind === "call") void call(message);
  else running.get(message.id)?.abort();
});

process.on("disconnect", () => {
  for (const controller of running.values()) controller.abort();
  setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
});

// Node's own report would start with the compiled module, which tsx writes as one line.
process.on("uncaughtException", (error) => {
  if (process.listenerCount("uncaughtException") > 1) return;
  console.error("toolgen: the tools' code threw outside any call:", error);
  process.exit(1);
});

// Terminals and service managers signal the whole group. The parent lets calls finish, and then disconnects.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});

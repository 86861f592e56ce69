import { type ChildProcess, fork } from "node:child_process";
import { InFlight } from "../mcp/in-flight.js";
import type { CallOutcome, SourceCallOptions } from "../mcp/source.js";
import { DEFAULT_LIMITS, tooDeep } from "../runtime/limits.js";
import { presentError } from "../runtime/present.js";
import type { FromWorker, LoadReport, ToWorker, WorkerProject } from "./messages.js";

const STDERR = 2;
/** A worker ends by itself soon after it is disconnected, unless a handler never yields. */
const KILL_AFTER_MS = 1500;
/** Deeper arguments could overflow the stack while being serialised. The toolset's own limit is far lower. */
const DEEPEST_SENT = 512;

interface PendingCall {
  settle(outcome: CallOutcome): void;
  onProgress: SourceCallOptions["onProgress"];
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((member) => isDeeperThan(member, levels - 1));
}

/** The parent's side of a worker. It starts at once, so that it is ready by the time the project has been read. */
export class ToolProcess {
  /** How it ended, once it has. */
  ending: string | undefined;
  private readonly child: ChildProcess;
  private readonly ended: Promise<void>;
  private readonly calls = new InFlight<number, PendingCall>();
  private onLoaded: ((report: LoadReport) => void) | undefined;
  private lastId = 0;

  constructor() {
    // With JSON serialisation, 1e999 would reach the worker as null, and not as the Infinity that it must refuse.
    this.child = fork(new URL("../serve/worker.js", import.meta.url), {
      stdio: ["ignore", STDERR, STDERR, "ipc"],
      serialization: "advanced",
    });
    this.child.on("message", (message: FromWorker) => this.receive(message));
    this.ended = new Promise<string>((resolve) => {
      this.child.on("error", (error) => resolve(`failed (${error.message})`));
      // One more turn lets the messages that it sent before it ended arrive.
      this.child.on("exit", (code, signal) => setImmediate(resolve, `ended with ${signal ?? `exit code ${code}`}`));
    }).then((ending) => {
      this.ending = ending;
      const outcome = presentError(`The tool's process ${ending} during the call.`);
      for (const call of this.calls.values()) call.settle(outcome);
    });
  }

  load(project: WorkerProject): Promise<LoadReport> {
    return new Promise((resolve) => {
      this.onLoaded = resolve;
      this.send({ kind: "load", project });
      void this.ended.then(() =>
        resolve({ failure: `the process ${this.ending} while the tools' modules were loading`, files: [] }),
      );
    });
  }

  async call(name: string, args: unknown, { signal, onProgress }: SourceCallOptions): Promise<CallOutcome> {
    if (this.ending !== undefined) return presentError(`The tool's process ${this.ending} before the call.`);
    if (signal?.aborted) return presentError("The call was cancelled.");
    if (isDeeperThan(args, DEEPEST_SENT)) return presentError(`The arguments are ${tooDeep(DEFAULT_LIMITS).message}.`);
    const id = ++this.lastId;
    const cancel = (): void => this.send({ kind: "cancel", id });
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise((settle) => {
        this.calls.set(id, { settle, onProgress });
        this.send({ kind: "call", id, name, args, wantsProgress: onProgress !== undefined });
      });
    } finally {
      signal?.removeEventListener("abort", cancel);
      this.calls.delete(id);
    }
  }

  /** Stops once the calls in flight have been answered. */
  async retire(): Promise<void> {
    await this.calls.settled(Number.POSITIVE_INFINITY);
    await this.stop();
  }

  /** Aborts the calls in flight, and resolves when the process has ended. */
  async stop(): Promise<void> {
    if (this.child.connected) this.child.disconnect();
    const timer = setTimeout(() => this.child.kill("SIGKILL"), KILL_AFTER_MS);
    await this.ended;
    clearTimeout(timer);
  }

  private send(message: ToWorker): void {
    // Ignores the error if the worker has ended: its exit settles every pending call.
    this.child.send(message, () => {});
  }

  private receive(message: FromWorker): void {
    if (message.kind === "loaded") this.onLoaded?.(message.report);
    else if (message.kind === "progress") this.calls.get(message.id)?.onProgress?.(message.progress);
    else this.calls.get(message.id)?.settle(message.outcome);
  }
}

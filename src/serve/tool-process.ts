import { type ChildProcess, fork } from "node:child_process";
import { EventEmitter } from "node:events";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { InFlight } from "../mcp/in-flight.js";
import { limitMessages } from "../mcp/message-limit.js";
import type { Progress } from "../runtime/types.js";
import {
  CHANNEL_FD,
  type Elicitation,
  type FromWorker,
  type LoadReport,
  type ToWorker,
  type WorkerAnswer,
  type WorkerProject,
} from "./messages.js";

const STDERR = 2;
/** A worker ends by itself soon after it is disconnected, unless a handler never yields. */
const KILL_AFTER_MS = 1500;
/** How long after a worker's exit its last messages may still arrive. */
const LAST_MESSAGES_MS = 200;
/** A worker that is silent for this long after a cancellation is stuck in its handler. */
const STUCK_AFTER_MS = 2000;

export interface RequestListeners {
  onProgress?(progress: Progress): void;
  /** Gives the filled form, or undefined to decline. If it throws, the request fails with its message. */
  onQuestion?(question: Elicitation): Promise<object | undefined>;
  signal?: AbortSignal;
}

/** The supervisor's side of a worker. It starts at once, so that it is ready by the time the project has been read. */
export class ToolProcess extends EventEmitter<{ message: [FromWorker] }> {
  /** How it ended, once it has. */
  ending: string | undefined;
  /** Known once it has loaded. */
  server: LoadReport["server"];
  readonly ended: Promise<string>;
  /** The requests that it has yet to answer. Each has the function to call, with the reason, if it never will. */
  readonly requests = new InFlight<unknown, (reason: string) => void>();
  /** The cancelled requests that it has yet to answer. If it is stuck and must be killed, any new request dies with it. */
  readonly cancelled = new InFlight<number, true>();
  /** Takes messages for its server, one to a line. */
  readonly channel: Duplex;
  /** Its server's messages, one to a chunk. */
  readonly lines = limitMessages(Number.POSITIVE_INFINITY, () => {});
  private readonly child: ChildProcess;
  private lastId = 0;

  constructor() {
    super();
    this.setMaxListeners(0);
    this.child = fork(new URL("../serve/worker.js", import.meta.url), {
      stdio: ["ignore", STDERR, STDERR, "overlapped", "ipc"],
      serialization: "advanced",
    });
    this.child.on("message", (message: FromWorker) => this.emit("message", message));
    this.channel = this.child.stdio[CHANNEL_FD] as Duplex;
    // A write fails if the worker has ended, and its exit then settles every request.
    this.channel.on("error", () => {}).pipe(this.lines);
    this.ended = new Promise<string>((resolve) => {
      this.child.on("error", (error) => resolve(`failed (${error.message})`));
      this.child.on("exit", (code, signal) => {
        const end = (): void => void setImmediate(resolve, `ended with ${signal ?? `exit code ${code}`}`);
        if (this.channel.closed) return end();
        this.channel.on("close", end);
        setTimeout(end, LAST_MESSAGES_MS);
      });
    }).then((ending) => {
      this.ending = ending;
      for (const [key, fail] of this.requests) {
        fail(`The tool's process ${ending} during the call.`);
        this.requests.delete(key);
      }
      return ending;
    });
  }

  async load(project: WorkerProject): Promise<LoadReport> {
    const report = await new Promise<LoadReport>((resolve) => {
      this.once("message", (message) => message.kind === "loaded" && resolve(message.report));
      this.send({ kind: "load", project });
      void this.ended.then((ending) =>
        resolve({ failure: `the process ${ending} while the tools' modules were loading`, files: [] }),
      );
    });
    this.server = report.server;
    return report;
  }

  /** For `call` and `ui`: has the server's handler of `method` answer. */
  request<Result>(method: string, params: object, listeners: RequestListeners = {}): Promise<WorkerAnswer<Result>> {
    const { onProgress, onQuestion, signal } = listeners;
    const id = ++this.lastId;
    let stuck: NodeJS.Timeout | undefined;
    return new Promise((resolve) => {
      const settle = (answer: WorkerAnswer<unknown>): void => {
        clearTimeout(stuck);
        this.off("message", receive).requests.delete(id);
        this.cancelled.delete(id);
        signal?.removeEventListener("abort", cancel);
        resolve(answer as WorkerAnswer<Result>);
      };
      const cancel = (): void => {
        this.send({ kind: "cancel", id });
        this.cancelled.set(id, true);
        stuck = setTimeout(() => this.kill(), STUCK_AFTER_MS);
      };
      const receive = (message: FromWorker): void => {
        if (!("id" in message) || message.id !== id) return;
        if (message.kind === "result") settle(message.answer);
        else if (message.kind === "progress") onProgress?.(message.progress);
        else if (message.kind === "question")
          onQuestion?.(message.question).then(
            (content) => this.send({ kind: "answer", id, content }),
            (error: Error) => settle({ failure: error.message }),
          );
      };
      if (this.ending !== undefined) return settle({ failure: `The tool's process ${this.ending} before the call.` });
      if (signal?.aborted) return settle({ failure: "The call was cancelled." });
      signal?.addEventListener("abort", cancel);
      this.on("message", receive).requests.set(id, (failure) => settle({ failure }));
      this.send({ kind: "request", id, method, params });
    });
  }

  /** Waits up to `timeoutMs` for the requests in flight, aborts the rest, and resolves when the process has ended. */
  async stop(timeoutMs = 0): Promise<void> {
    await this.requests.settled(timeoutMs);
    if (this.child.connected) this.child.disconnect();
    const timer = setTimeout(() => this.kill(), this.server ? KILL_AFTER_MS : 0);
    await this.ended;
    clearTimeout(timer);
  }

  kill(): void {
    this.child.kill("SIGKILL");
  }

  /** Sending fails if the worker has ended, and its exit then settles every request. */
  send(message: ToWorker, socket?: Socket): void {
    this.child.send(message, socket, { keepOpen: true }, () => {});
  }
}

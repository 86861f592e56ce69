import { type ChildProcess, fork } from "node:child_process";
import type { Duplex } from "node:stream";
import { InFlight } from "../mcp/in-flight.js";
import { limitMessages } from "../mcp/message-limit.js";
import { CHANNEL_FD, type LoadReport, type ToWorker, type WorkerProject, type WorkerServer } from "./messages.js";

const STDERR = 2;
/** A worker ends by itself soon after it is disconnected, unless a handler never yields. */
const KILL_AFTER_MS = 1500;
/** How long after a worker's exit its last messages may still arrive. */
const LAST_MESSAGES_MS = 200;

/** The supervisor's side of a worker. It starts at once, so that it is ready by the time the project has been read. */
export class ToolProcess {
  /** How it ended, once it has. */
  ending: string | undefined;
  /** Known once it has loaded. */
  server: WorkerServer | undefined;
  readonly ended: Promise<string>;
  /** The requests that it has yet to answer. Each has the function to call, with the reason, if it never will. */
  readonly requests = new InFlight<unknown, (reason: string) => void>();
  /** Takes messages for its server, one to a line. */
  readonly channel: Duplex;
  /** Its server's messages, one to a chunk. */
  readonly lines = limitMessages(Number.POSITIVE_INFINITY, () => {});
  private readonly child: ChildProcess;

  constructor() {
    this.child = fork(new URL("../serve/worker.js", import.meta.url), {
      stdio: ["ignore", STDERR, STDERR, "overlapped", "ipc"],
      serialization: "advanced",
    });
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
      this.child.once("message", resolve);
      this.send({ kind: "load", project });
      void this.ended.then((ending) =>
        resolve({ failure: `the process ${ending} while the tools' modules were loading`, files: [] }),
      );
    });
    this.server = report.server;
    return report;
  }

  /** Has its server tell the clients that listen that its lists have changed. */
  announce(): void {
    this.send({ kind: "announce" });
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

  private send(message: ToWorker): void {
    this.child.send(message, () => {});
  }
}

import { Worker } from "node:worker_threads";
import { escapeLine } from "../report/escape.js";
import { isTerminal, write } from "./output.js";

export const CLEAR_LINE = "\r\x1b[K";
export const QUIET_MS = 1000;

export function formatDuration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

/**
 * A line on the terminal that names the current step, once a run has taken over a second.
 * A worker thread draws it, since the compiler blocks the main thread for as long as a step takes.
 */
export class ProgressLine {
  startedAt = Date.now() - process.uptime() * 1000;
  private worker: Worker | undefined;

  step(name: string): void {
    if (!isTerminal("stderr")) return;
    const script = new URL("../cli/progress-worker.js", import.meta.url);
    // If the worker fails, the run goes on without the line.
    this.worker ??= new Worker(script, { workerData: this.startedAt, execArgv: [] }).on("error", () => {});
    this.worker.postMessage(escapeLine(name));
  }

  /** Wipes the line. Nothing more is drawn until the next step. */
  async clear(): Promise<void> {
    if (!this.worker) return;
    await this.worker.terminate();
    this.worker = undefined;
    if (Date.now() - this.startedAt >= QUIET_MS) write("stderr", CLEAR_LINE);
  }
}

import { Worker } from "node:worker_threads";
import { isTerminal } from "../report/colour.js";
import { escapeLine } from "../report/escape.js";
import { write } from "./output.js";
import { CLEAR_LINE, formatDuration, LineState, type ProgressMessage } from "./progress-line.js";

/**
 * A line on the terminal that names the current step, once a run has taken over a second.
 * A thread of its own draws it, since the compiler holds this one for as long as a step takes.
 */
export class Progress {
  private readonly state = new Int32Array(new SharedArrayBuffer(4));
  private startedAt = performance.timeOrigin;
  private worker: Worker | undefined;

  restart(): void {
    this.startedAt = Date.now();
  }

  elapsed(): string {
    return formatDuration(Date.now() - this.startedAt);
  }

  step(name: string): void {
    if (!isTerminal("stderr")) return;
    if (!this.worker) {
      this.worker = new Worker(new URL("../cli/progress-worker.js", import.meta.url), {
        workerData: this.state,
        execArgv: [],
      });
      // The run matters more than its progress line.
      this.worker.on("error", () => {}).unref();
    }
    Atomics.compareExchange(this.state, 0, LineState.off, LineState.blank);
    this.worker.postMessage({ step: escapeLine(name), startedAt: this.startedAt } satisfies ProgressMessage);
  }

  /** Wipes the line. Nothing more is drawn until the next step. */
  clear(): void {
    for (;;) {
      const state = Atomics.load(this.state, 0);
      if (state === LineState.drawing) Atomics.wait(this.state, 0, state);
      else if (Atomics.compareExchange(this.state, 0, state, LineState.off) === state) {
        if (state === LineState.shown) write("stderr", CLEAR_LINE);
        return;
      }
    }
  }
}

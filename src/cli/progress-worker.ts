import fs from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { CLEAR_LINE, formatDuration, LineState, type ProgressMessage } from "./progress-line.js";

const QUIET_MS = 1000;
const REDRAW_MS = 100;
// With wrapping off, the line cannot spill onto a second row that would not be wiped.
const WRAP_OFF = "\x1b[?7l";
const WRAP_ON = "\x1b[?7h";

const state: Int32Array = workerData;
let timer: NodeJS.Timeout | undefined;

function draw({ step, startedAt }: ProgressMessage): void {
  const before = Atomics.load(state, 0);
  const elapsed = Date.now() - startedAt;
  if (before === LineState.off) clearInterval(timer);
  else if (elapsed >= QUIET_MS && Atomics.compareExchange(state, 0, before, LineState.drawing) === before) {
    try {
      // A worker's process.stderr would wait for the main thread.
      fs.writeSync(2, `${CLEAR_LINE}${WRAP_OFF}toolgen: ${step}... ${formatDuration(elapsed)}${WRAP_ON}`);
    } finally {
      Atomics.store(state, 0, LineState.shown);
      Atomics.notify(state, 0);
    }
  }
}

parentPort?.on("message", (message: ProgressMessage) => {
  clearInterval(timer);
  timer = setInterval(draw, REDRAW_MS, message);
});

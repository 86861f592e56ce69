import fs from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { CLEAR_LINE, formatDuration, QUIET_MS } from "./progress.js";

const REDRAW_MS = 100;
// With wrapping off, the line cannot spill onto a second row that would not be wiped.
const WRAP_OFF = "\x1b[?7l";
const WRAP_ON = "\x1b[?7h";

const startedAt: number = workerData;
let step = "";

parentPort?.on("message", (name: string) => {
  step = name;
});

setInterval(() => {
  const elapsed = Date.now() - startedAt;
  if (elapsed < QUIET_MS) return;
  // A worker's process.stderr would wait for the main thread.
  fs.writeSync(2, `${CLEAR_LINE}${WRAP_OFF}toolgen: ${step}... ${formatDuration(elapsed)}${WRAP_ON}`);
}, REDRAW_MS);

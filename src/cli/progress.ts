import { isTerminal } from "./colour.js";
import { escapeLine } from "./escape.js";
import { write } from "./output.js";

const QUIET_MS = 1000;
const CLEAR_LINE = "\r\x1b[K";
// With wrapping off, a long line cannot spill onto a second row that would not be cleared.
const WRAP_OFF = "\x1b[?7l";
const WRAP_ON = "\x1b[?7h";

/** A line on the terminal that names the current step, once a run has taken over a second. */
export class Progress {
  /** 0 is the start of the process. */
  private startedAt = 0;
  private isShown = false;

  restart(): void {
    this.startedAt = performance.now();
  }

  elapsed(): string {
    const milliseconds = performance.now() - this.startedAt;
    return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
  }

  step(name: string): void {
    if (performance.now() - this.startedAt < QUIET_MS || !isTerminal("stderr")) return;
    write("stderr", `${CLEAR_LINE}${WRAP_OFF}toolgen: ${escapeLine(name)}... ${this.elapsed()}${WRAP_ON}`);
    this.isShown = true;
  }

  clear(): void {
    if (this.isShown) write("stderr", CLEAR_LINE);
    this.isShown = false;
  }
}

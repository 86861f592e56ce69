import { colourText, type Paint, withoutColour } from "../report/colour.js";
import { escapeLines } from "../report/escape.js";
import { CouldNotRun } from "../support/could-not-run.js";

export type StreamName = "stdout" | "stderr";

let writeFailure: Error | undefined;

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader that stops early, as `head` does, is not a failure.
  if (error.code !== "EPIPE" && error.code !== "ECONNRESET") writeFailure ??= error;
});
// There is nowhere to report that standard error has failed.
process.stderr.on("error", () => {});

export function isTerminal(name: StreamName): boolean {
  return process[name].isTTY === true && process.env.TERM !== "dumb";
}

/** Colours only on a terminal, and never under NO_COLOR. */
export function painterFor(name: StreamName): Paint {
  return isTerminal(name) && !process.env.NO_COLOR ? colourText : withoutColour;
}

/** Writes exactly as given. Escape users' text first (report/escape.ts). */
export function write(name: StreamName, data: string | Uint8Array): void {
  process[name].write(data);
}

/** Prints a line of the command's result. */
export function print(text: string): void {
  write("stdout", `${text}\n`);
}

/** Prints a line that is not the command's result: a failure, a status or a note. */
export function printError(text: string): void {
  write("stderr", `${text}\n`);
}

/** Prints an expected failure as its message, and anything else, which is a bug, with its stack. */
export function printFailure(error: unknown): void {
  if (error instanceof CouldNotRun) printError(`toolgen: ${escapeLines(error.message)}`);
  else printError(`toolgen: internal error\n${escapeLines((error instanceof Error && error.stack) || String(error))}`);
}

function drained(name: StreamName): Promise<void> {
  return new Promise((resolve) => {
    const stream = process[name];
    // A failed write reports its error a tick later.
    if (stream.writableLength === 0) setImmediate(resolve);
    else stream.write("", () => setImmediate(resolve));
  });
}

/** Waits until both streams have taken everything, and says whether the result really was written. */
export async function drainOutput(): Promise<boolean> {
  await drained("stdout");
  if (writeFailure) printError(`toolgen: cannot write to standard output (${writeFailure.message})`);
  await drained("stderr");
  return writeFailure === undefined;
}

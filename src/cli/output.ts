export type StreamName = "stdout" | "stderr";

const guarded = new Set<StreamName>();
let writeFailure: Error | undefined;

function guardedStream(name: StreamName): NodeJS.WriteStream {
  if (!guarded.has(name)) {
    guarded.add(name);
    // A reader that stops early, as `head` does, is not a failure.
    process[name].on("error", (error: NodeJS.ErrnoException) => {
      if (name === "stdout" && error.code !== "EPIPE" && error.code !== "ECONNRESET") writeFailure ??= error;
    });
  }
  return process[name];
}

/** Writes exactly as given. Escape users' text first (escape.ts). */
export function write(name: StreamName, data: string | Uint8Array): void {
  guardedStream(name).write(data);
}

/** Prints a line of the command's result. */
export function print(text: string): void {
  write("stdout", `${text}\n`);
}

/** Prints a line that is not the command's result: a failure, a status or a note. */
export function printError(text: string): void {
  write("stderr", `${text}\n`);
}

function drained(name: StreamName): Promise<void> {
  return new Promise((resolve) => {
    const stream = guardedStream(name);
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

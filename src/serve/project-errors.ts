import { inspect } from "node:util";
import { relativePath } from "../disk/files.js";
import { throwSite } from "../loader/throw-site.js";
import { CouldNotRun } from "../support/could-not-run.js";

/** Time for aborted handlers to finish a write before their process exits. */
export const EXIT_GRACE_MS = 500;

export const displayPath = (file: string): string => relativePath(process.cwd(), file);

export function explainError(action: string, verbose: boolean, error: unknown): CouldNotRun {
  if (error instanceof CouldNotRun) return error;
  if (verbose || !(error instanceof Error)) return new CouldNotRun(`cannot ${action}: ${inspect(error)}`);
  const place = throwSite(error.stack ?? "");
  return new CouldNotRun(`cannot ${action}: ${error.message}${place ? ` (thrown at ${place})` : ""}`);
}

/** Runs the project's own code, and explains whatever that throws. */
export async function explainErrors<T>(action: string, verbose: boolean, step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    throw explainError(action, verbose, error);
  }
}

/** Node would end the process, and with it every other call, over a promise that one handler forgot to await. */
export function logFloatingRejections(): void {
  process.on("unhandledRejection", (reason) => {
    if (process.listenerCount("unhandledRejection") > 1) return;
    console.error("toolgen: a promise was rejected, and nothing awaits it:", reason);
  });
}

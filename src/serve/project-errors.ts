import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import { relativePath } from "../disk/files.js";
import { CouldNotRun } from "../support/could-not-run.js";

/** Time for aborted handlers to finish a write before their process exits. */
export const EXIT_GRACE_MS = 500;

/** In a bundle this holds the bundle itself, in whose one long line no place would help. */
const OWN_CODE = fileURLToPath(new URL("..", import.meta.url));
const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+):(\d+):(\d+)\)?$/gm;

export const displayPath = (file: string): string => relativePath(process.cwd(), file);

export const isInNodeModules = (file: string): boolean => /[\\/]node_modules[\\/]/.test(file);

/** The innermost place in the project's own code that an error passed through. */
function throwSite(stack: string): string | undefined {
  for (const [, name = "", line, column] of stack.matchAll(FRAME)) {
    const file = name.startsWith("file:") ? fileURLToPath(name) : name;
    if (/^(node:|data:|<)/.test(file) || isInNodeModules(file) || file.startsWith(OWN_CODE)) continue;
    return `${displayPath(file)}:${line}:${column}`;
  }
  return undefined;
}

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

import fs from "node:fs";
import path from "node:path";
import { escapeLines } from "../report/escape.js";
import { CouldNotRun } from "../support/could-not-run.js";
import type { ExitCode } from "./invocation.js";
import { print, printError } from "./output.js";
import { parseCommandLine } from "./parse.js";
import type { Replay } from "./replay.js";
import { commands } from "./table.js";

function enterFolder(folder: string): void {
  try {
    process.chdir(folder);
  } catch {
    const cause = fs.existsSync(folder) ? "is not a folder that can be entered" : "does not exist";
    throw new CouldNotRun(`--cwd: ${path.resolve(folder)} ${cause}`);
  }
}

async function dispatch(args: readonly string[], replay: Replay | undefined): Promise<ExitCode> {
  const request = parseCommandLine(args);
  if (request.kind === "help") {
    const { helpText } = await import("./help.js");
    print(helpText(request.command));
    return 0;
  }
  if (request.kind === "version") {
    const { version } = await import("../project/version.js");
    print(version());
    return 0;
  }
  const { command, positionals, flags } = request;
  if (flags.cwd !== undefined) enterFolder(flags.cwd);
  const { run } = await commands[command].load();
  return run({ positionals, flags, cwd: process.cwd(), replay });
}

/** Prints an expected failure as its message, and anything else, which is a bug, with its stack. */
export function printFailure(error: unknown): void {
  if (error instanceof CouldNotRun) printError(`toolgen: ${escapeLines(error.message)}`);
  else printError(`toolgen: internal error\n${escapeLines((error instanceof Error && error.stack) || String(error))}`);
}

export async function main(args: readonly string[], replay: Replay | undefined): Promise<ExitCode> {
  try {
    return await dispatch(args, replay);
  } catch (error) {
    printFailure(error);
    return 2;
  }
}

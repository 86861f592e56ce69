import fs from "node:fs";
import path from "node:path";
import { CouldNotRun } from "../support/could-not-run.js";
import type { ExitCode } from "./command-line.js";
import { printFailure, write } from "./output.js";
import { parseCommandLine } from "./program.js";

function enterFolder(folder: string): void {
  try {
    process.chdir(folder);
  } catch {
    const cause = fs.existsSync(folder) ? "is not a folder that can be entered" : "does not exist";
    throw new CouldNotRun(`--cwd: ${path.resolve(folder)} ${cause}`);
  }
}

async function runCommand(args: readonly string[]): Promise<ExitCode> {
  const request = parseCommandLine(args);
  if ("text" in request) {
    write("stdout", request.text);
    return 0;
  }
  const { spec, ...commandLine } = request;
  if (commandLine.flags.cwd !== undefined) enterFolder(commandLine.flags.cwd);
  const run = await spec.load();
  return run({ ...commandLine, cwd: process.cwd() });
}

/** Runs one command line to its end, and prints whatever goes wrong. */
export function main(args: readonly string[]): Promise<ExitCode> {
  return runCommand(args).catch((error: unknown) => {
    printFailure(error);
    return 2;
  });
}

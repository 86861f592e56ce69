import fs from "node:fs";
import path from "node:path";
import { Analyser } from "../project/analyse.js";
import { checkGenerateOptions } from "../project/config-check.js";
import type { GenerateOptions, GenerateResult } from "../project/options.js";
import { planForWriting } from "../project/plan.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { runPlan } from "./run.js";

/** A command gets a real path from process.cwd(), and its function must give the same result. */
export function realFolder(cwd: string = "."): string {
  const folder = path.resolve(cwd);
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new CouldNotRun(`${folder} is not a folder`);
  return fs.realpathSync(folder);
}

/**
 * Does what `toolgen gen` does, and prints nothing. Findings come back in the result.
 * Where the command exits with 2, it rejects with `CouldNotRun`.
 */
export async function generate(options: GenerateOptions = {}): Promise<GenerateResult> {
  const mistakes = checkGenerateOptions(options);
  if (mistakes.length > 0) throw new CouldNotRun(mistakes.join("\n"));
  const plan = planForWriting({ ...options, cwd: realFolder(options.cwd) });
  return (await runPlan(plan, options, new Analyser())).result;
}

import { realFolder } from "../generate/generate.js";
import { checkOptions } from "../project/config-check.js";
import type { Schema } from "../schema/schema.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { apis } from "./apis/index.js";
import type { EvaluateOptions, EvaluateResult } from "./types.js";

const TEXT: Schema = { type: "string", minLength: 1 };

const OPTIONS: Record<keyof EvaluateOptions, Schema> = {
  ...{ model: TEXT, file: TEXT, cwd: TEXT, config: TEXT, tools: TEXT, baseUrl: TEXT, against: TEXT },
  target: { enum: Object.keys(apis) },
  strict: { type: "boolean" },
  cache: { type: "boolean" },
  runs: { type: "integer", minimum: 1, maximum: 1000 },
  concurrency: { type: "integer", minimum: 1, maximum: 1000 },
  timeout: { type: "number", exclusiveMinimum: 0, maximum: 300 },
  minPass: { type: "number", minimum: 0, maximum: 1 },
  env: { type: "object" },
  set: { type: "object" },
  headers: { type: "object", additionalProperties: { type: "string", pattern: "^[ -~]*$" } },
};

/** Does what `toolgen eval` does, and prints nothing. Where the command exits with 2, it rejects with `CouldNotRun`. */
export async function evaluate(options: EvaluateOptions): Promise<EvaluateResult> {
  const mistakes = checkOptions(options ?? {}, OPTIONS, ["target", "model"]);
  if (mistakes.length > 0) throw new CouldNotRun(mistakes.join("\n"));
  // Whoever imports only `generate` or `lint` should not wait for the validator to load.
  const { prepareEvaluation } = await import("./evaluation.js");
  return (await prepareEvaluation({ ...options, cwd: realFolder(options.cwd) })).run();
}

import path from "node:path";
import type { Finding } from "../model/finding.js";
import { CouldNotRun } from "../support/could-not-run.js";
import type { TargetName } from "../targets/index.js";
import { checkTargetName } from "../targets/registry.js";
import type { RuleSettings } from "./findings.js";
import { review } from "./review.js";

export interface LintOptions {
  /** What findings call the input. Nothing is read from it or written to it. Default: `<stdin>`. */
  file?: string;
  /** Whose rules apply. Default: the provider whose envelope each definition is in. */
  target?: TargetName;
  /** Hold every definition to strict mode, not only those with `"strict": true`. */
  strict?: boolean;
  /** Make the mechanical repairs first, and give the result as `fixed`. */
  fix?: boolean;
  /** Severities, as under `rules` in the configuration. */
  rules?: RuleSettings;
}

export interface LintResult {
  /** With `fix`, what remains, at its place in `fixed`. */
  findings: Finding[];
  /** With `fix`: the whole text, changed or not. */
  fixed?: string;
}

/** Checks tool definitions written in JSON. Throws if `source` is not JSON or is past a size limit. */
export function lint(source: string | Uint8Array, options: LintOptions = {}): LintResult {
  if (typeof source !== "string" && !ArrayBuffer.isView(source)) {
    throw new CouldNotRun("lint takes JSON text or its bytes; pass parsed definitions through JSON.stringify");
  }
  if (options.target !== undefined) checkTargetName(options.target);
  const file = options.file === undefined ? "<stdin>" : path.resolve(options.file);
  const { findings, text, encoding } = review(source, { ...options, file, cwd: process.cwd() });
  return options.fix ? { findings, fixed: encoding.bom ? `\uFEFF${text}` : text } : { findings };
}

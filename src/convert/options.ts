import type { RuleSettings } from "../lint/findings.js";
import type { Finding } from "../model/finding.js";
import type { JsonObject } from "../support/json.js";
import type { TargetName } from "../targets/index.js";

export interface ConvertOptions {
  target: TargetName;
  /** Write the definitions in the target's strict mode. */
  strict?: boolean | undefined;
  /** What findings call the input. Nothing is read from it or written to it. Default: `<stdin>`. */
  file?: string | undefined;
  /** Severities, as under `rules` in the configuration. */
  rules?: RuleSettings | undefined;
}

export interface ConvertResult {
  /** False if any finding is an error. */
  ok: boolean;
  /** The target's list of tools. Empty unless `ok`. */
  definitions: JsonObject[];
  /** What the target refuses, and under `dropped-on-convert` what was left out. */
  findings: Finding[];
}

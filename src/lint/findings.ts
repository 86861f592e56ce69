import { inputName } from "../disk/files.js";
import type { Finding, Report } from "../model/finding.js";
import { type RuleName, rules, type Severity } from "../model/rules.js";
import { getOrInsert } from "../support/groups.js";
import { compareText } from "../support/json.js";

/** The `rules` key of the configuration. */
export type RuleSettings = Partial<Record<RuleName, Severity | "off">>;

function compareFindings(a: Finding, b: Finding): number {
  return compareText(a.file, b.file) || a.line - b.line || a.column - b.column || compareText(a.rule, b.rule);
}

/** Gives reports their severities and relative paths, without repeats and in the order of the files. */
export function settleFindings(
  reports: readonly Report[],
  options: { cwd: string; rules?: RuleSettings | undefined },
): Finding[] {
  const shownNames = new Map<string, string>();
  const relative = (file: string): string => getOrInsert(shownNames, file, () => inputName(options.cwd, file));
  const findings = new Map<string, Finding>();
  for (const { rule, message, hint, tool, path: argument, file, line, column, other, isUnenforced } of reports) {
    const severity =
      (rules[rule].fixed ? undefined : options.rules?.[rule]) ?? (isUnenforced ? "error" : rules[rule].severity);
    // A type that many tools share is fixed once, so its uses count as one finding.
    const key = JSON.stringify([rule, file, line, column, message, argument?.split(".").at(-1)]);
    if (severity === "off" || findings.has(key)) continue;
    findings.set(key, {
      rule,
      severity,
      message: other ? `${message} (see ${relative(other.file)}:${other.line}:${other.column})` : message,
      ...(hint !== undefined && { hint }),
      ...(tool !== undefined && { tool }),
      ...(argument !== undefined && { path: argument }),
      file: relative(file),
      line,
      column,
    });
  }
  return [...findings.values()].sort(compareFindings);
}

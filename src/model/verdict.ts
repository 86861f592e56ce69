import type { Finding } from "./finding.js";
import type { Severity } from "./rules.js";

export function countSeverity(findings: readonly Finding[], severity: Severity): number {
  return findings.filter((finding) => finding.severity === severity).length;
}

export function hasTooManyWarnings(findings: readonly Finding[], maxWarnings: number | undefined): boolean {
  return maxWarnings !== undefined && countSeverity(findings, "warning") > maxWarnings;
}

/** Whether the findings allow exit code 0. */
export function passes(findings: readonly Finding[], maxWarnings?: number): boolean {
  return countSeverity(findings, "error") === 0 && !hasTooManyWarnings(findings, maxWarnings);
}

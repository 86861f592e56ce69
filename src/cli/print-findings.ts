import type { Finding } from "../model/finding.js";
import { countSeverity, hasTooManyWarnings } from "../model/verdict.js";
import { type FindingOptions, formatFindings } from "../report/findings.js";
import { countOf } from "../support/wording.js";
import { painterFor, printError, type StreamName, write } from "./output.js";

/** The stream is stdout by default. Name stderr when standard output carries something else. */
export function printFindings(findings: readonly Finding[], options: FindingOptions & { stream?: StreamName }): void {
  const { stream = "stdout", format = "text", maxWarnings } = options;
  write(stream, formatFindings(findings, options, painterFor(stream)));
  if (format !== "text" && hasTooManyWarnings(findings, maxWarnings)) {
    printError(`${countOf(countSeverity(findings, "warning"), "warning")} (the limit is ${maxWarnings})`);
  }
}

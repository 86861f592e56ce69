// Reports the sources that cannot be trusted: those that do not parse, cannot be decoded or cannot be read.
import type { Disk } from "../disk/disk.js";
import type { Report } from "../model/finding.js";
import { compareText } from "../support/json.js";
import type { Closure } from "./load/closure.js";
import { locationAt } from "./location.js";
import { isInstalled, syntaxErrorsOf, ts } from "./typescript.js";

const SYNTAX_ERRORS_PER_FILE = 3;

export function unreadableReport(file: string, cause: string): Report {
  const message = `this path may hold tools or their types, and cannot be read: ${cause}`;
  return { rule: "syntax-error", message, hint: "make it readable, or exclude it", file, line: 1, column: 1 };
}

/** `role` says why the file matters, and `matters` whether a fault at that position does. */
export function faultReports(
  disk: Disk,
  file: ts.SourceFile,
  role: string,
  matters: (position: number) => boolean = () => true,
): Report[] {
  const report = (start: number, what: string, hint: string): Report => ({
    rule: "syntax-error",
    message: `${role}, which ${what}`,
    hint,
    ...locationAt(file, start),
  });
  const failure = file.text.includes("\ufffd") ? disk.failureOf(file.fileName) : undefined;
  const invalid = failure && [...file.text.matchAll(/\ufffd/g)].find(({ index }) => matters(index));
  if (invalid) return [report(invalid.index, "is neither UTF-8 nor UTF-16 text", "save it as UTF-8")];
  return syntaxErrorsOf(file)
    .filter(({ start }) => matters(start))
    .slice(0, SYNTAX_ERRORS_PER_FILE)
    .map(({ start, messageText }) => {
      const cause = ts.flattenDiagnosticMessageText(messageText, " ").replace(/\.$/, "");
      return report(start, `does not parse: ${cause}`, "fix the syntax here");
    });
}

/** After a syntax error the parser guesses, so all of a user's file is in doubt. In a package, only what is used counts. */
export function dependencyReports(disk: Disk, { files, declarations }: Closure, used: ReadonlySet<string>): Report[] {
  const sorted = [...files.keys()]
    .filter(({ fileName }) => used.has(fileName))
    .sort((a, b) => compareText(a.fileName, b.fileName));
  return sorted.flatMap((file) => {
    const matters = (position: number): boolean =>
      !isInstalled(file.fileName) ||
      [...declarations].some(
        (node) => node.getSourceFile() === file && node.getStart() <= position && position < node.end,
      );
    return faultReports(disk, file, "a tool depends on this file", matters);
  });
}

import type { Report } from "../../model/finding.js";
import { compareText } from "../../support/json.js";
import { locationAt } from "../location.js";
import type { Project } from "../project/discover.js";
import { isInstalled, isLibFile, syntaxErrorsOf, ts } from "../typescript.js";
import { AmbientDeclarations } from "./ambient.js";
import { Closure } from "./closure.js";
import type { ParsedFiles } from "./parsed-files.js";
import { createProgram } from "./program.js";

const SYNTAX_ERRORS_PER_FILE = 3;

export function closureOf({ resolver, graph }: Project, parsed: ParsedFiles, roots: readonly ts.Node[]): Closure {
  const closure = new Closure(resolver, parsed, new AmbientDeclarations(resolver, parsed, graph));
  closure.add(roots);
  return closure;
}

/** Of two alike types the checker keeps that of the earlier file, so every load needs one order. Packages come first. */
function compareFiles(a: string, b: string): number {
  if (isLibFile(a) || isLibFile(b)) return Number(isLibFile(b)) - Number(isLibFile(a));
  return Number(isInstalled(b)) - Number(isInstalled(a)) || compareText(a, b);
}

/** A program of the closure's files alone. Their other imports lead nowhere, and nothing that is read uses them. */
export function narrowProgram({ resolver }: Project, parsed: ParsedFiles, closure: Closure): ts.Program {
  const files = [...closure.files].map(({ fileName }) => fileName).sort(compareFiles);
  return createProgram(resolver, parsed, files, { noResolve: true, types: [], lib: closure.libs });
}

export function wholeProgram({ resolver, graph }: Project, parsed: ParsedFiles, closure: Closure): ts.Program {
  const program = createProgram(resolver, parsed, [...graph.own]);
  // This is the program's own list, which the checker has yet to read.
  const files = program.getSourceFiles() as ts.SourceFile[];
  if (!closure.needsRealOrder) files.sort((a, b) => compareFiles(a.fileName, b.fileName));
  return program;
}

/** After a syntax error the parser guesses, so nothing in such a file of the user's can be trusted. */
export function syntaxReports({ files, declarations }: Closure): Report[] {
  const matters = ({ file, start }: ts.DiagnosticWithLocation): boolean =>
    !isInstalled(file.fileName) ||
    [...declarations].some((node) => node.getSourceFile() === file && node.pos <= start && start < node.end);
  return [...files].flatMap((file) =>
    syntaxErrorsOf(file)
      .filter(matters)
      .slice(0, SYNTAX_ERRORS_PER_FILE)
      .map(
        ({ start, messageText }): Report => ({
          rule: "syntax-error",
          message: `a tool depends on this file, which does not parse: ${ts.flattenDiagnosticMessageText(messageText, " ").replace(/\.$/, "")}`,
          hint: "mend the syntax here",
          ...locationAt(file, start),
        }),
      ),
  );
}

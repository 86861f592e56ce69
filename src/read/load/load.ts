import type { Report } from "../../schema/finding.js";
import { compareText } from "../../schema/json.js";
import { locationAt } from "../location.js";
import type { Project } from "../project/discover.js";
import { isInstalled, syntaxErrorsOf, ts } from "../typescript.js";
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

/** A program of the closure's files alone. Their other imports lead nowhere, and nothing that is read uses them. */
export function narrowProgram({ resolver }: Project, parsed: ParsedFiles, closure: Closure): ts.Program {
  const files = [...closure.files].map(({ fileName }) => fileName);
  // Merged declarations take the order of their files, and a package comes before the code that imports it.
  files.sort((a, b) => Number(isInstalled(b)) - Number(isInstalled(a)) || compareText(a, b));
  return createProgram(resolver, parsed, files, { noResolve: true, types: [], lib: closure.libs });
}

/** Its files are in the order that the user's own compiler gives them. */
export function wholeProgram({ resolver, graph }: Project, parsed: ParsedFiles): ts.Program {
  return createProgram(resolver, parsed, [...graph.own]);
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

import { inputName } from "../disk/files.js";
import type { Finding, Problem, Report } from "../schema/finding.js";
import { compareText, getOwn } from "../schema/json.js";
import { type RuleName, rules, type Severity } from "../schema/rules.js";
import type { Location, Tool } from "../schema/tool.js";
import { argumentPaths } from "./argument-path.js";

/** The `rules` key of the configuration. */
export type RuleSettings = Partial<Record<RuleName, Severity | "off">>;

/** The other place in a complaint about two. It joins the message once paths are relative. */
export interface Paired {
  other?: Location;
}

interface Place {
  location: Location;
  /** The rules that `@toolgen-ignore` silences here, or anywhere above. */
  ignored: readonly string[];
}

/** Finds the nearest origin of a pointer into one tool. */
function placeFinder(tool: Tool): (pointer: string) => Place {
  const known = new Map<string, Place>();
  return function placeOf(pointer: string): Place {
    const remembered = known.get(pointer);
    if (remembered) return remembered;
    const above = pointer === "" ? undefined : placeOf(pointer.slice(0, Math.max(0, pointer.lastIndexOf("/"))));
    const origin = getOwn(tool.origins, pointer);
    const location = origin ? { file: origin.file, line: origin.line, column: origin.column } : above?.location;
    if (!location) throw new Error(`The tool ${tool.name} has no origin`);
    const place = { location, ignored: [...(above?.ignored ?? []), ...(origin?.ignore ?? [])] };
    known.set(pointer, place);
    return place;
  };
}

export function locationOf(tool: Tool, pointer: string): Location {
  return placeFinder(tool)(pointer).location;
}

/** Puts each problem at its place in a file, and drops those that `@toolgen-ignore` silences. */
export function locateProblems(problems: readonly (Problem & Paired)[], tools: readonly Tool[]): (Report & Paired)[] {
  const finders = tools.map((tool) => ({ name: tool.name, placeOf: placeFinder(tool), pathOf: argumentPaths(tool) }));
  const reports: (Report & Paired)[] = [];
  for (const { index, pointer, ...complaint } of problems) {
    const finder = finders[index];
    if (!finder) throw new Error(`A ${complaint.rule} problem names tool ${index} of ${tools.length}`);
    const { location, ignored } = finder.placeOf(pointer);
    if (ignored.includes(complaint.rule) && !rules[complaint.rule].fixed) continue;
    const argument = finder.pathOf(pointer);
    reports.push({
      ...complaint,
      ...(finder.name !== "" && { tool: finder.name }),
      ...(argument !== "" && { path: argument }),
      ...location,
    });
  }
  return reports;
}

function severityOf(rule: RuleName, settings: RuleSettings | undefined): Severity | "off" {
  return (rules[rule].fixed ? undefined : settings?.[rule]) ?? rules[rule].severity;
}

function compareFindings(a: Finding, b: Finding): number {
  return compareText(a.file, b.file) || a.line - b.line || a.column - b.column || compareText(a.rule, b.rule);
}

/** Gives reports their severities and relative paths, without repeats and in the order of the files. */
export function settleFindings(
  reports: readonly (Report & Paired)[],
  options: { cwd: string; rules?: RuleSettings | undefined },
): Finding[] {
  const shownNames = new Map<string, string>();
  const relative = (file: string): string => {
    const shown = shownNames.get(file) ?? inputName(options.cwd, file);
    shownNames.set(file, shown);
    return shown;
  };
  const findings = new Map<string, Finding>();
  for (const { rule, message, hint, tool, path: argument, file, line, column, other } of reports) {
    const severity = severityOf(rule, options.rules);
    // A type that many tools share is mended once, so its uses count as one finding.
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

import path from "node:path";
import type { Finding, Problem, Report } from "../schema/finding.js";
import { compareText, getOwn } from "../schema/json.js";
import { type RuleName, rules, type Severity } from "../schema/rules.js";
import type { Location, Origin, Tool } from "../schema/tool.js";
import { argumentPaths } from "./argument-path.js";

/** The `rules` key of the configuration. */
export type RuleSettings = Partial<Record<RuleName, Severity | "off">>;

/** The other place in a complaint about two. It joins the message once paths are relative. */
export interface Paired {
  other?: Location;
}

/** The origins at `pointer` and above it, nearest first. */
function originsAbove(tool: Tool, pointer: string): Origin[] {
  const found: Origin[] = [];
  for (let at = pointer; ; at = at.slice(0, Math.max(0, at.lastIndexOf("/")))) {
    const origin = getOwn(tool.origins, at);
    if (origin) found.push(origin);
    if (at === "") return found;
  }
}

export function locationOf(tool: Tool, pointer: string): Location {
  const [origin] = originsAbove(tool, pointer);
  if (!origin) throw new Error(`The tool ${tool.name} has no origin`);
  return { file: origin.file, line: origin.line, column: origin.column };
}

/** Puts each problem at its place in a file, and drops those that `@toolgen-ignore` silences. */
export function locateProblems(problems: readonly (Problem & Paired)[], tools: readonly Tool[]): (Report & Paired)[] {
  const pathFinders: ReturnType<typeof argumentPaths>[] = [];
  const reports: (Report & Paired)[] = [];
  for (const { index, pointer, ...complaint } of problems) {
    const tool = tools[index];
    if (!tool) throw new Error(`A ${complaint.rule} problem names tool ${index} of ${tools.length}`);
    const isIgnored = originsAbove(tool, pointer).some((origin) => origin.ignore?.includes(complaint.rule));
    if (isIgnored && !rules[complaint.rule].fixed) continue;
    pathFinders[index] ??= argumentPaths(tool);
    const argument = pathFinders[index](pointer);
    reports.push({
      ...complaint,
      ...(tool.name !== "" && { tool: tool.name }),
      ...(argument !== "" && { path: argument }),
      ...locationOf(tool, pointer),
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
  const relative = (file: string): string =>
    path.isAbsolute(file) ? path.relative(options.cwd, file).split(path.sep).join("/") || "." : file;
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

import path from "node:path";
import { readTextIfAny } from "../disk/files.js";
import type { Finding } from "../model/finding.js";
import type { Severity } from "../model/rules.js";
import { countSeverity, hasTooManyWarnings } from "../model/verdict.js";
import { getOrInsert } from "../support/groups.js";
import { getOwn } from "../support/json.js";
import { countOf } from "../support/wording.js";
import { codeFrame, splitLines } from "./code-frame.js";
import type { Paint, Style } from "./colour.js";
import { escapeLine, escapeLines, safeJson } from "./escape.js";
import { githubAnnotation } from "./github.js";

export type Format = "text" | "json" | "github" | "markdown";

export interface FindingOptions {
  cwd: string;
  /** Default: text. */
  format?: Format | undefined;
  verbose?: boolean | undefined;
  /** The summary names this limit when there are more warnings. */
  maxWarnings?: number | undefined;
  /** Text for code frames, by `Finding.file`, where the disk does not have it: `{ "<stdin>": text }`. */
  sources?: Readonly<Record<string, string>>;
}

const STYLES: Readonly<Record<Severity, Style>> = { error: "red", warning: "yellow", info: "cyan" };

/** Gives a finding's line of source, and reads each file once. */
export function sourceLines({ cwd, sources }: FindingOptions): (finding: Finding) => string | undefined {
  const files = new Map<string, string[]>();
  return ({ file, line }) =>
    getOrInsert(files, file, () => {
      const text = getOwn(sources, file) ?? readTextIfAny(path.resolve(cwd, file));
      return text ? splitLines(text, file) : [];
    })[line - 1];
}

/** No one line is to blame for these. */
const isAboutWholeFile = ({ rule }: Finding): boolean => rule === "stale-output" || rule === "no-tools-found";

function findingSubject({ tool, path: argument }: Finding): string {
  return [tool, argument].filter(Boolean).join(" > ");
}

function findingText(finding: Finding, source: string | undefined, paint: Paint): string {
  const { file, line, column, severity, rule, message, hint } = finding;
  const style = STYLES[severity];
  const place = paint("bold", `${escapeLine(file)}:${line}:${column}`);
  const lines = [`${place} ${paint(style, severity)} ${escapeLine(message)} ${paint("dim", `[${rule}]`)}`];
  const margin = " ".repeat(String(line).length + 2);
  if (source !== undefined) {
    const { code, carets } = codeFrame(source, column);
    lines.push(`${paint("dim", `  ${line} |`)} ${code}`, `${paint("dim", `${margin} |`)} ${paint(style, carets)}`);
  }
  const subject = findingSubject(finding);
  if (subject) lines.push(`  ${paint("dim", "in:")} ${escapeLine(subject)}`);
  // The margin keeps a user's text from starting a line, where CI would read "::error" as a command.
  if (hint)
    lines.push(`  ${paint("green", "fix:")} ${escapeLines(hint).replaceAll("\n", `\n     ${paint("dim", "|")} `)}`);
  return `${lines.join("\n")}\n\n`;
}

function summaryText(findings: readonly Finding[], { verbose, maxWarnings }: FindingOptions, paint: Paint): string {
  const counts = (["error", "warning"] as const)
    .map((severity) => ({ severity, count: countSeverity(findings, severity) }))
    .filter(({ count }) => count > 0)
    .map(({ severity, count }) => paint(STYLES[severity], countOf(count, severity)));
  const limit = hasTooManyWarnings(findings, maxWarnings) ? ` (the limit is ${maxWarnings})` : "";
  const infos = countSeverity(findings, "info");
  const lines = counts.length > 0 ? [`${counts.join(", ")}${limit}`] : [];
  if (infos > 0) lines.push(paint("dim", `${countOf(infos, "info finding")}${verbose ? "" : " (--verbose to show)"}`));
  return lines.map((line) => `${line}\n`).join("");
}

function annotationOf(finding: Finding, cwd: string): string {
  const subject = findingSubject(finding);
  const title = subject ? `${finding.rule} in ${subject}` : finding.rule;
  const message = finding.hint ? `${finding.message}\nfix: ${finding.hint}` : finding.message;
  return `${githubAnnotation({ ...finding, title, message }, cwd)}\n`;
}

function documentedKeys({ rule, severity, message, hint, tool, path, file, line, column }: Finding): unknown {
  return { rule, severity, message, hint, tool, path, file, line, column };
}

/** Findings in one of the three formats. Without findings, only JSON gives any text. */
export function formatFindings(findings: readonly Finding[], options: FindingOptions, paint: Paint): string {
  if (options.format === "json") return `${safeJson(findings.map(documentedKeys))}\n`;
  if (options.format === "github") return findings.map((finding) => annotationOf(finding, options.cwd)).join("");
  const lineOf = sourceLines(options);
  const shown = findings.filter((finding) => options.verbose || finding.severity !== "info");
  const body = shown.map((finding) =>
    findingText(finding, isAboutWholeFile(finding) ? undefined : lineOf(finding), paint),
  );
  return `${body.join("")}${summaryText(findings, options, paint)}`;
}

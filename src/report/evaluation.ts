import type { DryRun } from "../eval/evaluation.js";
import { countOfVerdict } from "../eval/summarise.js";
import type {
  EvalCall,
  EvalCase,
  EvalComparison,
  EvalRun,
  EvalSummary,
  EvaluateResult,
  Suspect,
} from "../eval/types.js";
import type { Location } from "../model/tool.js";
import { groupBy } from "../support/groups.js";
import { countOf } from "../support/wording.js";
import { shorten } from "../validate/issue.js";
import type { Paint } from "./colour.js";
import { escapeLine, safeJson } from "./escape.js";
import type { Format } from "./findings.js";
import { githubAnnotation } from "./github.js";
import { codeSpan } from "./markdown.js";

const LONGEST_NAME = 100;
const LONGEST_TEXT = 700;

/** Makes the text of a user or a model safe for one format. All such text goes through it. */
type Show = (text: string) => string;

interface Item {
  line: string;
  details?: string[];
}

interface EvaluationOptions {
  format: Format;
  cwd: string;
  paint: Paint;
}

const asText: Show = (text) => escapeLine(shorten(text, LONGEST_TEXT));
const asCode: Show = (text) => codeSpan(asText(text));

/** Never rounds a failure up to 100%, or a pass down to 0%. */
function percent(rate: number): string {
  return `${rate === 0 || rate === 1 ? rate * 100 : Math.min(99.9, Math.max(0.1, Math.round(rate * 1000) / 10))}%`;
}

const figure = (count: number): string => count.toLocaleString("en-US");
const placeText = ({ file, line, column }: Location): string => `${file}:${line}:${column}`;
const nameOf = ({ name }: EvalCase): string => shorten(name.trim(), LONGEST_NAME);
const subjectOf = ({ tool, argument }: Suspect): string => (argument ? `${tool} > ${argument}` : tool);
const passes = (runs: readonly EvalRun[] = []): string => `${countOfVerdict(runs, "pass")} of ${runs.length}`;
const hasFailed = ({ runs }: EvalCase): boolean => runs.some(({ verdict }) => verdict !== "pass");

function callsText(calls: readonly EvalCall[], show: Show): string {
  return calls.map((call) => show(`${call.tool} ${JSON.stringify(call.arguments)}`)).join(", ") || "no call";
}

/** Runs that failed in the same way are shown once. */
function failureDetails({ expected, runs, mend }: EvalCase, show: Show): string[] {
  const failed = runs.filter(({ verdict }) => verdict !== "pass");
  const alike = groupBy(failed, ({ reason, calls }) => JSON.stringify([reason, calls]));
  return [
    `expected: ${callsText(expected, show)}`,
    ...[...alike.values()].flatMap((group) => {
      const { verdict, reason = "", calls, text } = group[0] as EvalRun;
      return [
        ...((verdict === "error" || verdict === "broken-call") && calls.length === 0
          ? []
          : [`sent: ${callsText(calls, show)}`]),
        ...(text && calls.length === 0 ? [`said: ${show(text)}`] : []),
        `${verdict}${runs.length > 1 ? ` in ${countOf(group.length, "run")}` : ""}: ${show(reason)}`,
      ];
    }),
    ...mend.map((suspect) => `fix: ${show(placeText(suspect))}, the description of ${show(subjectOf(suspect))}`),
  ];
}

function changeLine(one: EvalCase, show: Show): string {
  return `${show(nameOf(one))}: passed ${passes(one.before)} before, and ${passes(one.runs)} now`;
}

function sectionsOf({ cases, summary }: EvaluateResult, show: Show): [heading: string, items: Item[]][] {
  const changed = (change: EvalCase["change"]): Item[] =>
    cases.filter((one) => one.change === change).map((one) => ({ line: changeLine(one, show) }));
  const sections: Record<string, Item[]> = {
    Failed: cases.filter(hasFailed).map((one) => ({
      line: `${show(nameOf(one))} (${show(placeText(one))}) passed ${passes(one.runs)}`,
      details: failureDetails(one, show),
    })),
    "Confused tools": summary.confused.map(({ expected, called, runs }) => ({
      line: `${show(called)} was called instead of ${show(expected)} in ${countOf(runs, "run")}`,
    })),
    Worse: changed("worse"),
    Better: changed("better"),
  };
  return Object.entries(sections).filter(([, items]) => items.length > 0);
}

function comparisonLine(
  { ref, passRate, better, worse, skipped, pValue, significant }: EvalComparison,
  show: Show,
): string {
  const p = pValue < 0.001 ? "p < 0.001" : `p = ${pValue.toFixed(3)}`;
  const judged = `The difference ${significant ? "is more than noise" : "may be noise"} (${p}).`;
  return [
    `Against ${show(ref)}, which passed ${percent(passRate)}: ${countOf(worse, "case")} worse, ${better} better.`,
    ...(better + worse > 0 ? [judged] : []),
    ...(skipped > 0
      ? [`Not compared: ${countOf(skipped, "case")} with only errors, or with a new tool or argument.`]
      : []),
  ].join(" ");
}

function uncoveredLines(uncovered: readonly string[], show: Show): string[] {
  return uncovered.length > 0 ? [`No case covers ${uncovered.map(show).join(", ")}.`] : [];
}

function summaryLines(summary: EvalSummary, show: Show): string[] {
  const { passed, runs, passRate, interval, verdicts, against, requests, tokens, cached } = summary;
  const failures = Object.entries(verdicts).filter(([verdict, count]) => verdict !== "pass" && count > 0);
  const confidence = `95% confidence interval ${interval.map(percent).join(" to ")}, from ${countOf(summary.cases, "case")}`;
  const used = `${figure(tokens.input)} input and ${figure(tokens.output)} output tokens`;
  return [
    `Passed ${passed} of ${countOf(runs, "run")}: ${percent(passRate)} (${confidence}).`,
    ...(failures.length > 0
      ? [`Failed: ${failures.map(([verdict, count]) => `${count} ${verdict}`).join(", ")}.`]
      : []),
    ...(against ? [comparisonLine(against, show)] : []),
    ...(summary.retried ? [`Asked again after a status 500, which may hide a broken call: ${summary.retried}.`] : []),
    ...uncoveredLines(summary.uncovered, show),
    `Used ${used} in ${countOf(requests, "request")}${cached > 0 ? `; ${cached} more came from the cache` : ""}.`,
  ];
}

function terminalLines(result: EvaluateResult, paint: Paint): string[] {
  // The marks and labels keep a model's text from starting a line, where CI would read "::error" as a command.
  const lines = sectionsOf(result, asText).flatMap(([heading, items]) => [
    paint("bold", heading),
    ...items.flatMap(({ line, details = [] }) => [
      `  ${paint(heading === "Better" ? "green" : "red", "*")} ${line}`,
      ...details.map((detail) => `      ${detail}`),
    ]),
    "",
  ]);
  return [...lines, ...summaryLines(result.summary, asText)];
}

function markdownLines(result: EvaluateResult): string[] {
  const lines = sectionsOf(result, asCode).flatMap(([heading, items]) => [
    `\n### ${heading}\n`,
    ...items.flatMap(({ line, details = [] }) => [`- ${line}`, ...details.map((detail) => `  - ${detail}`)]),
  ]);
  return ["## Tool calls\n", summaryLines(result.summary, asCode).join("\n\n"), ...lines];
}

/** A failure stands beside the description to fix, which is the line that a pull request changed. */
function annotations({ ok, cases, summary }: EvaluateResult, cwd: string): string[] {
  const notable = cases.filter((one) => hasFailed(one) || one.change);
  const lines = notable.map((one) => {
    const { file, line, column } = one.mend[0] ?? one;
    const details = hasFailed(one) ? [`case: ${asText(placeText(one))}`, ...failureDetails(one, asText)] : [];
    const message = [...(one.change ? [changeLine(one, asText)] : []), ...details].join("\n");
    const severity = !hasFailed(one) ? "info" : ok ? "warning" : "error";
    const title = `${one.change ?? "failed"}: ${asText(nameOf(one))}`;
    return githubAnnotation({ severity, title, message, file, line, column }, cwd);
  });
  return [...lines, summaryNotice(summaryLines(summary, asText), cwd)];
}

function summaryNotice(lines: readonly string[], cwd: string): string {
  const nowhere = { file: "<stdin>", line: 1, column: 1 };
  return githubAnnotation({ severity: "info", title: "toolgen eval", message: lines.join("\n"), ...nowhere }, cwd);
}

export function formatEvaluation(result: EvaluateResult, { format, cwd, paint }: EvaluationOptions): string {
  const lines: Record<Format, () => string[]> = {
    text: () => terminalLines(result, paint),
    markdown: () => markdownLines(result),
    github: () => annotations(result, cwd),
    json: () => [safeJson({ cases: result.cases, summary: result.summary })],
  };
  return lines[format]().join("\n");
}

export function formatDryRun(dryRun: DryRun, { format, cwd }: EvaluationOptions): string {
  if (format === "json") return safeJson(dryRun);
  const { cases, requests, estimatedTokens, uncovered } = dryRun.summary;
  const lines = [
    `Checked ${countOf(cases, "case")}. A run takes ${countOf(requests, "request")}, with about ${figure(estimatedTokens)} input tokens.`,
    ...uncoveredLines(uncovered, format === "markdown" ? asCode : asText),
  ];
  return format === "github" ? summaryNotice(lines, cwd) : lines.join("\n");
}

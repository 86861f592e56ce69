import type { Change, ChangeKind } from "../diff/change.js";
import type { Severity } from "../model/rules.js";
import { groupBy } from "../support/groups.js";
import type { Paint, Style } from "./colour.js";
import { escapeLine, safeJson } from "./escape.js";
import type { Format } from "./findings.js";
import { githubAnnotation } from "./github.js";
import { codeSpan } from "./markdown.js";

const HEADINGS: Record<ChangeKind, string> = {
  breaking: "Breaking",
  compatible: "Compatible",
  wording: "Wording only",
};
const KIND_STYLES: Record<ChangeKind, Style> = { breaking: "red", compatible: "green", wording: "cyan" };

interface ChangeOptions {
  format: Format;
  cwd: string;
  /** The new definitions' file, relative to `cwd`. */
  file: string;
  paint: Paint;
}

const changeSeverity = ({ kind }: Change): Severity => (kind === "breaking" ? "error" : "info");

function changeSubject({ tool, side, path }: Change): string {
  const member = side === "output" ? ["result", path] : [path];
  return [tool, ...member].filter(Boolean).join(" > ");
}

/** The old and the new text, each on one line after its sign. */
function versionsOf({ before, after }: Change): [sign: string, text: string][] {
  return Object.entries({ "-": before, "+": after })
    .filter(([, value]) => value !== undefined)
    .map(([sign, value]) => [sign, escapeLine(typeof value === "string" ? value : JSON.stringify(value))]);
}

/** The changes under their headings. They come sorted by kind. */
function sections(changes: readonly Change[]): [heading: string, members: Change[]][] {
  return [...groupBy(changes, ({ kind }) => HEADINGS[kind])];
}

function countChanges(changes: readonly Change[]): string {
  const counts = sections(changes).map(([heading, members]) => `${members.length} ${heading.toLowerCase()}`);
  return counts.join(", ") || "No changes";
}

function asTerminalLines(changes: readonly Change[], paint: Paint): string[] {
  // The marks keep a user's text from starting a line, where CI would read "::error" as a command.
  const lines = sections(changes).flatMap(([heading, members]) => [
    paint("bold", heading),
    ...members.flatMap((change) => [
      `  ${paint(KIND_STYLES[change.kind], "*")} ${escapeLine(changeSubject(change))}: ${escapeLine(change.message)}`,
      ...versionsOf(change).map(([sign, text]) => paint("dim", `      ${sign} ${text}`)),
    ]),
    "",
  ]);
  return [...lines, countChanges(changes)];
}

/** Puts all but plain words in code spans, since a message may quote a user's text. */
function markdownMessage(message: string): string {
  const runs: { isPlain: boolean; tokens: string[] }[] = [];
  for (const [token] of escapeLine(message).matchAll(/\{ .* \}|(?:"(?:[^"\\]|\\.)*"|\S)+/g)) {
    const isPlain = /^[A-Za-z]+[,:]?$/.test(token);
    const last = runs.at(-1);
    if (last?.isPlain === isPlain) last.tokens.push(token);
    else runs.push({ isPlain, tokens: [token] });
  }
  return runs.map(({ isPlain, tokens }) => (isPlain ? tokens.join(" ") : codeSpan(tokens.join(" ")))).join(" ");
}

function asMarkdown(changes: readonly Change[]): string[] {
  const lines = sections(changes).flatMap(([heading, members]) => [
    "",
    `### ${heading}`,
    "",
    ...members.flatMap((change) => [
      `- ${codeSpan(escapeLine(changeSubject(change)))}: ${markdownMessage(change.message)}`,
      ...versionsOf(change).map(([sign, text]) => `  - ${sign === "-" ? "Before" : "After"}: ${codeSpan(text)}`),
    ]),
  ]);
  return ["## Tool definitions", "", `${countChanges(changes)}.`, ...lines];
}

function asAnnotation(change: Change, { file, cwd }: ChangeOptions): string {
  const message = [change.message, ...versionsOf(change).map((version) => version.join(" "))].join("\n");
  const title = `${change.kind} change in ${changeSubject(change)}`;
  return githubAnnotation({ ...change, severity: changeSeverity(change), title, message, file }, cwd);
}

/** A change with the keys of a finding, so that one reader serves every command's JSON. */
function asFinding(change: Change, file: string): unknown {
  const { kind, message, line, column, ...subject } = change;
  return { rule: `${kind}-change`, severity: changeSeverity(change), kind, message, ...subject, file, line, column };
}

export function formatChanges(changes: readonly Change[], options: ChangeOptions): string {
  const lines: Record<Format, () => string[]> = {
    text: () => asTerminalLines(changes, options.paint),
    markdown: () => asMarkdown(changes),
    github: () => changes.map((change) => asAnnotation(change, options)),
    json: () => [safeJson(changes.map((change) => asFinding(change, options.file)))],
  };
  return lines[options.format]()
    .map((line) => `${line}\n`)
    .join("");
}

import fs from "node:fs";
import { readDefinitions } from "../definitions/read-definitions.js";
import { attempt, readTextIfAny, relativePath } from "../disk/files.js";
import type { Finding } from "../model/finding.js";
import type { RenderedFile } from "../project/check.js";
import type { GenerateOptions } from "../project/options.js";
import { shellWord } from "../support/wording.js";
import { listText } from "../validate/issue.js";
import { refusalFor } from "./guard.js";
import { hashIn } from "./module-data.js";

/** The `gen` command that would bring the outputs of this check up to date. */
export function fixingCommand(options: GenerateOptions): string {
  const paths = (options.paths ?? []).map((entry) => (entry.startsWith("-") ? `./${entry}` : entry));
  const valued = (["cwd", "config", "project", "target", "out", "module"] as const).flatMap((flag) => {
    const value = options[flag];
    return value === undefined ? [] : value.startsWith("-") ? [`--${flag}=${value}`] : [`--${flag}`, value];
  });
  const switches = (["strict", "full"] as const).filter((flag) => options[flag]).map((flag) => `--${flag}`);
  return ["npx --no toolgen gen", ...[...paths, ...valued, ...switches].map(shellWord)].join(" ");
}

/** Each tool's entry in a file of definitions, by name. Undefined if the text is not such a file. */
function definitionsByName(text: string): Map<string, unknown> | undefined {
  const read = attempt(() => readDefinitions(text, "<output>"));
  return read && new Map(read.tools.map(({ name }, at) => [name, read.entries[at]?.node.value]));
}

function toolChanges(before: Map<string, unknown>, after: Map<string, unknown>): string[] {
  // Property order reaches the model, so it counts as a change.
  const differs = (name: string): boolean => JSON.stringify(before.get(name)) !== JSON.stringify(after.get(name));
  const changes = {
    changed: [...after.keys()].filter((name) => before.has(name) && differs(name)),
    added: [...after.keys()].filter((name) => !before.has(name)),
    removed: [...before.keys()].filter((name) => !after.has(name)),
  };
  return Object.entries(changes).flatMap(([label, names]) =>
    names.length === 0 ? [] : `${label} ${listText(names, "and")}`,
  );
}

function moduleDifference(text: string, content: string): string {
  const [before, after] = [hashIn(text), hashIn(content)];
  if (before === undefined) return "it was written by an older toolgen, or is damaged";
  return before === after
    ? "the tools are the same, but its code or layout differs; have formatters skip it"
    : "the tools have changed";
}

function describeDifference({ kind, content }: RenderedFile, text: string): string {
  if (/^<{7}/m.test(text)) return "it holds merge conflict markers";
  if (text.trim() === "") return "it is empty";
  if (kind === "module") return moduleDifference(text, content);
  const [before, after] = [definitionsByName(text), definitionsByName(content)];
  if (!before || !after) return "it is damaged, or was edited";
  return toolChanges(before, after).join("; ") || "the tools are the same, but its layout differs";
}

function firstDifferingLine(text: string, wanted: string): number {
  const wantedLines = wanted.split("\n");
  const lines = text.split(/\r?\n/);
  const index = lines.findIndex((line, at) => line !== wantedLines[at]);
  return index === -1 ? lines.length : index + 1;
}

/** The finding for an output that is missing or out of date: what differs, and the command that fixes it. */
export function staleFinding(output: RenderedFile, cwd: string, command: string): Finding {
  const file = relativePath(cwd, output.file);
  const text = readTextIfAny(output.file) ?? "";
  const refusal = refusalFor(output.file, output.kind);
  const state = fs.existsSync(output.file) ? `stale: ${refusal ?? describeDifference(output, text)}` : "missing";
  return {
    rule: "stale-output",
    severity: "error",
    message: `${file} is ${state}`,
    hint: `${refusal ? "move it away, then " : ""}run \`${command}\` and commit the result`,
    file,
    line: firstDifferingLine(text, output.content),
    column: 1,
  };
}

import fs from "node:fs";
import { attempt, readTextIfAny, relativePath } from "../disk/files.js";
import type { Finding } from "../model/finding.js";
import type { RenderedFile } from "../project/check.js";
import type { GenerateOptions } from "../project/options.js";
import { isObject } from "../support/json.js";
import { shellWord } from "../support/wording.js";
import { refusalFor } from "./guard.js";

const MOST_NAMED = 20;

/** The command that writes what a check with these options compares. */
export function mendingCommand(options: GenerateOptions): string {
  const paths = (options.paths ?? []).map((entry) => (entry.startsWith("-") ? `./${entry}` : entry));
  const valued = (["cwd", "config", "project", "target", "out", "module"] as const).flatMap((flag) => {
    const value = options[flag];
    return value === undefined ? [] : value.startsWith("-") ? [`--${flag}=${value}`] : [`--${flag}`, value];
  });
  const switches = (["strict", "full"] as const).filter((flag) => options[flag]).map((flag) => `--${flag}`);
  return ["npx --no toolgen gen", ...[...paths, ...valued, ...switches].map(shellWord)].join(" ");
}

/** Each tool's entry in a file of definitions, by name. Undefined if the text is not such a file. */
async function definitionsByName(text: string): Promise<Map<string, unknown> | undefined> {
  const list: unknown = attempt(() => JSON.parse(text));
  if (!Array.isArray(list)) return undefined;
  const { targets, readPath } = await import("../targets/index.js");
  const envelopes = Object.values(targets).map((target) => target.envelope);
  const entries = list.flatMap((entry: unknown) => {
    const group = envelopes
      .map(({ group }) => (group && isObject(entry) ? entry[group] : undefined))
      .find(Array.isArray);
    return group ?? [entry];
  });
  const named = entries.map((entry): [unknown, unknown] => [
    envelopes.map(({ paths }) => readPath(entry, paths.name)).find((name) => typeof name === "string"),
    entry,
  ]);
  return new Map(named.filter((pair): pair is [string, unknown] => pair[0] !== undefined));
}

/** The same for a generated module, which is never run: each embedded tool starts on a line of its own. */
function embeddedByName(text: string): Map<string, unknown> | undefined {
  const data = /^const data\b.*\n([\s\S]*?)^ {2}\],$/m.exec(text.replaceAll("\r\n", "\n"))?.[1];
  const entries = data?.split(/^(?= {4}\{)/m).slice(1);
  return entries && new Map(entries.map((entry) => [/name: "(.*?)",/.exec(entry)?.[1] ?? "", entry]));
}

function listed(label: string, names: readonly string[]): string[] {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.length === 0 ? [] : [`${label} ${names.slice(0, MOST_NAMED).join(", ")}${more}`];
}

function toolChanges(before: Map<string, unknown>, after: Map<string, unknown>): string[] {
  // Property order reaches the model, so it counts as a change.
  const differs = (name: string): boolean => JSON.stringify(before.get(name)) !== JSON.stringify(after.get(name));
  const names = [...after.keys()];
  return [
    ...listed(
      "changed",
      names.filter((name) => before.has(name) && differs(name)),
    ),
    ...listed(
      "added",
      names.filter((name) => !before.has(name)),
    ),
    ...listed(
      "removed",
      [...before.keys()].filter((name) => !after.has(name)),
    ),
  ];
}

async function describeDifference({ kind, content }: RenderedFile, text: string): Promise<string> {
  if (/^<{7}/m.test(text)) return "it holds merge conflict markers";
  if (text.trim() === "") return "it is empty";
  const toolsIn = kind === "module" ? embeddedByName : definitionsByName;
  const [before, after] = await Promise.all([toolsIn(text), toolsIn(content)]);
  if (!before || !after) return "it is damaged, or was edited";
  const changes = attempt(() => toolChanges(before, after)) ?? ["it is damaged"];
  return changes.join("; ") || `the tools are the same, but its ${kind === "module" ? "code" : "layout"} differs`;
}

function firstDifferingLine(text: string, wanted: string): number {
  const wantedLines = wanted.split("\n");
  const lines = text.split(/\r?\n/);
  const index = lines.findIndex((line, at) => line !== wantedLines[at]);
  return index === -1 ? lines.length : index + 1;
}

/** The finding for an output that is missing or out of date: what differs, and the command that mends it. */
export async function staleFinding(output: RenderedFile, cwd: string, command: string): Promise<Finding> {
  const file = relativePath(cwd, output.file);
  const text = readTextIfAny(output.file) ?? "";
  const refusal = refusalFor(output.file, output.kind);
  const state = fs.existsSync(output.file)
    ? `stale: ${refusal ?? (await describeDifference(output, text))}`
    : "missing";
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

import fs from "node:fs";
import path from "node:path";
import { readDefinitions } from "../definitions/read-definitions.js";
import { attempt, readTextIfAny, relativePath } from "../disk/files.js";
import type { Finding } from "../model/finding.js";
import type { SourceTool } from "../model/tool.js";
import type { RenderedFile } from "../project/check.js";
import type { GenerateOptions } from "../project/options.js";
import { choosesSources, hasNamedConfig, type Plan } from "../project/plan.js";
import { FORMAT_VERSION } from "../runtime/data.js";
import { shellWord } from "../support/wording.js";
import { listText } from "../validate/issue.js";
import { refusalFor } from "./guard.js";
import { PARTIAL_NOTE } from "./module.js";
import { argumentsPart, moduleContents } from "./module-contents.js";
import { dataLiteral } from "./module-data.js";
import { isInProject } from "./other-modules.js";

/** The `gen` command that would bring the outputs of this check up to date. */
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

const DAMAGED = "it is damaged, or was edited";

function moduleDifference(text: string, content: string): string {
  const [before, after] = [moduleContents(text), moduleContents(content)];
  if (!before || !after) return DAMAGED;
  if (before.format !== after.format) return `it has format ${before.format}, and this toolgen writes ${after.format}`;
  if (before.code === after.code) return "the tools are the same, but its layout differs; have formatters skip it";
  return toolChanges(before.tools, after.tools).join("; ") || "the tools are the same, but its code differs";
}

function describeDifference({ kind, content }: RenderedFile, text: string): string {
  if (/^<{7}/m.test(text)) return "it holds merge conflict markers";
  if (text.trim() === "") return "it is empty";
  if (kind === "module") return moduleDifference(text, content);
  const [before, after] = [definitionsByName(text), definitionsByName(content)];
  if (!before || !after) return DAMAGED;
  return toolChanges(before, after).join("; ") || "the tools are the same, but its layout differs";
}

function firstDifferingLine(text: string, wanted: string): number {
  const wantedLines = wanted.split("\n");
  const lines = text.split(/\r?\n/);
  const index = lines.findIndex((line, at) => line !== wantedLines[at]);
  return index === -1 ? lines.length : index + 1;
}

/** The finding for an output that is missing or out of date: what differs, and the command that mends it. */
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

const withoutExtension = (file: string): string => path.resolve(file).replace(/\.[cm]?[jt]sx?$/, "");

/** The finding for a module that this run does not write, if its tools are no longer those of the sources. */
export function otherModuleFinding(
  module: string,
  tools: readonly SourceTool[],
  plan: Plan,
  options: GenerateOptions,
): Finding | undefined {
  const text = readTextIfAny(module) ?? "";
  const held = moduleContents(text);
  if (!held || held.format > FORMAT_VERSION || !isInProject(plan, module)) return undefined;
  // Format 1 does not say whether it was written from all sources.
  const isWhole = held.format > 1 && !text.includes(PARTIAL_NOTE) && !choosesSources(plan) && !hasNamedConfig(plan);
  const imported = new Set(held.specifiers.map((name) => withoutExtension(path.join(module, "..", name))));
  const compared = tools.filter(
    ({ name, handler }) => isWhole || (held.tools.has(name) && imported.has(withoutExtension(handler.file))),
  );
  const wanted = moduleContents(`export const data = ${dataLiteral(compared, held.strict)}`)?.tools ?? new Map();
  const comparable = (entries: Map<string, string>): Map<string, string> =>
    new Map(
      [...entries]
        .filter(([name]) => isWhole || wanted.has(name))
        .map(([name, entry]) => [name, held.format === FORMAT_VERSION ? entry : argumentsPart(entry)]),
    );
  const changes = toolChanges(comparable(held.tools), comparable(wanted));
  if (changes.length === 0) return undefined;

  const file = relativePath(plan.cwd, module);
  const command = mendingCommand({ ...options, module: file, strict: held.strict && !plan.config.strict });
  const setting = `"module": ${JSON.stringify(relativePath(plan.config.root, module))}`;
  const lasting = plan.config.module === undefined ? `; with ${setting} in the configuration, every gen writes it` : "";
  return {
    rule: "stale-output",
    // A script may run gen once for each module, so a run that writes must not stop the next one.
    severity: options.check ? "error" : "warning",
    message: `${file} is not in the configuration, and is stale: ${changes.join("; ")}`,
    hint: text.includes(PARTIAL_NOTE) ? "run the command that wrote it again" : `run \`${command}\`${lasting}`,
    file,
    line: 1,
    column: 1,
  };
}

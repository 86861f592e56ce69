import fs from "node:fs";
import path from "node:path";
import { attempt, readTextIfAny, relativePath } from "../disk/files.js";
import { groupAdvice, groupsOf, isSelected, type Selection } from "../model/selection.js";
import type { SourceTool } from "../model/tool.js";
import { type Plan, planForUse } from "../project/plan.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { isObject } from "../support/json.js";
import { quote } from "../support/quote.js";
import { candidateSubclasses, requireConstructible } from "./classes.js";
import type { WorkerProject } from "./messages.js";

/** Serves strict schemas if the project's `mcp` output has them, so that `tools/list` equals what `gen` writes. */
export function planForServing(cwd: string, config: string | undefined): Plan {
  const plan = planForUse({ cwd, config });
  const output = plan.config.outputs?.find(({ target = "mcp" }) => target === "mcp");
  return { ...plan, strict: output?.strict ?? plan.strict };
}

/** What clients call the server: the package in the working folder, or else the folder. */
export function serverIdentity(cwd: string): WorkerProject["identity"] {
  const manifest: unknown = attempt(() => JSON.parse(readTextIfAny(path.join(cwd, "package.json")) ?? ""));
  const { name, version } = isObject(manifest) ? manifest : {};
  return {
    name: typeof name === "string" ? name : path.basename(cwd),
    version: typeof version === "string" ? version : undefined,
  };
}

/** The tools that `--group` and `--read-only` leave. Throws CouldNotRun for an unknown group, or if they leave none. */
export function selectedByFlags(tools: readonly SourceTool[], selection: Selection): SourceTool[] {
  const known = groupsOf(tools);
  const unknown = selection.groups?.find((group) => !known.includes(group));
  if (unknown !== undefined)
    throw new CouldNotRun(`no tool is in the group ${quote(unknown)}. ${groupAdvice(unknown, known)}`);
  const selected = tools.filter((tool) => isSelected(tool, selection));
  if (selected.length > 0) return selected;
  throw new CouldNotRun("--read-only leaves no tool to serve. Mark those that change nothing with @readOnly.");
}

interface ServingOptions {
  /** For the setup. */
  args: string[];
  verbose: boolean;
  /** The tools to serve, if not all. */
  only?: readonly SourceTool[];
}

/** What `serve`, `call` and `bundle` run. Throws CouldNotRun for whatever can be seen to fail without running it. */
export function projectToServe(
  { cwd, config, strict }: Plan,
  all: readonly SourceTool[],
  { args, verbose, only = all }: ServingOptions,
): WorkerProject {
  const { setup: file } = config;
  if (file === undefined && args.length > 0) {
    throw new CouldNotRun(`nothing takes the argument ${JSON.stringify(args[0])}: the configuration names no "setup".`);
  }
  if (file !== undefined && !fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new CouldNotRun(`"setup" names ${relativePath(cwd, file)}, but there is no such file.`);
  }
  // A setup is written for the whole project: its options may name any tool or class.
  const tools = file === undefined ? only : all;
  const subclasses = candidateSubclasses(tools, all);
  if (file === undefined && subclasses.length === 0) requireConstructible(tools, cwd);
  const setup = file === undefined ? undefined : { file, args };
  const offered = only.length < tools.length ? only.map(({ name }) => name) : undefined;
  return { tools, offered, subclasses, strict, identity: serverIdentity(cwd), setup, verbose };
}

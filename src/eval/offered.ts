import fs from "node:fs";
import path from "node:path";
import { convert } from "../convert/convert.js";
import { isUnread, readPortably } from "../definitions/portable.js";
import type { Entry } from "../definitions/read-definitions.js";
import { readAtRef } from "../diff/git.js";
import { readTextFile } from "../disk/encoding.js";
import { attempt, relativePath } from "../disk/files.js";
import type { Finding } from "../model/finding.js";
import { isSelected } from "../model/selection.js";
import { hasStrictMode } from "../model/target-names.js";
import type { Tool } from "../model/tool.js";
import { Analyser } from "../project/analyse.js";
import type { Config, OutputConfig } from "../project/config.js";
import { planForWriting } from "../project/plan.js";
import type { Schema } from "../schema/schema.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { isText, type JsonObject } from "../support/json.js";
import { exportTools, strictSpelling, targets } from "../targets/index.js";
import type { Provider } from "./apis/index.js";
import type { EvaluateOptions } from "./types.js";

export interface OfferedTool extends Tool {
  /** The strict spelling that the model is shown, if it differs from `input`. */
  spelled: Schema | undefined;
  /** For a committed tool that is already spelled, and whose arguments have changed: today's, which undoes what it can. */
  original?: OfferedTool | undefined;
}

/** The tools of a request: what is sent, and what its calls are read by. */
export interface OfferedSet {
  definitions: JsonObject[];
  tools: Map<string, OfferedTool>;
  strict: boolean;
}

export interface OfferedToday extends OfferedSet {
  /** The file in which these tools are committed, if there is one. */
  file: string | undefined;
  /** The project's tools that this target's output leaves out. */
  excluded: string[];
}

type Options = EvaluateOptions & { cwd: string };

function refuseErrors(findings: readonly Finding[], target: Provider): void {
  const lines = findings
    .filter(({ severity }) => severity === "error")
    .map(({ file, line, column, message, hint }) => `${file}:${line}:${column}: ${message}${hint ? `; ${hint}` : ""}`);
  if (lines.length > 0) throw new CouldNotRun([`the tools cannot be sent to ${target}:`, ...lines].join("\n"));
}

function offer(tools: readonly Tool[], target: Provider, strict: boolean): OfferedSet {
  const spelledOf = (tool: Tool): Schema | undefined => (strict ? strictSpelling(tool, target) : undefined);
  return {
    definitions: exportTools(tools, target, { strict }).definitions,
    tools: new Map(tools.map((tool) => [tool.name, { ...tool, spelled: spelledOf(tool) }])),
    strict,
  };
}

/** Definitions that are already in the target's strict mode are sent as they are, since spelling them again would change them. */
function offerEntries(entries: readonly Entry[], target: Provider, strict: boolean | undefined): OfferedSet {
  const tools = entries.map(({ tool }) => tool);
  const isSpelled =
    entries.some((entry) => entry.strict) &&
    entries.every(
      (entry) => entry.target === target && targets[target].envelope.recognises(entry.node.value as JsonObject),
    );
  if (!isSpelled || strict === false) return offer(tools, target, strict ?? false);
  const definitions = entries.map(({ node }) => node.value as JsonObject);
  return { ...offer(tools, target, false), definitions, strict: true };
}

function fromFile(file: string, { target, strict, cwd }: Options, config: Config): OfferedToday {
  const name = relativePath(cwd, file);
  const { text } = readTextFile(file, name);
  const { findings } = convert(text, { target, strict, file, rules: config.rules });
  refuseErrors(
    findings.map((finding) => ({ ...finding, file: name })),
    target,
  );
  return { ...offerEntries(readPortably(text, file).entries, target, strict), file, excluded: [] };
}

/** The output that says most about what `own` would have held: itself, or else one that no provider's rules have changed. */
function committedOutput(own: OutputConfig | undefined, config: Config): OutputConfig | undefined {
  const { outputs = [{ file: path.join(config.root, "tools.json") }] } = config;
  const isPlain = ({ target = "mcp", strict = config.strict, groups }: OutputConfig): boolean =>
    target === "mcp" && !strict && !groups;
  return own ?? outputs.find(isPlain) ?? outputs[0];
}

async function fromSources(options: Options, config: Config, analyser: Analyser): Promise<OfferedToday> {
  const { target, strict, cwd, cache } = options;
  const own = config.outputs?.find((output) => output.target === target);
  // Nothing is written. The file only tells the plan whose `strict` and `groups` apply.
  const out = (own ?? config.outputs?.find((output) => !output.target))?.file ?? `tools.${target}.json`;
  const plan = planForWriting({ cwd, config: options.config, target, strict, out, cache });
  const { tools, findings } = await analyser.analyse({ ...plan, module: undefined, tokenBudget: undefined });
  refuseErrors(findings, target);
  const { groups, strict: isStrict = false } = plan.outputs[0] ?? {};
  const held = tools.filter((tool) => isSelected(tool, { groups }));
  const excluded = tools.filter((tool) => !held.includes(tool)).map(({ name }) => name);
  return { ...offer(held, target, isStrict), file: committedOutput(own, config)?.file, excluded };
}

export async function offerToday(
  options: Options,
  config: Config,
  onStep?: (step: string) => void,
): Promise<OfferedToday> {
  const { tools, target, strict, cwd } = options;
  if (strict && !hasStrictMode(target)) throw new CouldNotRun(`${target} has no strict mode. Leave out --strict.`);
  const offered =
    tools === undefined
      ? await fromSources(options, config, new Analyser(onStep))
      : fromFile(path.resolve(cwd, tools), options, config);
  if (offered.tools.size === 0) throw new CouldNotRun(`${tools ?? "the project"} has no tools to send`);
  return offered;
}

function readCommitted(ref: string, file: string | undefined, cwd: string): Entry[] {
  if (file === undefined)
    throw new CouldNotRun('--against reads a committed file of definitions, but "outputs" is empty. Add one.');
  const named = path.resolve(cwd, ref);
  const isFile = attempt(() => fs.statSync(named).isFile());
  const source = isFile ? readTextFile(named, ref).text : readAtRef(ref, file, cwd);
  const name = isFile || ref.includes(":") ? ref : `${ref}:${relativePath(cwd, file)}`;
  if (source === undefined)
    throw new CouldNotRun(
      `${ref} has no ${relativePath(cwd, file)}. If it had another name, give --against ${ref}:PATH.`,
    );
  const { entries, reports } = readPortably(source, name);
  const unread = reports.find(isUnread);
  if (unread) throw new CouldNotRun(`${name}:${unread.line}:${unread.column}: ${unread.message}`);
  return entries;
}

const readBack = (definitions: readonly JsonObject[]): Entry[] =>
  readPortably(JSON.stringify(definitions), "definitions.json").entries;

/** Each tool's input schema as it is sent, without the descriptions. */
function shapesOf({ definitions }: OfferedSet): Map<string, string> {
  const unworded = (key: string, value: unknown): unknown =>
    key === "description" && isText(value) ? undefined : value;
  return new Map(readBack(definitions).map(({ tool }) => [tool.name, JSON.stringify(tool.input, unworded)]));
}

/** The definitions at a git ref or in a file, sent the way that today's are. */
export function offerEarlier(ref: string, today: OfferedToday, { target, cwd, tools }: Options): OfferedSet {
  const entries = readCommitted(ref, today.file, cwd).filter(({ tool }) => !today.excluded.includes(tool.name));
  if (entries.length === 0) throw new CouldNotRun(`${ref} has no tools to compare with`);
  for (const { tool, target: envelope } of entries) {
    // What the file has no place for is taken from today's tool, so that it does not count as a change.
    const { examples, strictOff } = today.tools.get(tool.name) ?? {};
    Object.assign(tool, { strictOff }, !targets[envelope].envelope.paths.examples && { examples });
  }
  const earlier = offerEntries(entries, target, today.strict || undefined);
  const [before, after] = [shapesOf(earlier), shapesOf(today)];
  for (const { tool, strict, target: envelope } of entries) {
    const [offered, now] = [earlier.tools.get(tool.name) as OfferedTool, today.tools.get(tool.name)];
    if (!now) continue;
    // Strict mode moves defaults and some limits into descriptions. Both sides must be held to them.
    if (before.get(tool.name) === after.get(tool.name)) earlier.tools.set(tool.name, now);
    else if (strict && tools === undefined) offered.original = { ...now, spelled: strictSpelling(now, envelope) };
  }
  return earlier;
}

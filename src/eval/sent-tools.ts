import path from "node:path";
import { convert } from "../convert/convert.js";
import { readPortably } from "../definitions/portable.js";
import type { Entry } from "../definitions/read-definitions.js";
import { readTextFile } from "../disk/encoding.js";
import { inputName } from "../disk/files.js";
import type { Finding } from "../model/finding.js";
import { isSelected } from "../model/selection.js";
import { hasStrictMode } from "../model/target-names.js";
import type { Tool } from "../model/tool.js";
import { Analyser } from "../project/analyse.js";
import type { Config } from "../project/config.js";
import { type PlannedOutput, planForWriting } from "../project/plan.js";
import type { Schema } from "../schema/schema.js";
import { CouldNotRun } from "../support/could-not-run.js";
import type { JsonObject } from "../support/json.js";
import { exportTools, strictSchemaFor, targets } from "../targets/index.js";
import type { Provider } from "./apis/index.js";
import type { EvaluateOptions } from "./types.js";

export interface SentTool extends Tool {
  /** The strict encoding that the model is shown, if it differs from `input`. */
  strictSchema: Schema | undefined;
  /** Set for a committed strict definition whose arguments have since changed: the current tool, used to decode its calls. */
  original?: SentTool | undefined;
}

/** The tools of a request: what is sent, and what its calls are read by. */
export interface SentTools {
  definitions: JsonObject[];
  tools: Map<string, SentTool>;
  strict: boolean;
}

export interface CurrentTools extends SentTools {
  /** The project's outputs, with the target's own first. Empty with `tools`. */
  outputs: PlannedOutput[];
  /** The project's tools that this target's output leaves out. */
  excluded: string[];
}

/** `served` is what a server listed, and `tools` then only names it. */
export type EvalOptions = EvaluateOptions & { cwd: string; served?: Uint8Array };

function refuseErrors(findings: readonly Finding[], target: Provider): void {
  const lines = findings
    .filter(({ severity }) => severity === "error")
    .map(({ file, line, column, message, hint }) => `${file}:${line}:${column}: ${message}${hint ? `; ${hint}` : ""}`);
  if (lines.length > 0) throw new CouldNotRun([`the tools cannot be sent to ${target}:`, ...lines].join("\n"));
}

function offer(tools: readonly Tool[], target: Provider, strict: boolean): SentTools {
  const strictSchemaOf = (tool: Tool): Schema | undefined => (strict ? strictSchemaFor(tool, target) : undefined);
  return {
    definitions: exportTools(tools, target, { strict }).definitions,
    tools: new Map(tools.map((tool) => [tool.name, { ...tool, strictSchema: strictSchemaOf(tool) }])),
    strict,
  };
}

/** Definitions that are already in the target's strict mode are sent as they are, since encoding them again would change them. */
export function toolsFromEntries(entries: readonly Entry[], target: Provider, strict: boolean | undefined): SentTools {
  const tools = entries.map(({ tool }) => tool);
  const isEncoded =
    entries.some((entry) => entry.strict) &&
    entries.every(
      (entry) => entry.target === target && targets[target].envelope.recognises(entry.node.value as JsonObject),
    );
  if (!isEncoded || strict === false) return offer(tools, target, strict ?? false);
  const definitions = entries.map(({ node }) => node.value as JsonObject);
  return { ...offer(tools, target, false), definitions, strict: true };
}

function fromFile(tools: string, { target, strict, cwd, served }: EvalOptions, config: Config): CurrentTools {
  const file = served ? tools : path.resolve(cwd, tools);
  const name = inputName(cwd, file);
  const text = served ?? readTextFile(file, name).text;
  const { findings } = convert(text, { target, strict, file, rules: config.rules });
  refuseErrors(
    findings.map((finding) => ({ ...finding, file: name })),
    target,
  );
  return { ...toolsFromEntries(readPortably(text, file).entries, target, strict), outputs: [], excluded: [] };
}

async function fromSources(options: EvalOptions, config: Config, analyser: Analyser): Promise<CurrentTools> {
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
  const { outputs } = planForWriting({ cwd, config: options.config });
  outputs.sort((a, b) => Number(b.target === target) - Number(a.target === target));
  return { ...offer(held, target, isStrict), outputs, excluded };
}

export async function currentTools(
  options: EvalOptions,
  config: Config,
  onStep?: (step: string) => void,
): Promise<CurrentTools> {
  const { tools, target, strict } = options;
  if (strict && !hasStrictMode(target)) throw new CouldNotRun(`${target} has no strict mode. Leave out --strict.`);
  const offered =
    tools === undefined ? await fromSources(options, config, new Analyser(onStep)) : fromFile(tools, options, config);
  if (offered.tools.size === 0) throw new CouldNotRun(`${tools ?? "the project"} has no tools to send`);
  return offered;
}

import path from "node:path";
import { realTarget, relativePath } from "../disk/files.js";
import { hasStrictMode, type TargetName } from "../model/target-names.js";
import type { ReadOptions } from "../read/options.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { type Config, loadConfig, type OutputConfig } from "./config.js";
import type { GenerateOptions } from "./options.js";

const DEFAULT_FILE = "tools.json";

const outputTarget = ({ target = "mcp" }: OutputConfig): TargetName => target;

export type PlannedOutput = OutputConfig & { target: TargetName; strict: boolean };

/** The configuration merged with the flags. It is plain data with absolute paths, since it is also a cache key. */
export interface Plan {
  cwd: string;
  config: Config;
  read: Omit<ReadOptions, "onProgress">;
  /** Whether the generated module and `serve` use strict mode by default. */
  strict: boolean;
  outputs: PlannedOutput[];
  module: string | undefined;
  tokenBudget: number | undefined;
  maxWarnings: number | undefined;
  cache: boolean;
}

function outputAt(file: string, outputs: readonly OutputConfig[]): OutputConfig | undefined {
  return outputs.find((output) => realTarget(output.file) === realTarget(file));
}

function outputNamedByFlag(file: string, configured: readonly OutputConfig[], target?: TargetName): OutputConfig {
  // A file that is not configured takes the settings of the configured output, if there is exactly one.
  const base = outputAt(file, configured) ?? (configured.length === 1 ? configured[0] : undefined);
  if (target !== undefined && target !== (base?.target ?? target))
    return { file, target, ...(base?.groups && { groups: base.groups }) };
  return { ...base, file, ...(target && { target }) };
}

function outputsOfTarget(target: TargetName, configured: readonly OutputConfig[], config: Config): OutputConfig[] {
  const matching = configured.filter((output) => outputTarget(output) === target);
  if (matching.length > 0) return matching;
  const open = configured.filter((output) => output.target === undefined);
  if (open.length > 0) return open.map((output) => ({ ...output, target }));
  const file = path.join(config.root, DEFAULT_FILE);
  const taken = outputAt(file, configured);
  if (!taken) return [{ file, target }];
  throw new CouldNotRun(
    `no configured output has the target ${target}, and ${DEFAULT_FILE} is configured for ${taken.target}. ` +
      `Name a file with --out tools.${target}.json, or add one to "outputs".`,
  );
}

function chooseOutputs({ out, target }: GenerateOptions, config: Config, cwd: string): OutputConfig[] {
  const configured = config.outputs ?? [{ file: path.join(config.root, DEFAULT_FILE) }];
  if (out !== undefined) return [outputNamedByFlag(path.resolve(cwd, out), configured, target)];
  return target === undefined ? configured : outputsOfTarget(target, configured, config);
}

function settleStrict(chosen: readonly OutputConfig[], flag: boolean | undefined, config: Config): PlannedOutput[] {
  const noneHasStrictMode = !chosen.some((output) => hasStrictMode(outputTarget(output)));
  return chosen.map((output) => {
    const target = outputTarget(output);
    const planned = { ...output, target };
    if (hasStrictMode(target)) {
      return { ...planned, strict: flag ?? output.strict ?? config.strict ?? false };
    }
    // A project-wide "strict" skips a target without strict mode. Asking for it on that target alone is an error.
    if (flag && noneHasStrictMode) throw new CouldNotRun(`${target} has no strict mode. Leave out --strict.`);
    if (output.strict && flag !== false) {
      throw new CouldNotRun(`${target} has no strict mode. Remove "strict" from its entry in "outputs".`);
    }
    return { ...planned, strict: false };
  });
}

/** An export to a file that is not configured is a one-off, whose flags should not reach the committed module. */
function isOneOff({ out, module }: GenerateOptions, { outputs }: Config, cwd: string): boolean {
  return (
    module === undefined && out !== undefined && outputs !== undefined && !outputAt(path.resolve(cwd, out), outputs)
  );
}

function checkFiles({ outputs, module, cwd }: Plan): void {
  if (module !== undefined && (!/\.[cm]?[jt]sx?$/.test(module) || /\.d\.[cm]?ts$/.test(module))) {
    const name = relativePath(cwd, module);
    throw new CouldNotRun(`the module is source code, so ${name} cannot hold it. Use a name such as src/tools.gen.ts.`);
  }
  if (module?.endsWith(".cjs")) {
    const stem = relativePath(cwd, module).slice(0, -".cjs".length);
    throw new CouldNotRun(
      `the module is an ES module, so ${stem}.cjs cannot hold it. Use ${stem}.mjs, which require() loads too, or ${stem}.ts.`,
    );
  }
  const seen = new Set<string>();
  for (const file of plannedFiles({ outputs, module })) {
    const real = realTarget(file);
    if (seen.has(real))
      throw new CouldNotRun(`two outputs would go to ${relativePath(cwd, file)}. Give each its own file.`);
    seen.add(real);
  }
}

export function plannedFiles({ outputs, module }: Pick<Plan, "outputs" | "module">): string[] {
  return [...outputs.map((output) => output.file), ...(module === undefined ? [] : [module])];
}

/** A plan with no outputs, for a configuration that is already loaded. */
export function planWith(config: Config, options: GenerateOptions): Plan {
  const cwd = path.resolve(options.cwd ?? ".");
  const read = {
    root: config.root,
    project: options.project === undefined ? config.project : path.resolve(cwd, options.project),
    include: options.paths?.length ? options.paths.map((entry) => path.resolve(cwd, entry)) : config.include,
    exclude: config.exclude,
    module: options.module === undefined ? config.module : path.resolve(cwd, options.module),
    naming: config.naming,
    unknownKeys: config.unknownKeys,
    full: options.full || undefined,
  };
  const strict = options.strict ?? config.strict ?? false;
  const nothingWritten = { outputs: [], module: undefined, tokenBudget: undefined, maxWarnings: undefined };
  return { cwd, config, read, strict, ...nothingWritten, cache: options.cache ?? true };
}

/** For commands that use the tools and write nothing: they are checked as MCP serves them, with no budget. */
export function planForUse(options: GenerateOptions): Plan {
  return planWith(loadConfig({ cwd: path.resolve(options.cwd ?? "."), config: options.config }), options);
}

/** For `gen`. Throws CouldNotRun where flags and configuration ask for something impossible. */
export function planForWriting(options: GenerateOptions): Plan {
  const base = planForUse(options);
  const { cwd, config } = base;
  const plan: Plan = {
    ...base,
    outputs: settleStrict(chooseOutputs(options, config, cwd), options.strict, config),
    module: isOneOff(options, config, cwd) ? undefined : base.read.module,
    tokenBudget: config.tokenBudget,
    maxWarnings: options.maxWarnings ?? config.maxWarnings,
  };
  checkFiles(plan);
  return plan;
}

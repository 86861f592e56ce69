import fs from "node:fs";
import path from "node:path";
import { readTextFile } from "../disk/encoding.js";
import { foldersUpToRoot, relativePath } from "../disk/files.js";
import type { RuleSettings } from "../lint/findings.js";
import type { TargetName } from "../model/target-names.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { parseSettings } from "../syntax/jsonc.js";
import { messageAt } from "../syntax/locator.js";
import { checkConfig } from "./config-check.js";

export const CONFIG_NAME = "toolgen.config.json";

export interface OutputConfig {
  file: string;
  target?: TargetName;
  strict?: boolean;
  groups?: string[];
  search?: boolean;
}

/** The keys of toolgen.config.json. */
interface ConfigKeys {
  project?: string;
  include?: string[];
  exclude?: string[];
  strict?: boolean;
  outputs?: OutputConfig[];
  module?: string;
  setup?: string;
  naming?: "snake_case";
  unknownKeys?: "refuse" | "strip";
  rules?: RuleSettings;
  maxWarnings?: number;
  tokenBudget?: number;
}

/** A checked configuration. All its paths are absolute. */
export interface Config extends ConfigKeys {
  /** Absent when the project has no configuration. */
  source?: { file: string; text: string };
  /** The configuration's folder, or else the working folder. */
  root: string;
}

export interface ConfigLocation {
  cwd: string;
  /** The value of `--config`. */
  config?: string | undefined;
}

/** The files that would be the configuration, in the order in which they are tried. */
export function configCandidates({ cwd, config }: ConfigLocation): string[] {
  if (config !== undefined) return [path.resolve(cwd, config)];
  return foldersUpToRoot(cwd).map((folder) => path.join(folder, CONFIG_NAME));
}

function withAbsolutePaths(keys: ConfigKeys, file: string, text: string): Config {
  const root = path.dirname(file);
  // The file is committed, so a path typed on Windows has to work everywhere.
  const resolve = (entry: string): string => path.resolve(root, entry.replaceAll("\\", "/"));
  const config: Config = { ...keys, source: { file, text }, root };
  if (keys.project) config.project = resolve(keys.project);
  if (keys.module) config.module = resolve(keys.module);
  if (keys.setup) config.setup = resolve(keys.setup);
  if (keys.include) config.include = keys.include.map(resolve);
  if (keys.exclude) config.exclude = keys.exclude.map(resolve);
  if (keys.outputs) config.outputs = keys.outputs.map((output) => ({ ...output, file: resolve(output.file) }));
  return config;
}

/** Finds, checks and resolves the configuration. Throws CouldNotRun with every mistake in it. */
export function loadConfig(location: ConfigLocation): Config {
  const file = configCandidates(location).find((found) => location.config !== undefined || fs.existsSync(found));
  if (file === undefined) return { root: location.cwd };
  const name = relativePath(location.cwd, file);
  const { text } = readTextFile(file, name);
  const root = parseSettings(text, name);
  const mistakes = root ? checkConfig(root).map(({ offset, message }) => messageAt(text, name, offset, message)) : [];
  if (mistakes.length > 0) throw new CouldNotRun(mistakes.join("\n"));
  return withAbsolutePaths((root?.value ?? {}) as ConfigKeys, file, text);
}

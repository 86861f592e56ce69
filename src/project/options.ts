import type { Finding } from "../model/finding.js";
import type { TargetName } from "../model/target-names.js";

/** The flags of `toolgen gen`. Each wins over the configuration, and paths are relative to `cwd`. */
export interface GenerateOptions {
  /** Default: the process's working folder. */
  cwd?: string | undefined;
  /** Default: the nearest toolgen.config.json, if there is one. */
  config?: string | undefined;
  /** Files, folders or globs to look for tools in. */
  paths?: readonly string[] | undefined;
  project?: string | undefined;
  target?: TargetName | undefined;
  strict?: boolean | undefined;
  out?: string | undefined;
  module?: string | undefined;
  /** Write nothing, and report each stale or missing file. */
  check?: boolean | undefined;
  /** `false` neither reads nor writes the cache. */
  cache?: boolean | undefined;
  /** Load the whole program, not only what signatures depend on. */
  full?: boolean | undefined;
  maxWarnings?: number | undefined;
}

export interface GeneratedFile {
  /** Relative to `cwd`. */
  file: string;
  /** `stale` and `missing` come only from a check. */
  status: "written" | "unchanged" | "stale" | "missing";
}

export interface GenerateResult {
  /** False where the command exits with 1. No file has changed then. */
  ok: boolean;
  findings: Finding[];
  /** The names of the tools found. */
  tools: string[];
  /** Empty when errors left nothing to write or compare. */
  files: GeneratedFile[];
}

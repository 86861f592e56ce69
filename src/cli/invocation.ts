import type { TargetName } from "../model/target-names.js";
import type { Replay } from "./replay.js";

/** 0: done. 1: errors, stale output, a breaking change or a failed call. 2: could not run. */
export type ExitCode = 0 | 1 | 2;

export type Format = "text" | "json" | "github" | "markdown";

/** Checked flag values. A flag that was not given is absent. Paths are as typed: resolve them against `cwd`. */
export interface Flags {
  cwd?: string;
  config?: string;
  verbose?: true;
  project?: string;
  target?: TargetName;
  strict?: true;
  out?: string;
  module?: string;
  check?: true;
  watch?: true;
  noCache?: true;
  full?: true;
  fix?: true;
  maxWarnings?: number;
  format?: Format;
  http?: number;
  host?: string;
}

export interface Invocation {
  /** Their number has been checked against the command's usage. */
  positionals: string[];
  flags: Flags;
  /** Absolute. The process has already moved there. */
  cwd: string;
  /** Where `gen` may record its result for the next identical command line. */
  replay?: Replay | undefined;
}

/** A file in commands/. The process ends as soon as `run` settles and its output is written. */
export interface CommandModule {
  run(invocation: Invocation): Promise<ExitCode> | ExitCode;
}

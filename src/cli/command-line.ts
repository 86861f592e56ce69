import type { Flags } from "./flags.js";

/** 0: done. 1: errors, stale output, a breaking change, a failed call or case. 2: could not run. */
export type ExitCode = 0 | 1 | 2;

/** What a command is given. The flags' values and the number of positionals have been checked. */
export interface CommandLine {
  positionals: string[];
  flags: Flags;
  /** Absolute. The process has already moved there. */
  cwd: string;
}

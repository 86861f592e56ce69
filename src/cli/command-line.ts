import type { Flags } from "./flags.js";

/** 0: done. 1: errors, stale output, a breaking change, a failed call or case. 2: could not run. */
export type ExitCode = 0 | 1 | 2;

/** Stands where a file would, for the server that the words after `--` start. No real argument can hold a zero. */
export const SERVER_COMMAND = "\0";

/** What a command is given. The flags' values and the number of positionals have been checked. */
export interface CommandLine {
  positionals: string[];
  flags: Flags;
  /** The program after `--`, for which a positional or a flag's value is `SERVER_COMMAND`. */
  command?: string[];
  /** Absolute. The process has already moved there. */
  cwd: string;
}

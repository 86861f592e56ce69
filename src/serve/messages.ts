import type { CallOutcome } from "../mcp/source.js";
import type { SourceTool } from "../model/tool.js";
import type { Progress } from "../runtime/types.js";
import type { MethodHandler } from "./classes.js";

/** What a worker loads. */
export interface WorkerProject {
  tools: readonly SourceTool[];
  /** Classes that may turn out to be subclasses of the tools' own. */
  heirs: readonly MethodHandler[];
  strict: boolean;
  /** Show the stack of an error thrown while loading. */
  verbose: boolean;
}

export interface LoadReport {
  /** Why the tools cannot be used, if they cannot. */
  failure: string | undefined;
  /** The modules that were loaded or tried, installed packages aside. */
  files: string[];
}

export type ToWorker =
  | { kind: "load"; project: WorkerProject }
  | { kind: "call"; id: number; name: string; args: unknown; wantsProgress: boolean }
  | { kind: "cancel"; id: number };

export type FromWorker =
  | { kind: "loaded"; report: LoadReport }
  | { kind: "progress"; id: number; progress: Progress }
  | { kind: "outcome"; id: number; outcome: CallOutcome };

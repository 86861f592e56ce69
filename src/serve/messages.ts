// What the supervisor and a worker tell each other. Clients' messages never pass here: they are relayed whole.
import type { ListenAddress } from "../mcp/address.js";
import type { SourceTool } from "../model/tool.js";
import type { MethodHandler } from "./classes.js";

/** The descriptor on which a worker speaks MCP, when it does not listen on a port. */
export const CHANNEL_FD = 3;

/** What a worker loads, and how it serves it. */
export interface WorkerProject {
  tools: readonly SourceTool[];
  /** Classes that may turn out to be subclasses of the tools' own. */
  heirs: readonly MethodHandler[];
  strict: boolean;
  /** Take arguments in their plain spelling, even if the project or its setup is strict. */
  plain?: boolean | undefined;
  identity: { name: string; version: string | undefined };
  setup: { file: string; args: string[] } | undefined;
  /** Show the stack of an error thrown while loading. */
  verbose: boolean;
  /** Whether to tell clients that the list can change. */
  watch?: boolean | undefined;
  /** The names of the tools to serve, if more are loaded. */
  offered?: string[] | undefined;
  /** Where the supervisor listens, for HTTP. */
  address?: ListenAddress | undefined;
  /** From `--data`. It takes the place of the setup's `data`. */
  data?: unknown;
  /** The answer to every call, from a worker that stands in for a project with errors. */
  refusal?: string;
}

/** What the supervisor must know of a worker's server. */
export interface WorkerServer {
  /** For HTTP, where it listens on loopback. */
  url: string | undefined;
  maxMessageBytes: number | undefined;
  shutdownTimeoutMs: number | undefined;
  cors: readonly string[] | undefined;
  /** Whether handlers get a `ToolContext.data`. */
  hasData: boolean;
  hasView: boolean;
}

export interface LoadReport {
  /** Why the tools cannot be used, if they cannot. */
  failure?: string;
  /** The modules that were loaded or tried, installed packages aside. */
  files: string[];
  server?: WorkerServer;
}

export type ToWorker = { kind: "load"; project: WorkerProject } | { kind: "announce" };

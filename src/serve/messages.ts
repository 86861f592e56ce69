// What the supervisor and a worker tell each other.
import type { ListenAddress } from "../mcp/address.js";
import type { SourceTool } from "../model/tool.js";
import type { Progress } from "../runtime/types.js";
import type { Schema } from "../schema/schema.js";
import type { MethodHandler } from "./classes.js";
import type { Relayed } from "./relayed.js";

/** The descriptor on which a worker speaks MCP for `serve` on stdio. */
export const CHANNEL_FD = 3;

/** What a worker loads, and how it serves it. */
export interface WorkerProject {
  tools: readonly SourceTool[];
  /** Classes that may turn out to be subclasses of the tools' own. */
  subclasses: readonly MethodHandler[];
  strict: boolean;
  /** Take arguments without strict mode's encoding, even if the project or its setup is strict. */
  plain?: boolean | undefined;
  /** From `--search`. */
  search?: boolean | undefined;
  identity: { name: string; version: string | undefined };
  setup: { file: string; args: string[] } | undefined;
  /** Show the stack of an error thrown while loading. */
  verbose: boolean;
  watch?: boolean | undefined;
  /** The names of the tools to serve, if more are loaded. */
  offered?: string[] | undefined;
  /** Where clients connect. Under `call` and `ui` there are none. */
  transport?: ListenAddress | "stdio" | undefined;
  /** From `--data`. It takes the place of the setup's `data`. */
  data?: unknown;
  /** The answer to every call, from a worker that stands in for a project with errors. */
  refusal?: string;
}

export interface LoadReport {
  /** Why the tools cannot be used, if they cannot. */
  failure?: string;
  /** The modules that were loaded or tried, installed packages aside. */
  files: string[];
  /** What the supervisor must know of the setup's options. */
  server?: {
    maxMessageBytes?: number | undefined;
    shutdownTimeoutMs?: number | undefined;
    hasData: boolean;
    hasView: boolean;
  };
}

/** An HTTP request that another worker can be given. */
export type RecordedRequest = { url: string; method: string; headers: [string, string][]; body: string | null };

/** A response that is not whole yet. If its worker ends, this is all that it takes to finish it or carry it on. */
export interface OpenResponse {
  message: Relayed;
  /** The CORS headers, if the head is still to be sent. */
  headers?: object;
  isChunked?: boolean;
  subscription?: RecordedRequest;
}

/** A form to fill in, or a page to open. */
export type Elicitation = { message: string; requestedSchema?: Schema; url?: string };

export type WorkerAnswer<Result> = { result: Result } | { failure: string };

/** Each `id` is that of a connection, or of a request from `call` or `ui`. */
export type ToWorker =
  | { kind: "load"; project: WorkerProject }
  | { kind: "announce" }
  | { kind: "connection"; id: number; open: OpenResponse | undefined; isInherited: boolean }
  | { kind: "retire"; keepsSubscriptions: boolean }
  | { kind: "repeat"; request: RecordedRequest }
  | { kind: "request"; id: number; method: string; params: object }
  | { kind: "cancel"; id: number }
  | { kind: "answer"; id: number; content: object | undefined };

export type FromWorker =
  | { kind: "loaded"; report: LoadReport }
  /** A request has begun. Without `open`, nobody else could answer it. */
  | { kind: "response"; id: number; open?: OpenResponse }
  | { kind: "idle"; id: number }
  | { kind: "closed"; id: number; isHandedBack: boolean }
  /** For the other workers. With a `key`, its effect lasts, and it is for each later one. */
  | { kind: "repeat"; request: RecordedRequest; key: string | undefined }
  | { kind: "progress"; id: number; progress: Progress }
  | { kind: "question"; id: number; question: Elicitation }
  | { kind: "result"; id: number; answer: WorkerAnswer<unknown> };

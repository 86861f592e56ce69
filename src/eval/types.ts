import type { TargetName } from "../model/target-names.js";
import type { Location } from "../model/tool.js";
import type { Json } from "../support/json.js";

/** The flags of `toolgen eval`. Paths are relative to `cwd`. */
export interface EvaluateOptions {
  target: Exclude<TargetName, "mcp">;
  model: string;
  /** The cases. Default: tools.eval.yaml, .yml or .json, in `cwd` or beside the configuration. */
  file?: string | undefined;
  /** Default: the process's working folder. */
  cwd?: string | undefined;
  config?: string | undefined;
  /** A file of definitions, to use instead of the project's sources. */
  tools?: string | undefined;
  strict?: boolean | undefined;
  baseUrl?: string | undefined;
  /** Further fields of each request. A key with dots names a field inside an object. */
  set?: Readonly<Record<string, unknown>> | undefined;
  /** Further headers of each request. */
  headers?: Readonly<Record<string, string>> | undefined;
  /** How often each case is asked. Default: 1. */
  runs?: number | undefined;
  /** The most requests at a time. Default: 4. */
  concurrency?: number | undefined;
  /** Seconds to wait for each reply. Default: 120. */
  timeout?: number | undefined;
  /** The lowest pass rate that is `ok`, from 0 to 1. Default: 1. */
  minPass?: number | undefined;
  /** A git ref or a file, whose definitions are run too. */
  against?: string | undefined;
  /** `false` neither reads nor writes the cache. */
  cache?: boolean | undefined;
  /** Where keys, base URLs and the AWS region are read. Default: `process.env`. */
  env?: Readonly<Record<string, string | undefined>> | undefined;
}

export type Verdict =
  | "pass"
  | "wrong-tool"
  | "wrong-arguments"
  | "invalid-arguments"
  | "no-call"
  | "unwanted-call"
  | "broken-call"
  | "error";

export interface EvalCall {
  tool: string;
  arguments: Json;
}

export interface EvalRun {
  verdict: Verdict;
  /** As the model wrote them. Arguments that are not JSON stay text. */
  calls: EvalCall[];
  /** Why it did not pass. */
  reason?: string;
  /** What the model said, in a run that did not pass. */
  text?: string;
}

/** A description that may have misled the model: a tool's, or that of one of its arguments. */
export interface Suspect extends Location {
  tool: string;
  argument?: string;
}

/** `file`, `line` and `column` are the case's own place. */
export interface EvalCase extends Location {
  name: string;
  expected: EvalCall[];
  runs: EvalRun[];
  mend: Suspect[];
  /** With `against`: the runs on the earlier definitions. */
  before?: EvalRun[];
  change?: "better" | "worse";
}

export interface EvalComparison {
  ref: string;
  /** Of the earlier definitions. */
  passRate: number;
  /** Numbers of cases. */
  better: number;
  worse: number;
  /** The cases left out: every run on one side was an `error`, or they expect a tool or argument that is new. */
  skipped: number;
  /** The chance of so large a difference, in either direction, if the definitions were equally good. */
  pValue: number;
  /** Whether `pValue` is below 0.05. It is never true for a gain while fewer runs pass. */
  significant: boolean;
}

export interface TokenCount {
  input: number;
  output: number;
}

export interface EvalSummary {
  cases: number;
  runs: number;
  passed: number;
  passRate: number;
  /** The 95% confidence interval of `passRate`. */
  interval: [low: number, high: number];
  verdicts: Record<Verdict, number>;
  /** The most frequent first. */
  confused: { expected: string; called: string; runs: number }[];
  /** The tools that no case expects. */
  uncovered: string[];
  /** The requests that were sent, without retries, and their tokens as the provider counts them. */
  requests: number;
  tokens: TokenCount;
  /** Of those, the ones that were answered only after a status 500. */
  retried?: number;
  /** The replies that came from the cache, and what they had cost. */
  cached: number;
  cachedTokens: TokenCount;
  against?: EvalComparison;
}

export interface EvaluateResult {
  /** False where the command exits with 1. */
  ok: boolean;
  /** In the file's order. */
  cases: EvalCase[];
  summary: EvalSummary;
}

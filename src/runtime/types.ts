import type { Caller } from "../api/caller.js";
import type { ContentBlock } from "../api/content.js";
import type { JsonObject } from "../support/json.js";
import type { TargetName } from "../targets/index.js";
import type { Issue } from "../validate/issue.js";
import type { ToolCallOf } from "./inputs.js";

export type ErrorKind =
  "unknown-tool" | "invalid-arguments" | "handler-error" | "invalid-result" | "timeout" | "cancelled";

export interface CallError {
  kind: ErrorKind;
  /** Written for the model, and complete: it includes the issues. */
  message: string;
  issues: Issue[];
  /** Why a call has no result yet, where that is no fault of the call or its handler. */
  reason?: "declined" | "unanswered" | "input-required" | "no-handler";
  /** What was thrown, for your logs. It is not enumerable, so serialising the error leaves it out. */
  readonly cause?: unknown;
}

/** A lossless change that made a value valid. */
export interface Repair {
  path: string;
  message: string;
}

export type CallResult<Value = unknown> =
  | {
      ok: true;
      value: Value;
      repairs: Repair[];
      /** For the developer: where the handler's value did not fit its return type. Absent if it did. */
      warnings?: Issue[];
      /** What the model is told after the result: that a `null` which it sent was read as left out. */
      notice?: string;
      /** What the model reads, where that is not `value`: from `toolResult`, say. */
      content?: ContentBlock[];
      /** Further members of the MCP result, such as `_meta`. */
      mcp?: Omit<Presentation, "content">;
    }
  | { ok: false; error: CallError };

/** A result as a model is shown it, in MCP's form. */
export type Presentation = {
  content: ContentBlock[];
  /** Fits the tool's output schema. Without such a schema, it is there only if the handler gave it. */
  structuredContent?: JsonObject;
  isError?: true;
  _meta?: Record<string, unknown>;
};

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

export interface DefinitionOptions {
  /** The default is the project's setting. */
  strict?: boolean | undefined;
}

export interface ListingOptions {
  /** Defers all tools but those marked `@alwaysLoad`, and adds a search for them. Pass it to `respond` too. */
  search?: boolean | undefined;
  /** Marks the list for prompt caching, where the provider needs that. */
  cache?: boolean | undefined;
}

/** Which definitions the model was shown, and so how its arguments are encoded. */
export interface CheckOptions extends DefinitionOptions {
  /** The default is "mcp". */
  target?: TargetName | undefined;
  /** `false` refuses what could have been repaired. */
  repair?: boolean | undefined;
}

/** What a call asks of the user. */
export interface Question {
  /** "confirm" comes from `@confirm`, and "form" from a parameter of type `Ask`. */
  kind: "confirm" | "form";
  tool: string;
  message: string;
  /** The form's fields, as an MCP elicitation has them. A confirmation has none. */
  schema: JsonObject;
}

/** `true` confirms, and an object fills in a form. `false` and `undefined` decline. */
export type UserAnswer = boolean | object | undefined;

export interface RunOptions<Data = unknown> {
  signal?: AbortSignal | undefined;
  /** Reaches handlers and middleware as `context.callId`. */
  callId?: string | undefined;
  /** In milliseconds. */
  timeout?: number | undefined;
  /** Reaches them as `context.data`. */
  data?: Data | undefined;
  /** Reaches them as `context.caller`. */
  caller?: Caller | undefined;
  /** The application's request, which the guards of NestJS see. */
  request?: object | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Gets each value that a generator yields, cut down to its type. The generator waits for it. */
  onYield?: ((yielded: { value: unknown; content?: ContentBlock[] }) => unknown) | undefined;
  /** Puts a question to the user. Without it, or if it throws, a call that has a question fails. */
  onAsk?: ((question: Question) => UserAnswer | Promise<UserAnswer>) | undefined;
  /** With `requestState`, what `context` tells a handler that returns the MCP SDK's `inputRequired(...)`. */
  inputResponses?: Record<string, unknown> | undefined;
  requestState?: string | undefined;
}

export interface CallOptions<Data = unknown> extends CheckOptions, RunOptions<Data> {}

/** A call whose arguments have been checked. If they are invalid, `run` passes the failure through the middleware. */
export type PreparedCall<Input = Record<string, unknown>, Value = unknown, Data = unknown> = (
  | {
      ok: true;
      /** The very values that the handler will get. */
      arguments: Input;
      /** The same as JSON, without those that a view has bound. Reading it throws if JSON cannot carry them. */
      readonly json: JsonObject;
      repairs: Repair[];
    }
  | { ok: false; error: CallError }
) & {
  /** Makes the call, once: a second `run` gives the same promise. Options replace those that `prepare` was given. */
  run(options?: RunOptions<Data> | AbortSignal): Promise<CallResult<Value>>;
};

export interface RespondOptions<Data = unknown> extends Omit<CallOptions<Data>, "target" | "callId"> {
  /** How many of a reply's calls run at once. */
  concurrency?: number | undefined;
}

/** Runs around every call. Throw a `ToolError` to refuse one. */
export type Middleware<Data = unknown, Inputs = unknown> = (
  call: ToolCallOf<Data, Inputs>,
  next: () => Promise<CallResult>,
) => CallResult | Promise<CallResult>;

export interface ToolsetOptions<Data = unknown, Inputs = unknown> {
  /** `false` refuses what could have been repaired. */
  repair?: boolean | undefined;
  /** Hides the message of everything thrown but a `ToolError`. */
  maskErrors?: boolean | undefined;
  /** For each call, in milliseconds. There is none by default. */
  timeout?: number | undefined;
  /** The most that a call's arguments may take as JSON. The default is 4 MiB. */
  maxBytes?: number | undefined;
  /** How deeply arguments may nest. The default is 128. */
  maxDepth?: number | undefined;
  // Not `Middleware<Data, Inputs>`: the compiler would compare two uses of that alias by their arguments alone.
  middleware?: ((...given: Parameters<Middleware<Data, Inputs>>) => CallResult | Promise<CallResult>) | undefined;
}

export interface PipelineCall {
  tool: string;
  args: unknown[];
  /** By position, the names of those that the model sent. A lone object has none. */
  names: ReadonlyMap<number, string | undefined>;
  request: object | undefined;
  /** Takes the pipeline's result, and what the method itself returned. */
  onResult(result: unknown, returned: unknown): void;
}

/** Runs a class's method as its framework would. Undefined for a class that the framework does not have. */
export type Pipeline = (Class: object, method: string) => ((call: PipelineCall) => unknown) | undefined;

/** Where the objects behind instance methods come from. `resolve` is asked for each class that `instances` lacks. */
export interface InstanceOptions {
  instances?: readonly object[] | undefined;
  resolve?: ((Class: new (...args: unknown[]) => object) => unknown) | undefined;
  /** From `fromNest`. It runs the methods of every class that the application has. */
  pipeline?: Pipeline | undefined;
  /** What each factory returned, by the factory's name. */
  services?: object | undefined;
}

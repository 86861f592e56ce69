import type { Caller } from "../api/caller.js";
import type { ContentBlock } from "../api/content.js";
import type { JsonObject } from "../support/json.js";
import type { DefinitionFor, MessagesFor, ReplyFor, TargetName } from "../targets/index.js";
import type { Issue } from "../validate/issue.js";
import type { NamedInput, ToolCallOf } from "./inputs.js";

export type ErrorKind =
  "unknown-tool" | "invalid-arguments" | "handler-error" | "invalid-result" | "timeout" | "cancelled";

export interface CallError {
  kind: ErrorKind;
  /** Written for the model, and complete: it includes the issues. */
  message: string;
  issues: Issue[];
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

/** Which definitions the model was shown, and so how its arguments are spelt. */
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

export interface CallOptions<Data = unknown> extends CheckOptions {
  signal?: AbortSignal | undefined;
  /** In milliseconds. */
  timeout?: number | undefined;
  /** Reaches handlers and middleware as `context.data`. */
  data?: Data | undefined;
  /** Reaches them as `context.caller`. */
  caller?: Caller | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Puts a question to the user. Without it, or if it throws, a call that has a question fails. */
  onAsk?: ((question: Question) => UserAnswer | Promise<UserAnswer>) | undefined;
  /** With `requestState`, what `context` tells a handler that returns the MCP SDK's `inputRequired(...)`. */
  inputResponses?: Record<string, unknown> | undefined;
  requestState?: string | undefined;
}

export interface RespondOptions<Data = unknown> extends Omit<CallOptions<Data>, "target"> {
  /** How many of a reply's calls run at once. */
  concurrency?: number | undefined;
}

/** Runs around every call. Throw a `ToolError` to refuse one. */
export type Middleware<Data = unknown, Inputs = unknown> = (
  call: ToolCallOf<Data, Inputs>,
  next: () => Promise<CallResult>,
) => CallResult | Promise<CallResult>;

export interface ToolsetOptions<Data = unknown> {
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
  middleware?: Middleware<Data> | undefined;
}

/** The options of a generated module's `createTools`, whose middleware knows each tool's arguments. */
export interface ModuleOptions<Data, Inputs> extends Omit<ToolsetOptions<Data>, "middleware"> {
  middleware?:
    | ((call: ToolCallOf<Data, Inputs>, next: () => Promise<CallResult>) => CallResult | Promise<CallResult>)
    | undefined;
}

/** Where the objects behind instance methods come from. `resolve` is asked for each class that `instances` lacks. */
export interface InstanceOptions {
  instances?: readonly object[] | undefined;
  resolve?: ((Class: new (...args: unknown[]) => object) => unknown) | undefined;
  /** What each factory returned, by the factory's name. */
  services?: object | undefined;
}

/** A name from a model is any string, but a literal must be one of the tools. */
export type KnownName<Name, Names> = string extends Name ? Name : Name extends Names ? Name : Names;

type NamedResult<Results, Name extends string> = string extends Name
  ? unknown
  : Name extends unknown
    ? Results extends Record<Name, infer Value>
      ? Value
      : unknown
    : never;

/**
 * `Results` maps each tool's name to the `value` of its calls, and `Inputs` to its arguments. `Names` is a parameter so
 * that every toolset is assignable to a plain `Toolset`.
 */
export interface Toolset<
  Results = Record<string, unknown>,
  Data = unknown,
  Names = keyof Results & string,
  Inputs = unknown,
> {
  /** Sorted. */
  readonly names: readonly Names[];
  /** The project's setting: the default wherever there is a `strict` option. */
  readonly strict: boolean;
  /** Never present. It lets a function that takes a toolset infer `Inputs`. */
  readonly "~inputs"?: Inputs;
  /** The same for `Results`. The other members of the union keep it from limiting what is assignable. */
  readonly "~results"?: Results | NonNullable<unknown> | null | undefined;

  /** A fresh array for the target's list of tools. Throws, listing the findings, if the target cannot take a tool. */
  definitions<Target extends TargetName = "mcp">(target?: Target, options?: DefinitionOptions): DefinitionFor<Target>[];

  /**
   * Checks the arguments (an object or JSON text) and runs the tool. It never throws. `value` is the handler's result
   * as JSON, cut down to its declared fields; content from the helpers stays as it is.
   */
  call<Name extends string>(
    name: KnownName<Name, Names>,
    args?: unknown,
    options?: CallOptions<Data>,
  ): Promise<CallResult<NamedResult<Results, Name>>>;

  /** Checks arguments as `call` does, and runs nothing. `value` holds them as the handler would get them. */
  check<Name extends string>(name: Name, args?: unknown, options?: CheckOptions): CallResult<NamedInput<Inputs, Name>>;

  /** Turns the result of calling `name` into content for a model. */
  present(name: string, result: CallResult): Presentation;

  /** Runs the tool calls in a provider's reply, and gives the messages to send next. */
  respond<Target extends TargetName>(
    target: Target,
    reply: ReplyFor<Target>,
    options?: RespondOptions<Data>,
  ): Promise<MessagesFor<Target>>;
}

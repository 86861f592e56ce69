// Types for the code around tools. `Inputs` is a module's `ToolInputs`, or `unknown` for a toolset of any tools.
import type { ToolContext } from "../api/context.js";
import type { Annotations } from "../model/tool.js";

/** One tool's arguments. Where the tool is not known until run time, they may have any keys. */
export type NamedInput<Inputs, Name> = [keyof Inputs] extends [never] ? Record<string, unknown> : InputAt<Inputs, Name>;

type InputAt<Inputs, Name> = Name extends string
  ? string extends Name
    ? Record<string, unknown>
    : Inputs extends Record<Name, infer Input>
      ? Input
      : Record<string, unknown>
  : never;

/** What middleware is told of a call. */
export interface ToolCall<Data = unknown, Name = string, Input = Record<string, unknown>> {
  readonly name: Name;
  /** As the handler will get them. Undefined if the tool is unknown or they are invalid: `next` then gives that failure. */
  readonly arguments: Readonly<Input> | undefined;
  readonly annotations: Readonly<Annotations>;
  readonly context: ToolContext<Data>;
}

type KeysOfEach<Input> = Input extends unknown ? keyof Input : never;

/** Lets a rule read an argument that several tools share, such as `tenant`, without first testing the name. */
type AnyArgument<Inputs> = { [Key in KeysOfEach<Inputs[keyof Inputs]>]?: unknown };

interface UnknownCall<Data> extends ToolCall<Data> {
  readonly arguments: undefined;
}

/** A call to any of the tools. Testing `name` gives `arguments` that tool's type. */
export type ToolCallOf<Data, Inputs> = unknown extends Inputs
  ? ToolCall<Data>
  :
      | { [Name in keyof Inputs]: ToolCall<Data, Name, Inputs[Name] & AnyArgument<Inputs>> }[keyof Inputs]
      | UnknownCall<Data>;

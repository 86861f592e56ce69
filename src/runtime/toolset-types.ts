import type { DefinitionFor, MessagesFor, ReplyFor, TargetName } from "../targets/index.js";
import type { ExtraFor, SearchMessagesFor } from "../targets/registry.js";
import type { NamedInput } from "./inputs.js";
import type { BoundTool } from "./toolset/handlers.js";
import type { ResourcesAndPrompts } from "./toolset/resources-and-prompts.js";
import type {
  CallOptions,
  CallResult,
  CheckOptions,
  DefinitionOptions,
  ListingOptions,
  PreparedCall,
  Presentation,
  RespondOptions,
} from "./types.js";

type KeysOfEach<Value> = Value extends readonly unknown[] ? never : Value extends object ? keyof Value & string : never;
type Bindable<Input> = KeysOfEach<Input> | KeysOfEach<Input[keyof Input]>;

/** `"owner"` and `"close_issue.owner"`, for each argument of each tool, and each property of an argument. */
type ArgumentKey<Inputs> = unknown extends Inputs
  ? string
  : { [Name in keyof Inputs & string]: Bindable<Inputs[Name]> | `${Name}.${Bindable<Inputs[Name]>}` }[keyof Inputs &
      string];

/** A tool must pass every filter that is given. */
export interface ViewOptions<
  Name = string,
  Group = string,
  Argument extends string = string,
  Described extends string = string,
> {
  names?: readonly Name[] | undefined;
  /** Keeps the tools that are in any of these groups. */
  groups?: readonly Group[] | undefined;
  /** Keeps the tools marked `@readOnly`. */
  readOnly?: boolean | undefined;
  /** The scopes that were granted: keeps the tools that need no other. `undefined` counts as none. */
  scopes?: readonly string[] | undefined;
  /** Fixes arguments and hides them: `owner` for every tool that has one, or `"close_issue.owner"` for one tool. */
  bind?: { readonly [Key in Argument]?: unknown } | undefined;
  /** New descriptions, by tool. */
  describe?: { readonly [Key in Described]?: string } | undefined;
}

/** What the generated module knows of its tools besides their arguments and results. */
export interface ToolTraits {
  group: string;
  /** The tools whose results may have `content` beside their `value`. */
  withContent: string;
  /** The tools that the application answers itself. */
  declared?: string;
  /** By generator, what it yields. */
  yields?: object;
}

/** A name from a model is any string, but a literal must be one of the tools. */
type KnownName<Name, Names> = string extends Name ? Name : Name extends Names ? Name : Names;

type NamedResult<Results, Name extends string> = string extends Name
  ? unknown
  : Name extends unknown
    ? Results extends Record<Name, infer Value>
      ? Value
      : unknown
    : never;

type Kept<Results, Name> = string extends Name ? Results : { [Key in keyof Results as Key & Name]: Results[Key] };

/**
 * `Results` maps each tool's name to the `value` of its calls, and `Inputs` to its arguments. `Names` is a parameter so
 * that every toolset is assignable to a plain `Toolset`. Stored modules give these by position.
 */
export interface Toolset<
  Results = Record<string, unknown>,
  Data = unknown,
  Names = keyof Results & string,
  Inputs = unknown,
  Traits extends ToolTraits = ToolTraits,
> {
  /** Sorted. */
  readonly names: readonly Names[];
  /** The project's setting: the default wherever there is a `strict` option. */
  readonly strict: boolean;
  /** For toolgen's own adapters and servers. `whole` also has the tools that a view hides. */
  readonly internal: {
    find(name: string): BoundTool | undefined;
    whole: ReadonlyMap<string, unknown>;
    offers?: ResourcesAndPrompts;
    /** Whether anything in `whole` has a `@scope`, and whether a view has selected by those. */
    hasScopes: boolean;
    isScoped: boolean;
    maskErrors: boolean | undefined;
  };

  /** A fresh array for the target's list of tools. Throws, listing the findings, if the target cannot take a tool. */
  definitions<Target extends TargetName = "mcp">(
    target?: Target,
    options?: DefinitionOptions & { search?: false; cache?: false },
  ): DefinitionFor<Target>[];
  definitions<Target extends TargetName = "mcp">(
    target: Target | undefined,
    options: DefinitionOptions & ListingOptions,
  ): (DefinitionFor<Target> | ExtraFor<Target>)[];

  /** The names of the tools that match, best first. The default `limit` is 5. */
  search(query: string, options?: { limit?: number | undefined }): Names[];

  /** Checks the arguments (an object or JSON text), and gives them with the `run` that makes the call. It never rejects. */
  prepare<Name extends string>(
    name: KnownName<Name, Names>,
    args?: unknown,
    options?: CallOptions<Data>,
  ): Promise<PreparedCall<NamedInput<Inputs, Name>, NamedResult<Results, Name>, Data>>;

  /** `prepare`, then `run`. `value` is the handler's result as JSON; content from the helpers stays content. */
  call<Name extends string>(
    name: KnownName<Name, Names>,
    args?: unknown,
    options?: CallOptions<Data>,
  ): Promise<CallResult<NamedResult<Results, Name>>>;

  /** `prepare` alone, and at once. `value` holds the arguments as the handler would get them. */
  check<Name extends string>(name: Name, args?: unknown, options?: CheckOptions): CallResult<NamedInput<Inputs, Name>>;

  /** As `check`, and it waits for a `@schema` that validates asynchronously. It never rejects. */
  checkAsync(...given: Parameters<Toolset["check"]>): Promise<CallResult<Record<string, unknown>>>;

  /** Turns the result of calling `name` into MCP's result. */
  present(name: string, result: CallResult): Presentation;

  /** Runs the tool calls in a provider's reply, and gives the messages to send next. */
  respond<Target extends TargetName>(
    target: Target,
    reply: ReplyFor<Target>,
    options?: RespondOptions<Data> & { search?: false },
  ): Promise<MessagesFor<Target>>;
  respond<Target extends TargetName>(
    target: Target,
    reply: ReplyFor<Target>,
    options: RespondOptions<Data> & ListingOptions,
  ): Promise<SearchMessagesFor<Target>>;

  /**
   * A smaller toolset, cheap enough to make for each request. Throws if an option is misspelt or a value is unfit.
   * Its type has every tool that it may hold: only `names` narrows it.
   */
  view<Name extends string = string, Group extends string = string>(
    options: ViewOptions<
      KnownName<Name, keyof Results & string>,
      KnownName<Group, Traits["group"]>,
      ArgumentKey<Inputs>,
      keyof Results & string
    >,
  ): Toolset<Kept<Results, Name>, Data, keyof Kept<Results, Name> & string, Inputs, Traits>;
}

/** Modules of format 2 import this name. */
export type ViewableToolset<
  Results = Record<string, unknown>,
  Data = unknown,
  Inputs = unknown,
  Traits extends ToolTraits = ToolTraits,
> = Toolset<Results, Data, keyof Results & string, Inputs, Traits>;

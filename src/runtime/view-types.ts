import type { KnownName, Toolset } from "./types.js";

/** `"owner"` and `"close_issue.owner"`, for each argument of each tool. */
type ArgumentKey<Inputs> = unknown extends Inputs
  ? string
  : {
      [Name in keyof Inputs & string]: (keyof Inputs[Name] & string) | `${Name}.${keyof Inputs[Name] & string}`;
    }[keyof Inputs & string];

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
}

export type PlainTraits = { group: string; withContent: never };

type Kept<Results, Name> = string extends Name ? Results : { [Key in keyof Results as Key & Name]: Results[Key] };

/** What `createTools` gives. The type of a view has every tool that it may hold: only `names` narrows it. */
export interface ViewableToolset<
  Results = Record<string, unknown>,
  Data = unknown,
  Inputs = unknown,
  Traits extends ToolTraits = ToolTraits,
> extends Toolset<Results, Data, keyof Results & string, Inputs> {
  /** Never present. It lets a function that takes a toolset infer `Traits`. */
  readonly "~traits"?: Traits;

  /** As `check`, and it waits for a `@schema` that validates asynchronously. It never rejects. */
  checkAsync(...given: Parameters<Toolset["check"]>): Promise<ReturnType<Toolset["check"]>>;

  /** A smaller toolset, cheap enough to make for each request. Throws if an option is misspelt or a value is unfit. */
  view<Name extends string = string, Group extends string = string>(
    options: ViewOptions<
      KnownName<Name, keyof Results & string>,
      KnownName<Group, Traits["group"]>,
      ArgumentKey<Inputs>,
      keyof Results & string
    >,
  ): ViewableToolset<Kept<Results, Name>, Data, Inputs, Traits>;
}

import type { ToolContent } from "../api/content.js";
import type { ToolContext } from "../api/context.js";
import type { ToolResult } from "../api/tool-result.js";
import type { Json } from "../support/json.js";
import type { InstanceOptions } from "./types.js";

type AnyFunction = (...args: never[]) => unknown;

/** The compiler expands a mapped tuple at once, so tuples nested past a few levels are typed as arrays. */
type EncodedArray<Items extends readonly unknown[], Depth extends unknown[]> = Items[number][] extends Items
  ? EncodedPart<Items[number]>[]
  : Depth["length"] extends 4
    ? EncodedPart<Items[number]>[]
    : { -readonly [Index in keyof Items]: EncodedAt<Items[Index], [...Depth, unknown]> };

type EncodedObject<Value> = {
  -readonly [Key in keyof Value as Key extends symbol
    ? never
    : Value[Key] extends AnyFunction
      ? never
      : Key]: EncodedPart<Value[Key]>;
};

/** A value as it travels in JSON: a Date, URL, bigint or bytes as a string, a Set as an array, a Map as an object. */
export type Encoded<Value> = unknown extends Value ? unknown : Value extends ToolContent ? Value : EncodedPart<Value>;

/** Content inside data is sent beside it, and a label takes its place. */
type EncodedPart<Value> = EncodedAt<Value, []>;

type EncodedAt<Value, Depth extends unknown[]> = unknown extends Value
  ? unknown
  : Value extends Json | undefined
    ? Value
    : Value extends bigint | Uint8Array | ToolContent
      ? string
      : "stack" extends keyof (Value extends Error ? Value : unknown)
        ? { name: string; message: string }
        : Value extends { toJSON(): infer Lowered }
          ? [Lowered] extends [{ toJSON: unknown }]
            ? unknown
            : EncodedAt<Lowered, Depth>
          : Value extends ReadonlyMap<infer Key, infer Item>
            ? string extends Key
              ? { [key: string]: EncodedPart<Item> }
              : { [Name in Key & (string | number)]?: EncodedPart<Item> }
            : Value extends ReadonlySet<infer Item>
              ? EncodedPart<Item>[]
              : Value extends readonly unknown[]
                ? EncodedArray<Value, Depth>
                : Value extends object
                  ? EncodedObject<Value>
                  : undefined;

type CallValue<Returned> = unknown extends Returned
  ? unknown
  : Returned extends ToolResult<infer Value>
    ? EncodedPart<Value>
    : Returned extends readonly (infer Item)[]
      ? [Extract<Item, ToolContent>] extends [never]
        ? Encoded<Returned>
        : unknown extends Item
          ? Encoded<Returned>
          : ToolContent | ([Item] extends [ToolContent] ? [] : Encoded<Returned>)
      : Encoded<Returned>;

type Gives<Handler> = Handler extends (...args: never[]) => infer Value ? Awaited<Value> : never;

type Emitted<Value> = Value extends { pipe: unknown; subscribe(next: (value: infer Last) => void): unknown }
  ? Last
  : Value;

/** The `value` of a successful call to a handler. */
export type ResultOf<Handler> = CallValue<Emitted<Gives<Handler>>>;

type Yielded<Steps> = Steps extends AsyncIterable<infer Value> | Iterable<infer Value> ? Awaited<Value> : never;

type Returns<Steps> = Steps extends { return?(value: infer Value): unknown } ? Awaited<Value> : unknown;

type OrElse<Value, Otherwise> = unknown extends Value
  ? Otherwise
  : Value extends NonNullable<unknown> | null
    ? Value
    : Otherwise;

/** One value that a generator yields, as `onYield` gets it. */
export type YieldOf<Handler> = CallValue<Yielded<Gives<Handler>>>;

/** The `value` of a successful call to a generator: what it returns, or else the list of its yields. */
export type YieldsOf<Handler> = CallValue<OrElse<Returns<Gives<Handler>>, Yielded<Gives<Handler>>[]>>;

/** The same under `@lastYield`. */
export type FinalValueOf<Handler> = CallValue<OrElse<Returns<Gives<Handler>>, Yielded<Gives<Handler>>>>;

/** What a factory makes. */
export type ServiceOf<Factory> = Factory extends (...args: never[]) => infer Made ? NonNullable<Awaited<Made>> : never;

/** The type of a handler's parameter, when it is given. */
export type ParameterOf<Handler, Position extends number> = Handler extends (...args: infer Args) => unknown
  ? Exclude<Args[Position], undefined>
  : unknown;

/** The arguments of a tool that takes one object. Those with a default are always there. */
export type InputOf<Parameter, Defaulted = never> = { [Key in keyof Parameter]: Parameter[Key] } & {
  [Key in Defaulted & keyof Parameter]: Exclude<Parameter[Key], undefined>;
};

type RequiredKeys<Value> = keyof {
  [Key in keyof Value as Record<never, never> extends Pick<Value, Key> ? never : Key & string]: unknown;
};

/** The required properties that the stated objects do not have. */
type AddedKeys<Args extends unknown[], Stated extends unknown[]> = {
  [Index in keyof Stated]-?: [keyof NonNullable<Stated[Index]>] extends [never]
    ? never
    : NonNullable<Stated[Index]> extends Record<string, unknown>
      ? Exclude<RequiredKeys<NonNullable<Args[Index & keyof Args]>>, keyof NonNullable<Stated[Index]>>
      : never;
}[number];

/** Anything satisfies it while the handler's parameters still fit `Stated`, and nothing does once they do not. */
export type Takes<Handler, Stated extends unknown[]> = 0 extends 1 & Handler
  ? unknown
  : [NonNullable<Handler>] extends [(...args: infer Args) => unknown]
    ? [Args, Stated["length"], AddedKeys<Args, Stated>] extends [Stated, Args["length"], never]
      ? unknown
      : "The handler's parameters have changed: run toolgen gen"
    : "The handler is gone: run toolgen gen";

/** The `Data` of the `ToolContext` that a handler takes at a position. */
export type DataOf<Handler, Position extends number> = Handler extends (...args: infer Args) => unknown
  ? NonNullable<Args[Position]> extends ToolContext<infer Data>
    ? Data
    : unknown
  : unknown;

type Missing<Needed, Given> = {
  [Name in keyof Needed]: [Extract<Given, Needed[Name]>] extends [never] ? Name : never;
}[keyof Needed];

/**
 * Requires an instance of each class in `Needed`, in any order, unless there is a `resolve`.
 * The compiler's message names the classes that were forgotten.
 */
export type InstancesFor<Needed, Given extends readonly object[]> = { instances?: readonly [...Given] } & ([
  Missing<Needed, Given[number]>,
] extends [never]
  ? Pick<InstanceOptions, "resolve" | "pipeline">
  :
      | { resolve: NonNullable<InstanceOptions["resolve"]> }
      | { pipeline: NonNullable<InstanceOptions["pipeline"]> }
      | { missingInstanceOf: Missing<Needed, Given[number]> & { readonly addToInstances: true } });

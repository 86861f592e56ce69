import { ANYTHING } from "../../schema/schema.js";
import type { JsonObject } from "../../support/json.js";
import type { ObjectSchema } from "../../targets/envelope.js";
import { asText, type Piece } from "../../targets/exchange.js";
import { type Part, readPath, type TargetName, targets } from "../../targets/index.js";
import { Checker } from "../../validate/check-value.js";
import { encodeWhole } from "../encode.js";
import type { Failure } from "../failure.js";
import { piecesOf, type Returned } from "../respond.js";
import { SHARE } from "../shared-check.js";
import { findTool, REFUSE, type WithLookup } from "../stored-tool.js";
import type { CallOptions, CallResult, CheckOptions, Toolset } from "../types.js";
import type { ViewableToolset } from "../view-types.js";

/** The options of every call that the framework makes. The signal comes from the framework. */
export interface AdapterOptions<Data = unknown> extends Omit<CallOptions<Data>, "signal" | "target"> {
  /** The provider behind the framework, whose rules and strict mode apply. The default is "openai-responses". */
  target?: TargetName | undefined;
}

/** The parts of a tool's definition for one provider, and functions that take that provider's arguments. */
export interface ShownTool {
  name: string;
  description: string;
  schema: ObjectSchema;
  strict: boolean | undefined;
  examples: JsonObject[] | undefined;
  /** It has a `@schema`, which runs once for a check and a call that are given the same object. */
  hasSchemas: boolean;
  /** The arguments as the handler would get them. Every approval is decided on these. */
  check(args: unknown, overrides?: CheckOptions): Promise<CallResult<Record<string, unknown>>>;
  /** Checked arguments as JSON, without those that a view hides. Throws if JSON cannot carry them. */
  toJson(checked: Record<string, unknown>): JsonObject;
  call(args: unknown, signal: AbortSignal | undefined, overrides?: CheckOptions): Promise<CallResult>;
  /** Ends a call that failed its check. Middleware sees it, but nothing is checked again, and the handler cannot run. */
  refuse(refusal: Failure, signal?: AbortSignal): Promise<CallResult>;
  /** A call's result for the model. Media that the target does not take is named in text. */
  pieces(result: Returned): Piece[];
}

/** A toolset from which an adapter infers the types of its tools' arguments. */
export type TypedToolset<Results, Data, Inputs> = Toolset<Results, Data> & { readonly "~inputs"?: Inputs };

export function shownTools<Results, Data>(tools: Toolset<Results, Data>, options: AdapterOptions<Data>): ShownTool[] {
  const { target = "openai-responses", strict } = options;
  const definitions: unknown[] = tools.definitions(target, { strict });
  const { envelope, exchange } = targets[target];
  const { group, paths } = envelope;
  const entries = group === undefined ? definitions : definitions.flatMap((all) => readPath(all, [group]));
  return entries.map((entry) => {
    const read = <T>(part: Part): T => (paths[part] && readPath(entry, paths[part])) as T;
    const name = read<string>("name");
    const hasSchemas = findTool(tools, name)?.schemas !== undefined;
    return {
      name,
      description: read<string | undefined>("description") ?? "",
      schema: read("input"),
      strict: read("strict"),
      examples: read("examples"),
      hasSchemas,
      check: async (args, overrides) => {
        const settings = { ...options, target, ...overrides, ...(hasSchemas && { [SHARE]: "keep" }) };
        const waiting = hasSchemas ? (tools as Partial<ViewableToolset>).checkAsync : undefined;
        return waiting ? waiting(name, args, settings) : tools.check(name, args, settings);
      },
      toJson: (checked) => {
        const { input = ANYTHING, fixed } = findTool(tools, name) ?? {};
        const visible = Object.entries(checked).filter(([key]) => !(fixed && Object.hasOwn(fixed.values, key)));
        return encodeWhole(Object.fromEntries(visible), new Checker(input)) as JsonObject;
      },
      call: (args, signal, overrides) =>
        tools.call<string>(name, args, {
          ...options,
          target,
          signal,
          ...overrides,
          ...(hasSchemas && { [SHARE]: "take" }),
        }),
      refuse: async (refusal, signal) =>
        (tools as WithLookup)[REFUSE]?.(name, refusal, { ...options, signal } as CallOptions) ?? refusal,
      pieces: (result) =>
        piecesOf(tools, name, result).map((piece) =>
          piece.type === "media" && !exchange.takes(piece.mimeType) ? { type: "text", text: asText(piece) } : piece,
        ),
    };
  });
}

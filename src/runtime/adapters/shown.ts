import type { Definition } from "../../model/tool.js";
import type { JsonObject } from "../../support/json.js";
import type { ObjectSchema } from "../../targets/envelope.js";
import { asText, type Piece } from "../../targets/exchange.js";
import { type Part, readPath, type TargetName, targets } from "../../targets/index.js";
import { isDeferred } from "../../targets/search-tools.js";
import { piecesOf, type Returned } from "../call/respond.js";
import type { Toolset } from "../toolset-types.js";
import type { CallOptions, CallResult, PreparedCall, RunOptions } from "../types.js";

/** The options of every call that the framework makes. The signal and the id come from the framework. */
export interface AdapterOptions<Data = unknown>
  extends Omit<CallOptions<Data>, "signal" | "callId" | "onYield" | "target"> {
  /** The provider behind the framework, whose rules and strict mode apply. The default is "openai-responses". */
  target?: TargetName | undefined;
  /** Defers all tools but those marked `@alwaysLoad`, in the framework's own way. */
  search?: boolean | undefined;
}

/** The parts of a tool's definition for one provider, and functions that take that provider's arguments. */
export interface ShownTool {
  name: string;
  description: string;
  schema: ObjectSchema;
  strict: boolean | undefined;
  examples: JsonObject[] | undefined;
  isDeferred: boolean;
  /** Every approval is decided on the arguments that this gives. */
  prepare(args: unknown, overrides?: CallOptions): Promise<PreparedCall>;
  /** Runs with this adapter's options, whichever adapter prepared the call. */
  run(call: PreparedCall, more: RunOptions): Promise<CallResult>;
  /** A call's result for the model. Media that the target does not take is named in text. */
  pieces(result: Returned): Piece[];
}

export function shownTools(tools: Toolset, options: AdapterOptions): ShownTool[] {
  const { target = "openai-responses", strict, repair, timeout } = options;
  const defers = (name: string): boolean => !!options.search && isDeferred(tools.internal.find(name) as Definition);
  const listing = { strict, deferred: tools.names.filter(defers).length };
  const definitions: unknown[] = tools.definitions(target, listing);
  const { envelope, exchange } = targets[target];
  const { group, paths } = envelope;
  const entries = group === undefined ? definitions : definitions.flatMap((all) => readPath(all, [group]));
  return entries.map((entry) => {
    const read = <T>(part: Part): T => (paths[part] && readPath(entry, paths[part])) as T;
    const name = read<string>("name");
    return {
      name,
      description: read<string | undefined>("description") ?? "",
      schema: read("input"),
      strict: read("strict"),
      examples: read("examples"),
      isDeferred: defers(name),
      prepare: (args, overrides) => tools.prepare(name, args, { target, strict, repair, timeout, ...overrides }),
      run: (call, more) => call.run({ ...options, ...more }),
      pieces: (result) =>
        piecesOf(tools, name, result).map((piece) =>
          piece.type === "media" && !exchange.takes(piece.mimeType) ? { type: "text", text: asText(piece) } : piece,
        ),
    };
  });
}

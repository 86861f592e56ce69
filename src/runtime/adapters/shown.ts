import type { JsonObject } from "../../support/json.js";
import type { ObjectSchema } from "../../targets/envelope.js";
import { type Part, readPath, type TargetName, targets } from "../../targets/index.js";
import type { CallOptions, CallResult, Toolset } from "../types.js";

/** The options of every call that the framework makes. The signal comes from the framework. */
export interface AdapterOptions<Data = unknown> extends Omit<CallOptions<Data>, "signal" | "target"> {
  /** The provider behind the framework, whose rules and strict mode apply. The default is "openai-responses". */
  target?: TargetName | undefined;
}

/** The parts of a tool's definition for one provider, and a function that calls it with that provider's arguments. */
export interface ShownTool {
  name: string;
  description: string;
  schema: ObjectSchema;
  strict: boolean | undefined;
  examples: JsonObject[] | undefined;
  call(args: unknown, signal: AbortSignal | undefined): Promise<CallResult>;
}

export function shownTools<Results, Data>(tools: Toolset<Results, Data>, options: AdapterOptions<Data>): ShownTool[] {
  const { target = "openai-responses", strict } = options;
  const definitions: unknown[] = tools.definitions(target, { strict });
  const { group, paths } = targets[target].envelope;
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
      call: (args: unknown, signal: AbortSignal | undefined) =>
        tools.call<string>(name, args, { ...options, target, signal }),
    };
  });
}

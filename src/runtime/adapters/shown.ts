import type { JsonObject } from "../../support/json.js";
import type { ObjectSchema } from "../../targets/envelope.js";
import { type Part, readPath, type TargetName, targets } from "../../targets/index.js";
import type { CallResult, Toolset } from "../types.js";
import type { AdapterOptions } from "./options.js";

/** Its envelope says of each tool whether it is strict, which a framework must be told. */
export const DEFAULT_TARGET: TargetName = "openai-responses";

/** A tool as a model is shown it, outside any envelope, with the call that understands that spelling. */
export interface ShownTool {
  name: string;
  description: string;
  schema: ObjectSchema;
  strict: boolean | undefined;
  examples: JsonObject[] | undefined;
  call(args: unknown, signal: AbortSignal | undefined): Promise<CallResult>;
}

export function shownTools<Results, Data>(tools: Toolset<Results, Data>, options: AdapterOptions<Data>): ShownTool[] {
  const { target = DEFAULT_TARGET, strict } = options;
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

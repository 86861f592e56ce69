import type { Failure } from "./failure.js";
import type { BoundTool } from "./handlers.js";
import type { CallOptions, CallResult } from "./types.js";

/** The key of a toolset's internal lookup. It is registered, so that another copy of the package finds it too. */
export const FIND_TOOL: unique symbol = Symbol.for("toolgen.findTool");

/** The key of a toolset's internal way to pass a call that is known to be invalid through its middleware. */
export const REFUSE: unique symbol = Symbol.for("toolgen.refuse");

export type WithLookup = {
  [FIND_TOOL]?: (name: string, orHidden?: true) => BoundTool | undefined;
  [REFUSE]?: (name: string, refusal: Failure, settings: CallOptions) => Promise<CallResult>;
};

/** What a toolset knows of a tool beyond its definition. Undefined for a toolset that was written by hand. */
export function findTool(tools: object, name: string): BoundTool | undefined {
  return (tools as WithLookup)[FIND_TOOL]?.(name);
}

/** Whether the toolset has the tool, or is a view that hides it. */
export function hasOrHides(tools: object, name: string): boolean {
  return (tools as WithLookup)[FIND_TOOL]?.(name, true) !== undefined;
}

import type { BoundTool } from "./handlers.js";

/** The key of a toolset's internal lookup. It is registered, so that another copy of the package finds it too. */
export const FIND_TOOL: unique symbol = Symbol.for("toolgen.findTool");

export type WithLookup = { [FIND_TOOL]?: (name: string, orHidden?: true) => BoundTool | undefined };

/** What a toolset knows of a tool beyond its definition. Undefined for a toolset that was written by hand. */
export function findTool(tools: object, name: string): BoundTool | undefined {
  return (tools as WithLookup)[FIND_TOOL]?.(name);
}

/** Whether the toolset has the tool, or is a view that hides it. */
export function hasOrHides(tools: object, name: string): boolean {
  return (tools as WithLookup)[FIND_TOOL]?.(name, true) !== undefined;
}

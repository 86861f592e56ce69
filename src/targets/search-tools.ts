// What a model is shown in place of the tools that are deferred.
import { ALWAYS_LOAD, type Definition } from "../model/tool.js";
import type { Schema } from "../schema/schema.js";

export const SEARCH_TOOL = "search_tools";
export const READ_ONLY_PROXY = "call_read_only_tool";
export const PROXY = "call_tool";

/** The application answers a `declare`d tool, and looks for it in the reply under its own name. */
export const isDeferred = (tool: Definition & { binding?: { declared?: true } }): boolean =>
  tool._meta?.[ALWAYS_LOAD] !== true && !tool.binding?.declared;

function closedObject(properties: Record<string, Schema>, required = Object.keys(properties)): Schema {
  return { type: "object", properties, required, additionalProperties: false };
}

export const searchTool: Definition = {
  name: SEARCH_TOOL,
  description:
    "Find the tools for a task, among many that are not listed. Use it before you decide that something cannot be done. " +
    "Returns the best matches with their arguments. If none fits, search again in other words.",
  input: closedObject({
    query: { type: "string", description: "What you want to do, in a few words, or a tool's name." },
  }),
  annotations: { readOnlyHint: true },
  strictOff: true,
};

/** Strict mode has no open objects, so there the arguments travel as JSON text. */
export function proxyTools(strict: boolean): Definition[] {
  const name: Schema = { type: "string", description: `The name that ${SEARCH_TOOL} gave.` };
  const input = strict
    ? closedObject({
        name,
        arguments: { type: "string", description: "The tool's arguments, as a JSON object in text." },
      })
    : closedObject(
        { name, arguments: { type: "object", description: "The tool's arguments.", additionalProperties: true } },
        ["name"],
      );
  return [
    {
      name: READ_ONLY_PROXY,
      description: `Run a tool that ${SEARCH_TOOL} found. Use it for a tool with readOnlyHint; it refuses any other.`,
      input,
      annotations: { readOnlyHint: true },
    },
    {
      name: PROXY,
      description: `Run a tool that ${SEARCH_TOOL} found. Use it for a tool without readOnlyHint, which may change things.`,
      input,
      annotations: { readOnlyHint: false, destructiveHint: true },
    },
  ];
}

import { isObject } from "../support/json.js";
import type { StoredTool } from "./data.js";
import { type Failure, failure } from "./failure.js";

const REQUESTED = Symbol.for("toolgen.input-required");

/**
 * The failure for a handler that returned the SDK's `inputRequired(...)`, which an MCP server turns back into questions.
 * Only the return type can allow that, so data cannot pass itself off.
 */
export function asInputRequired(returned: unknown, { name, binding }: StoredTool): Failure | undefined {
  if (!binding.forms?.includes("input") || !isObject(returned) || returned.resultType !== "input_required")
    return undefined;
  const message = `The tool ${name} needs input that only an MCP client can give.`;
  return failure("cancelled", message, [], { [REQUESTED]: returned });
}

/** What the handler returned, if `cause` is that of such a failure. */
export function requestedInput(cause: unknown): unknown {
  return isObject(cause) ? Reflect.get(cause, REQUESTED) : undefined;
}

import type { ParameterBinding } from "../model/tool.js";
import { getOwn } from "../support/json.js";
import type { StoredTool } from "./data.js";
import { handlerError, invalidResult } from "./failure.js";
import type { BoundHandler } from "./handlers.js";
import type { Lifetime } from "./lifetime.js";
import { settleResult } from "./result.js";
import type { CallResult, Repair } from "./types.js";

export interface Invocation {
  tool: StoredTool;
  handler: BoundHandler;
  args: Record<string, unknown>;
  repairs: Repair[];
  lifetime: Lifetime;
  maskErrors: boolean;
}

function positional(parameters: readonly ParameterBinding[], { args, lifetime }: Invocation): unknown[] {
  let values: unknown[] = [];
  for (const parameter of parameters) {
    if (parameter.kind === "spread") values.push(args);
    else if (parameter.kind === "context") values.push(lifetime.context());
    else if (parameter.kind === "named") values.push(getOwn(args, parameter.name));
    else values = values.concat(getOwn(args, parameter.name) ?? []);
  }
  return values;
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

/** Runs a handler on checked arguments. It neither throws nor rejects. */
export function invoke(invocation: Invocation): CallResult | Promise<CallResult> {
  const { tool, handler, repairs, maskErrors } = invocation;
  const failed = (thrown: unknown): CallResult => handlerError(tool.name, thrown, maskErrors);
  const finished = (returned: unknown): CallResult => {
    const { value, issues } = settleResult(returned, tool);
    return issues.length > 0 ? invalidResult(tool.name, issues, maskErrors) : { ok: true, value, repairs };
  };
  try {
    const returned = handler(positional(tool.binding.parameters, invocation));
    return isThenable(returned) ? Promise.resolve(returned).then(finished, failed) : finished(returned);
  } catch (thrown) {
    return failed(thrown);
  }
}

import { ToolError } from "../api/tool-error.js";
import { getOwn } from "../support/json.js";
import { askFor, refusalOf } from "./ask.js";
import { failure, handlerError, invalidResult, issueOf } from "./failure.js";
import { runGenerator } from "./generator.js";
import type { BoundTool } from "./handlers.js";
import { asInputRequired } from "./input-required.js";
import type { Lifetime } from "./lifetime.js";
import { encodeOffer } from "./offers.js";
import { ErrorResult } from "./present.js";
import { encodeResult, UnfitResult } from "./result.js";
import type { CallResult, Repair } from "./types.js";

const DATA_SOURCES =
  "pass it as the call's data option, or for toolgen serve and call, return data from the setup module";

function injected(tool: string, { name, optional }: { name: string; optional?: true }, data: unknown): unknown {
  const value = (data as Record<string, unknown> | undefined)?.[name];
  if (value !== undefined || optional) return value;
  throw new ToolError(`The tool ${tool} did not run: the application gave no data.${name}; ${DATA_SOURCES}.`);
}

function positional(tool: BoundTool, args: Record<string, unknown>, lifetime: Lifetime): unknown[] {
  const { name, binding } = tool;
  let values: unknown[] = [];
  for (const parameter of binding.parameters) {
    if (parameter.kind === "spread") values.push(args);
    else if (parameter.kind === "context") values.push(lifetime.context());
    else if (parameter.kind === "named") values.push(getOwn(args, parameter.name));
    else if (parameter.kind === "signal") values.push(lifetime.context().signal);
    else if (parameter.kind === "ask") values.push(askFor(tool, parameter.form, lifetime));
    else if (parameter.kind === "inject") values.push(injected(name, parameter, lifetime.context().data));
    else values = values.concat(getOwn(args, parameter.name) ?? []);
  }
  return values;
}

/** Runs a handler on checked arguments. It neither throws nor rejects. */
export function invoke(
  tool: BoundTool,
  { value: args, repairs }: { value: Record<string, unknown>; repairs: Repair[] },
  lifetime: Lifetime,
  maskErrors: boolean,
): CallResult | Promise<CallResult> {
  const failed = (thrown: unknown): CallResult => handlerError(tool.name, thrown, maskErrors);
  const finished = (returned: unknown): CallResult => {
    try {
      const questions = asInputRequired(returned, tool);
      if (questions) return questions;
      if (tool.offer) return { ok: true, value: encodeOffer(returned, tool, tool.offer), repairs };
      return { ok: true, ...encodeResult(returned, tool), repairs };
    } catch (thrown) {
      if (thrown instanceof ErrorResult)
        return failure("handler-error", thrown.message || `The tool ${tool.name} failed.`, [], thrown);
      return invalidResult(tool.name, thrown instanceof UnfitResult ? thrown.issues : [issueOf(thrown)], maskErrors);
    }
  };
  const run = (values: unknown[]): CallResult | Promise<CallResult> => {
    let returned = tool.handler(values);
    if (tool.binding.generator) returned = runGenerator(returned, lifetime.context());
    const isThenable = typeof (returned as PromiseLike<unknown> | undefined)?.then === "function";
    return isThenable ? Promise.resolve(returned).then(finished, failed) : finished(returned);
  };
  try {
    const values = positional(tool, args, lifetime);
    if (tool.binding.confirm === undefined) return run(values);
    return refusalOf(tool, args, lifetime)
      .then((refusal) => refusal ?? lifetime.run(() => run(values)))
      .catch(failed);
  } catch (thrown) {
    return failed(thrown);
  }
}

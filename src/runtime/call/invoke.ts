import type { ToolContext } from "../../api/context.js";
import { ToolError } from "../../api/tool-error.js";
import { isObservable } from "../../model/pending.js";
import { getOwn, isObject } from "../../support/json.js";
import { membersOfValue } from "../arguments/natives.js";
import type { Decoded } from "../arguments/user-schemas.js";
import { ErrorResult } from "../results/present.js";
import { encodeResult, encodeYield } from "../results/result.js";
import type { BoundTool } from "../toolset/handlers.js";
import { encodeOffer } from "../toolset/resources-and-prompts.js";
import type { CallResult } from "../types.js";
import { askFor, refusalOf } from "./ask.js";
import { failure, handlerError, invalidResult, issueOf, type Mask, stoppedFor } from "./failure.js";
import type { Lifetime } from "./lifetime.js";

// Results that come in steps: generators and Observables.

/** Only these parts of a yielded value are passed on: the rest has not been cut down to its declared fields. */
function progressOf(yielded: unknown, count: number): Parameters<ToolContext["progress"]> {
  const { progress, total, message } = isObject(yielded) ? yielded : { progress: yielded, message: yielded };
  return [
    typeof progress === "number" ? progress : count,
    typeof total === "number" ? total : undefined,
    typeof message === "string" ? message : undefined,
  ];
}

/** Reports each `yield` as progress. Gives what the generator returns, or else its yields. */
async function runGenerator(returned: unknown, tool: BoundTool, lifetime: Lifetime): Promise<unknown> {
  const generator = (await returned) as AsyncGenerator;
  const { signal, progress } = lifetime.context();
  const { collects } = tool.binding;
  const yields: unknown[] = [];
  try {
    for (let count = 1; !signal.aborted; count++) {
      const step = await generator.next();
      // Only an async generator awaits what it yields.
      const value = await step.value;
      if (step.done) return value !== undefined ? value : collects ? yields : yields[0];
      const encoded = encodeYield(value, tool);
      // A copy, since the generator may go on to change what it yielded.
      yields[collects ? yields.length : 0] = encoded && !encoded.content && !encoded.mcp ? encoded.value : value;
      progress(...progressOf(value, count));
      if (encoded) await lifetime.options.onYield?.(encoded);
    }
    return undefined;
  } finally {
    // Runs the `finally` blocks of a generator that was stopped early.
    await generator.return?.(undefined);
  }
}

interface Subscribable {
  subscribe(observer: Record<"next" | "error" | "complete", (value?: unknown) => void>): { unsubscribe(): void };
}

function lastValueOf(source: Subscribable, { signal }: ToolContext): Promise<unknown> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    let last: unknown;
    const next = (value: unknown): void => {
      last = value;
    };
    const subscription = source.subscribe({ next, error: reject, complete: () => resolve(last) });
    signal.addEventListener("abort", () => subscription.unsubscribe());
  });
}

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
    else if (parameter.kind === "request") values.push(undefined);
    else if (parameter.kind === "signal") values.push(lifetime.context().signal);
    else if (parameter.kind === "ask") values.push(askFor(tool, parameter.form, lifetime));
    else if (parameter.kind === "inject") values.push(injected(name, parameter, lifetime.context().data));
    else values = values.concat(getOwn(args, parameter.name) ?? []);
  }
  return values;
}

type Running = CallResult | Promise<CallResult>;

/** Turns what a handler gave into the call's result. */
function resultOf(returned: unknown, tool: BoundTool, checked: Decoded, mask: Mask): CallResult {
  const { name, binding, offer } = tool;
  try {
    // An MCP server turns the SDK's `inputRequired(...)` back into questions. Data cannot pass itself off as one.
    if (binding.forms?.includes("input") && isObject(returned) && returned.resultType === "input_required")
      return stoppedFor("input-required", `The tool ${name} needs input that only an MCP client can give.`, returned);
    return Object.assign({}, checked, offer ? encodeOffer(returned, tool, offer) : encodeResult(returned, tool));
  } catch (thrown) {
    if (thrown instanceof ErrorResult)
      return failure("handler-error", thrown.message || `The tool ${name} failed.`, [], thrown);
    return invalidResult(name, [issueOf(thrown)], mask);
  }
}

/** Runs a handler on checked arguments. It neither throws nor rejects. */
export function invoke(tool: BoundTool, checked: Decoded, lifetime: Lifetime, mask: Mask): Running {
  const { name, binding } = tool;
  if (binding.declared)
    return stoppedFor("no-handler", `The tool ${name} did not run: only the application can answer it.`);
  const failed = (thrown: unknown): CallResult => handlerError(name, thrown, mask);
  const finished = (value: unknown): CallResult => resultOf(value, tool, checked, mask);
  const settle = (returned: unknown): Running => {
    if (!isObject(returned)) return finished(returned);
    if (typeof returned.then === "function") return Promise.resolve(returned).then(settle).catch(failed);
    // Without the flag, a shape describes something other than the Observable's values.
    if ((binding.shape && !binding.observable) || !isObservable(membersOfValue(returned))) return finished(returned);
    return lastValueOf(returned as unknown as Subscribable, lifetime.context())
      .then(settle)
      .catch(failed);
  };
  const run = (values: unknown[]): Running => {
    const returned = tool.handler(values, lifetime.options.request);
    return settle(binding.generator ? runGenerator(returned, tool, lifetime) : returned);
  };
  try {
    const values = positional(tool, checked.value, lifetime);
    if (binding.confirm === undefined) return run(values);
    return refusalOf(tool, checked.value, lifetime)
      .then((refusal) => refusal ?? lifetime.run(() => run(values)))
      .catch(failed);
  } catch (thrown) {
    return failed(thrown);
  }
}

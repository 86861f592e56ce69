// Results that come in steps: generators and Observables.
import type { ToolContext } from "../api/context.js";
import { isObject } from "../support/json.js";
import type { BoundTool } from "./handlers.js";
import type { Lifetime } from "./lifetime.js";
import { encodeYield } from "./result.js";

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
export async function runGenerator(returned: unknown, tool: BoundTool, lifetime: Lifetime): Promise<unknown> {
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

export interface Subscribable {
  subscribe(observer: Record<"next" | "error" | "complete", (value?: unknown) => void>): { unsubscribe(): void };
}

export function lastValueOf(source: Subscribable, { signal }: ToolContext): Promise<unknown> {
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

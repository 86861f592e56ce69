import type { ToolContext } from "../api/context.js";
import { isObject } from "../support/json.js";

/** Only these parts of a yielded value are passed on: the rest has not been cut down to its declared fields. */
function progressOf(yielded: unknown, count: number): Parameters<ToolContext["progress"]> {
  const { progress, total, message } = isObject(yielded) ? yielded : { progress: yielded, message: yielded };
  return [
    typeof progress === "number" ? progress : count,
    typeof total === "number" ? total : undefined,
    typeof message === "string" ? message : undefined,
  ];
}

/** Reports each `yield` as progress. Gives what the generator returns, or else its last `yield`. */
export async function runGenerator(returned: unknown, { signal, progress }: ToolContext): Promise<unknown> {
  const generator = (await returned) as AsyncGenerator;
  let last: unknown;
  for (let count = 1; !signal.aborted; count++) {
    const { done, value } = await generator.next();
    if (done) return value === undefined ? last : value;
    last = value;
    progress(...progressOf(value, count));
  }
  // Runs the generator's `finally` blocks. The caller has already been told that the call was stopped.
  await generator.return(undefined);
  return undefined;
}

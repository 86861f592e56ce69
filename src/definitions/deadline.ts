import vm from "node:vm";
import { errorCode } from "../disk/files.js";

export const PATTERN_DEADLINE_MS = 2000;

let runner: { script: vm.Script; context: vm.Context } | undefined;

/**
 * The result of `work`, or undefined if it takes too long. A user's pattern can backtrack for hours,
 * and only the engine's own watchdog interrupts a running match.
 */
export function withinDeadline<T>(work: () => T): { result: T } | undefined {
  runner ??= { script: new vm.Script("work()"), context: vm.createContext() };
  runner.context.work = work;
  try {
    return { result: runner.script.runInContext(runner.context, { timeout: PATTERN_DEADLINE_MS }) };
  } catch (error) {
    if (errorCode(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  }
}

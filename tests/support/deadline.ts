import vm from "node:vm";
import { onTestFinished, vi } from "vitest";

/** For this test, the engine's watchdog interrupts a pattern after a tenth of the time that toolgen gives it. */
export function shortenPatternDeadline() {
  const { runInContext } = vm.Script.prototype;
  const spy = vi.spyOn(vm.Script.prototype, "runInContext").mockImplementation(function (context, { timeout }) {
    return runInContext.call(this, context, { timeout: timeout / 10 });
  });
  onTestFinished(() => spy.mockRestore());
}

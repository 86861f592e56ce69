// An adapter checks a call for its approval rule, and then makes it. A schema must run once for both: a second run could
// give the handler another new id than the rule saw, or repeat a query.
import type { Validated } from "./user-schemas.js";

/** An internal option of a check or a call. It is registered, so that another copy of the package finds it too. */
export const SHARE: unique symbol = Symbol.for("toolgen.shareCheck");

/** `keep` leaves the schema's result for the call, which then has `take`. */
export type WithSharing = { [SHARE]?: "keep" | "take" };

type SchemaOutcome = Validated | Promise<Validated>;

const kept = new WeakMap<object, { key: readonly unknown[]; outcome: SchemaOutcome }>();

/** The outcome that was kept for this very object of arguments, if `key` is still the same, or else that of `run`. */
export function sharedOutcome(
  args: object,
  key: readonly unknown[],
  mode: "keep" | "take",
  run: () => SchemaOutcome,
): SchemaOutcome {
  const earlier = kept.get(args);
  const outcome = earlier?.key.every((part, index) => part === key[index]) ? earlier.outcome : run();
  if (mode === "keep") kept.set(args, { key, outcome });
  else kept.delete(args);
  return outcome;
}

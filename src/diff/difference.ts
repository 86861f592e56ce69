/**
 * - `narrows`: a value that fitted may not fit any more. `widens`: the reverse. `shifts`: both.
 * - `neutral`: the same values fit, but something else that matters differs, such as a default.
 */
export type Effect = "narrows" | "widens" | "shifts" | "neutral" | "wording";

export type SchemaSide = "input" | "output";

/** A property, a position in a tuple, any item of an array, any undeclared key's value, or the keys themselves. */
export type Step = { key: string } | { index: number } | "items" | "values" | "keys";

export interface Difference {
  effect: Effect;
  message: string;
  /** The member that it is about, when that is not the compared node itself. */
  step?: Step;
  /** No other member of a union makes up for it. */
  alwaysCounts?: boolean;
  /** It widens, but another member of a union already allowed the new values. */
  isWideningExcused?: boolean;
  /** The whole of a text or value that the message leaves out. */
  before?: unknown;
  after?: unknown;
}

export interface PlacedDifference extends Difference {
  steps: Step[];
}

export function effectOf(narrows: boolean, widens: boolean): Effect | undefined {
  return narrows ? (widens ? "shifts" : "narrows") : widens ? "widens" : undefined;
}

/** "minimum 1 added", "minimum 1 removed" or "minimum changed from 1 to 2". */
export function describeEdit(name: string, before: string | undefined, after: string | undefined): string {
  if (before === undefined) return `${name} ${after} added`;
  return after === undefined ? `${name} ${before} removed` : `${name} changed from ${before} to ${after}`;
}

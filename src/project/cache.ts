import { inputsUnchanged } from "../disk/disk.js";
import type { ReadResult } from "../read/options.js";
import { digestOf, loadStored, store } from "./cache-store.js";
import type { Checked } from "./check.js";
import type { Plan } from "./plan.js";

const MOST_PLANS = 4;

/** One reading of a project, and what recent plans made of it. `gen`, `serve` and `list` share the reading. */
interface CacheEntry {
  read: ReadResult;
  checked: Record<string, Checked>;
}

export function planKey(plan: Plan): string {
  return digestOf({ ...plan, maxWarnings: undefined });
}

/** The entry for the plan's sources, if no input has changed. */
export function loadEntry(plan: Plan): CacheEntry | undefined {
  const entry = loadStored<CacheEntry>(plan.read.root, plan.read);
  return entry && inputsUnchanged(entry.read.inputs) ? entry : undefined;
}

export function saveEntry(plan: Plan, { read, checked }: CacheEntry): void {
  store(plan.read.root, plan.read, { read, checked: Object.fromEntries(Object.entries(checked).slice(-MOST_PLANS)) });
}

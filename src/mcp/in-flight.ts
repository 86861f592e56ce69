import { LONGEST_TIMER_MS } from "../runtime/lifetime.js";

/** The requests that have not been answered yet, so that a shutdown can wait for them. */
export class InFlight<Key, Value = true> extends Map<Key, Value> {
  private onEmpty: (() => void) | undefined;

  override delete(key: Key): boolean {
    const wasThere = super.delete(key);
    if (this.size === 0) this.onEmpty?.();
    return wasThere;
  }

  /** Resolves when none is left, or after `timeoutMs`. Call it once. */
  settled(timeoutMs: number): Promise<void> {
    let timer: ReturnType<typeof setTimeout>;
    return new Promise<void>((resolve) => {
      this.onEmpty = resolve;
      if (this.size === 0) resolve();
      else timer = setTimeout(resolve, Math.min(timeoutMs, LONGEST_TIMER_MS));
    }).finally(() => clearTimeout(timer));
  }
}

import { LONGEST_TIMER_MS } from "../runtime/call/lifetime.js";

/** The requests that have not been answered yet, so that a shutdown can wait for them. */
export class InFlight<Key, Value = true> extends Map<Key, Value> {
  private readonly waiting: (() => void)[] = [];

  override delete(key: Key): boolean {
    const wasThere = super.delete(key);
    if (this.size === 0) for (const resolve of this.waiting.splice(0)) resolve();
    return wasThere;
  }

  /** Resolves when none is left, or after `timeoutMs`. */
  settled(timeoutMs: number): Promise<void> {
    let timer: ReturnType<typeof setTimeout>;
    return new Promise<void>((resolve) => {
      this.waiting.push(resolve);
      if (this.size === 0) resolve();
      else timer = setTimeout(resolve, Math.min(timeoutMs, LONGEST_TIMER_MS));
    }).finally(() => clearTimeout(timer));
  }
}

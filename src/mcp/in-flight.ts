/** The requests that have not been answered yet, so that a shutdown can wait for them. */
export class InFlight<Key> {
  private readonly keys = new Set<Key>();
  private readonly waiters = new Set<() => void>();

  get size(): number {
    return this.keys.size;
  }

  add(key: Key): void {
    this.keys.add(key);
  }

  delete(key: Key): void {
    if (!this.keys.delete(key) || this.keys.size > 0) return;
    for (const waiter of this.waiters) waiter();
  }

  /** Resolves when none is left, or after `patienceMs`. */
  settled(patienceMs: number): Promise<void> {
    if (this.keys.size === 0) return Promise.resolve();
    return new Promise((resolve) => {
      const done = (): void => {
        clearTimeout(timer);
        this.waiters.delete(done);
        resolve();
      };
      // A longer delay, Infinity included, would make the timer fire at once.
      const timer = setTimeout(done, Math.min(patienceMs, 2 ** 31 - 1));
      this.waiters.add(done);
    });
  }
}

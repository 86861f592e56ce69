export interface ClaimedStdout {
  write(text: string): void;
  /** Gives standard output back, and resolves when all that was written has left the process. */
  release(): Promise<void>;
}

/** Keeps standard output for the protocol: whatever else is written to it, `console.log` included, goes to stderr. */
export function claimStdout(): ClaimedStdout {
  const { stdout, stderr } = process;
  const original = stdout.write;
  const write = original.bind(stdout);
  stdout.write = (...args: unknown[]): boolean => {
    Reflect.apply(stderr.write, stderr, args);
    // A writer told to wait would wait for a "drain" that only stderr emits.
    return true;
  };
  return {
    write,
    release: () => {
      stdout.write = original;
      return new Promise((resolve) => write("", () => resolve()));
    },
  };
}

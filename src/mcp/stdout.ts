export interface DivertedStdout {
  /** The only way left to reach standard output. */
  write(text: string | Uint8Array, done?: () => void): boolean;
  restore(): void;
}

/** Sends what is written to `process.stdout` to stderr, where it cannot corrupt the protocol. */
export function divertStdout(): DivertedStdout {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = (...args: unknown[]): boolean => {
    Reflect.apply(stderr.write, stderr, args);
    // After `false`, the writer would wait for a "drain" event that only stderr emits.
    return true;
  };
  return {
    write,
    restore: () => {
      stdout.write = write;
    },
  };
}

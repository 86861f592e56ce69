import type { RunningServer, ServeOptions } from "./options.js";

const SIGNALS = ["SIGTERM", "SIGINT"] as const;
const DEFAULT_SHUTDOWN_TIMEOUT_MS = 30_000;

export interface Lifetime extends RunningServer {
  /** Like `close`, with another limit on the wait for calls in flight. */
  closeWithin(patienceMs: number): Promise<void>;
}

/** Runs `stop` once: on request, or on the first SIGTERM or SIGINT. A second signal ends the process at once. */
export function manageLifetime(
  stop: (patienceMs: number) => Promise<void>,
  options: Pick<ServeOptions, "handleSignals" | "shutdownTimeoutMs">,
): Lifetime {
  let begin: (patienceMs: number) => void;
  const closed = new Promise<number>((resolve) => {
    begin = resolve;
  })
    .then(stop)
    .finally(() => forgetSignals());

  const closeWithin = (patienceMs: number): Promise<void> => {
    begin(patienceMs);
    return closed;
  };
  const close = (): Promise<void> => closeWithin(options.shutdownTimeoutMs ?? DEFAULT_SHUTDOWN_TIMEOUT_MS);

  const forgetSignals = (): void => {
    for (const signal of SIGNALS) process.off(signal, onSignal);
  };
  const onSignal = (signal: NodeJS.Signals): void => {
    forgetSignals();
    // Whoever else listens has its own clean-up to do, and ends the process after it.
    const isLastListener = process.listenerCount(signal) === 0;
    void close().then(() => {
      if (isLastListener) process.exit();
    });
  };
  // First in line, so that a listener added with `once` is still there to be counted.
  if (options.handleSignals ?? true) for (const signal of SIGNALS) process.prependListener(signal, onSignal);

  return { closed, close, closeWithin };
}

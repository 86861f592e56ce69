import type { RunningServer, ServeOptions } from "./options.js";

export const SIGNALS = ["SIGTERM", "SIGINT"] as const;
export const DEFAULT_SHUTDOWN_TIMEOUT_MS = 30_000;
/** Long enough for `echo request | server` to get its answer, and shorter than hosts wait before they kill. */
export const HANG_UP_TIMEOUT_MS = 1000;

export interface Shutdown extends Omit<RunningServer, "notify"> {
  /** Like `close`, with another limit on the wait for calls in flight. */
  closeWithin(timeoutMs: number): Promise<void>;
}

/** Runs `stop` once: on request, or on the first SIGTERM or SIGINT. A second signal ends the process at once. */
export function manageShutdown(
  stop: (timeoutMs: number) => Promise<void>,
  options: Pick<ServeOptions, "handleSignals" | "shutdownTimeoutMs">,
): Shutdown {
  let begin: (timeoutMs: number) => void;
  const closed = new Promise<number>((resolve) => {
    begin = resolve;
  })
    .then(stop)
    .finally(() => forgetSignals());

  const closeWithin = (timeoutMs: number): Promise<void> => {
    begin(timeoutMs);
    return closed;
  };
  const close = (): Promise<void> => closeWithin(options.shutdownTimeoutMs ?? DEFAULT_SHUTDOWN_TIMEOUT_MS);

  const forgetSignals = (): void => {
    for (const signal of SIGNALS) process.off(signal, onSignal);
  };
  const onSignal = (signal: NodeJS.Signals): void => {
    forgetSignals();
    // An application that listens too ends the process itself, after its own clean-up.
    const isLastListener = process.listenerCount(signal) === 0;
    void close().then(() => {
      if (isLastListener) process.exit();
    });
  };
  // Ours runs first, so that it still counts a listener that was added with `once`.
  if (options.handleSignals ?? true) for (const signal of SIGNALS) process.prependListener(signal, onSignal);

  return { closed, close, closeWithin };
}

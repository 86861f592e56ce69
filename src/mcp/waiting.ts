// The calls of this process that wait for an answer. A server may be made for each request, so none can hold them.
import { LONGEST_TIMER_MS } from "../runtime/call/lifetime.js";
import { callerKey, type Peer } from "./peer.js";
import type { Served } from "./served.js";

export const DEFAULT_ANSWER_TIMEOUT_MS = 600_000;
const DEFAULT_MAX_WAITING_CALLS = 1000;
const CLOSING = "the server is shutting down";

export interface Waiter<Call> {
  served: Served;
  caller: string;
  call: Call;
  /** Ends the wait. With a reason, the call fails. */
  end(why?: string): void;
}

/** By id, oldest first. */
export const waiters = new Map<string, Waiter<unknown>>();

/** Keeps `call` for a limited time, and gives its id. `onGiveUp` is told why no answer will come. */
export function keepWaiting(served: Served, peer: Peer, call: unknown, onGiveUp: (why: Error) => void): string {
  const { answerTimeoutMs = DEFAULT_ANSWER_TIMEOUT_MS, maxWaitingCalls = DEFAULT_MAX_WAITING_CALLS } = served.options;
  const [id, caller] = [crypto.randomUUID(), callerKey(peer.caller)];
  if (waiters.size >= maxWaitingCalls) {
    // A caller who leaves many questions open loses its own first.
    const all = [...waiters.values()];
    (all.find((other) => other.caller === caller) ?? all[0])?.end("too many calls are waiting for an answer");
  }
  const end = (why?: string): void => {
    clearTimeout(timer);
    if (waiters.delete(id) && why) onGiveUp(new Error(why));
  };
  const timer = served.isClosing
    ? setTimeout(end, 0, CLOSING)
    : setTimeout(end, Math.min(answerTimeoutMs, LONGEST_TIMER_MS), "no answer came in time");
  // Only Node's timers keep a process alive, and only they have this method.
  timer.unref?.();
  waiters.set(id, { served, caller, call, end });
  return id;
}

export function stopWaiting(served: Served): void {
  served.isClosing = true;
  for (const waiter of waiters.values()) if (waiter.served === served) waiter.end(CLOSING);
}

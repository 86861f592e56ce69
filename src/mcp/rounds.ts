// A 2025 client is sent each question as a request. A 2026 client gets it as a result, and repeats its own request with
// the answer and our state. That state names a handler that waits, or under `stateKey` holds the answers, signed.
import {
  createRequestStateCodec,
  INTERNAL_ERROR,
  INVALID_PARAMS,
  type InputRequiredResult,
  inputRequired,
  ProtocolError,
} from "@modelcontextprotocol/server";
import { LONGEST_TIMER_MS } from "../runtime/call/lifetime.js";
import type { CallResult } from "../runtime/types.js";
import { canonicalText } from "../support/json.js";
import { type Asked, type Call, Conversation, record, type Transcript } from "./conversation.js";
import type { AnswerStore } from "./options.js";
import { callerKey, type Peer } from "./peer.js";
import type { Served } from "./served.js";
import { DEFAULT_ANSWER_TIMEOUT_MS, keepWaiting, type Waiter, waiters } from "./waiting.js";

/** Lets a server's own `requestState.verify` tell our states from its own. */
const STATE_PREFIX = "toolgen.";
const PING_TIMEOUT_MS = 5000;
/** A used answer is remembered for this long after its state expires, since the clocks of two machines differ. */
const CLOCK_SKEW_MS = 60_000;

type Outcome = CallResult | InputRequiredResult;

function refuseState(): never {
  const why = "the answer was used already, came too late, or is for another call or process. This request ran nothing";
  throw new ProtocolError(INVALID_PARAMS, `Invalid or expired requestState: ${why}`, {
    reason: "invalid_request_state",
  });
}

const idIn = ({ state }: Peer): string =>
  typeof state === "string" && state.startsWith(STATE_PREFIX) ? state.slice(STATE_PREFIX.length) : "";

const newTranscript = ({ responses }: Peer): Transcript => ({ answers: [], own: { inputResponses: responses } });

const putting = ({ requests }: Asked, state: string): InputRequiredResult =>
  inputRequired({ inputRequests: requests, requestState: STATE_PREFIX + state });

function askByRequests(served: Served, peer: Peer, send: NonNullable<Peer["send"]>, call: Call): Promise<CallResult> {
  const transcript = newTranscript(peer);
  async function put(asked: Asked): Promise<void> {
    const giveUp = new AbortController();
    const id = keepWaiting(served, peer, undefined, (why) => giveUp.abort(why));
    const options = { signal: AbortSignal.any([peer.signal, giveUp.signal]), timeout: LONGEST_TIMER_MS };
    const responses: Record<string, unknown> = {};
    try {
      // The client would wait for ever if its answer went to another process. Any reply shows that it will not.
      if (served.options.stateKey && peer.caller.request) {
        const lost = new Error("the client's replies do not reach this process; route requests by Mcp-Session-Id");
        const timer = setTimeout(() => giveUp.abort(lost), PING_TIMEOUT_MS);
        const clear = (): void => clearTimeout(timer);
        await send({ method: "ping" }, options).then(clear, clear);
      }
      for (const [key, { method, params }] of Object.entries(asked.requests)) {
        const page = params && "url" in params && { elicitationId: crypto.randomUUID() };
        responses[key] = await send({ method, params: { ...page, ...params } }, options);
      }
      record(transcript, asked, responses);
    } catch (error) {
      throw giveUp.signal.reason ?? new Error(`the request for it failed (${(error as Error).message})`);
    } finally {
      waiters.get(id)?.end();
    }
  }
  return new Conversation(peer, transcript, put).run(call, peer.signal);
}

/** A call that stops at each question, and may outlive the request that began it. */
class PausableCall {
  readonly conversation: Conversation;
  /** Set while it waits. */
  pause!: { asked: Asked; resume(): void; fail(why: Error): void };
  private readonly controller = new AbortController();
  private result: Promise<CallResult> | undefined;
  private onPause = (): void => {};

  /** `request` is the name and the arguments. */
  constructor(
    peer: Peer,
    transcript: Transcript,
    readonly request: unknown,
    private readonly call: Call,
  ) {
    const put = (asked: Asked): Promise<void> =>
      new Promise((resume, fail) => {
        this.controller.signal.throwIfAborted();
        this.pause = { asked, resume, fail };
        this.onPause();
      });
    this.conversation = new Conversation(peer, transcript, put);
  }

  /** Runs for one request, whose cancellation aborts it. It gives the result, or undefined at the next question. */
  advance(peer: Peer): Promise<CallResult | undefined> {
    const abort = (): void => this.controller.abort(peer.signal.reason);
    if (peer.signal.aborted) abort();
    peer.signal.addEventListener("abort", abort);
    this.conversation.peer = peer;
    return new Promise<CallResult | undefined>((resolve, reject) => {
      this.onPause = () => resolve(undefined);
      this.pause?.resume();
      this.result ??= this.conversation.run(this.call, this.controller.signal);
      this.result.then(resolve, reject);
    }).finally(() => peer.signal.removeEventListener("abort", abort));
  }

  readonly giveUp = (why: Error): void => {
    this.pause.fail(why);
    this.controller.abort(new DOMException(`The call was stopped: ${why.message}.`, "AbortError"));
  };
}

async function waitForAnswers(served: Served, peer: Peer, request: unknown, call: Call): Promise<Outcome> {
  let paused: PausableCall | undefined;
  if (peer.state !== undefined) {
    const waiter = waiters.get(idIn(peer)) as Waiter<PausableCall | undefined> | undefined;
    paused = waiter?.caller === callerKey(peer.caller) ? waiter.call : undefined;
    if (!paused || canonicalText(paused.request) !== canonicalText(request)) refuseState();
    const { asked } = paused.pause;
    if (!record(paused.conversation.transcript, asked, peer.responses)) return putting(asked, idIn(peer));
    waiter?.end();
  }
  paused ??= new PausableCall(peer, newTranscript(peer), request, call);
  return (await paused.advance(peer)) ?? putting(paused.pause.asked, keepWaiting(served, peer, paused, paused.giveUp));
}

/** When each may be forgotten, oldest first. */
const usedAnswers = new Map<string, number>();

const STORE_IN_PROCESS: AnswerStore = {
  claim(id: string, ttlMs: number): boolean {
    for (const [used, until] of usedAnswers) if (until > Date.now() || !usedAnswers.delete(used)) break;
    return !usedAnswers.has(id) && !!usedAnswers.set(id, Date.now() + ttlMs);
  },
};

async function replayAnswers(served: Served, peer: Peer, request: unknown, call: Call): Promise<Outcome> {
  const { stateKey = "", answerStore = STORE_IN_PROCESS, answerTimeoutMs = DEFAULT_ANSWER_TIMEOUT_MS } = served.options;
  const ttlMs = Math.min(Math.ceil(answerTimeoutMs), LONGEST_TIMER_MS);
  const bind = (): string => canonicalText([callerKey(peer.caller), request]);
  type State = { id: string; transcript: Transcript; asked: Asked };
  const codec = createRequestStateCodec<State>({ key: stateKey, ttlSeconds: ttlMs / 1000, bind });
  // The codec only hands its context to `bind`.
  const context = {} as never;
  const state = peer.state === undefined ? undefined : await codec.verify(idIn(peer), context).catch(refuseState);
  if (state && !record(state.transcript, state.asked, peer.responses)) return putting(state.asked, idIn(peer));
  const claim = async (id: string): Promise<boolean> => answerStore.claim(id, ttlMs + CLOCK_SKEW_MS);
  const storeFailed = (error: unknown): never => {
    console.error("toolgen: the `answerStore` failed:", error);
    throw new ProtocolError(INTERNAL_ERROR, "The server could not record the answer, so this request ran nothing.");
  };
  if (state && !(await claim(state.id).catch(storeFailed))) refuseState();
  const transcript = state?.transcript ?? newTranscript(peer);
  const running = new PausableCall(peer, transcript, request, call);
  const result = await running.advance(peer);
  if (result) return result;
  running.giveUp(new Error("it starts again once the client has answered"));
  const { asked } = running.pause;
  return putting(asked, await codec.mint({ id: crypto.randomUUID(), transcript, asked }, context));
}

/** Gives the call's result, or else the question that it needs answered. An answer is good for `request` alone. */
export function runRound(served: Served, peer: Peer, request: unknown, call: Call): Promise<Outcome> {
  if (peer.send) return askByRequests(served, peer, peer.send, call);
  return (served.options.stateKey ? replayAnswers : waitForAnswers)(served, peer, request, call);
}

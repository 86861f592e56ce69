import type { McpClient } from "../../api/client.js";
import type { ToolContext } from "../../api/context.js";
import { ToolError } from "../../api/tool-error.js";
import type { CallOptions, CallResult, Question, UserAnswer } from "../types.js";
import { type Failure, failure, type Mask, unansweredFailure } from "./failure.js";

/** A timer set for longer fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface LifetimeOptions extends CallOptions {
  /** Nobody waits for a cancelled call, so the signal, which is costly to listen to, matters only to a context. */
  dropsCancelled?: boolean;
  client?: McpClient | undefined;
  /** Takes the place of the toolset's `maskErrors`. */
  mask?: Mask;
}

/** One call from start to end: its signal, time-out and progress. */
export class Lifetime {
  /** Set once the call is cancelled or has timed out. */
  private stopped: Failure | undefined;
  private ended = false;
  private isListening = false;
  private hasContext = false;
  private lastProgress = Number.NEGATIVE_INFINITY;
  private controller: AbortController | undefined;
  private openQuestions = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly waiting: ((stopped: Failure) => void)[] = [];

  constructor(
    private readonly name: string,
    readonly options: LifetimeOptions,
    private readonly timeout: number | undefined,
  ) {
    this.startTimer();
  }

  private startTimer(): void {
    const { name, timeout } = this;
    if (timeout === undefined || !(timeout <= LONGEST_TIMER_MS)) return;
    this.timer = setTimeout(() => {
      const message = `The tool ${name} timed out after ${timeout} ms. It may have done part of its work.`;
      this.stop(failure("timeout", message), new DOMException(message, "TimeoutError"));
    }, timeout);
  }

  /** Making a signal is costly, so it waits until someone reads it. */
  context(): ToolContext {
    this.hasContext = true;
    const { data, callId, caller, client, inputResponses, requestState } = this.options;
    const signal = (): AbortSignal => {
      this.listen();
      this.controller ??= new AbortController();
      return this.controller.signal;
    };
    return {
      get signal(): AbortSignal {
        return signal();
      },
      progress: (progress, total, message) => this.report(progress, total, message),
      data,
      ...(callId && { callId }),
      ...(caller && { caller }),
      ...(client && { client }),
      ...(inputResponses && { inputResponses }),
      ...(requestState !== undefined && { requestState }),
    };
  }

  /** Starts work unless the call has stopped, and does not wait for work that ignores the signal. */
  run(work: () => CallResult | Promise<CallResult>): CallResult | Promise<CallResult> {
    if (this.options.signal?.aborted) this.cancel();
    if (this.stopped) return this.stopped;
    const outcome = work();
    if (!(outcome instanceof Promise)) return outcome;
    if (this.hasContext || !this.options.dropsCancelled) this.listen();
    return new Promise((resolve, reject) => {
      outcome.then(resolve, reject);
      if (this.stopped) resolve(this.stopped);
      else this.waiting.push(resolve);
    });
  }

  /**
   * Gives the user's answer. If there is none to be had, it stops the call and throws, so that a handler which catches
   * the error still cannot succeed. The time-out waits for the user, and then starts afresh.
   */
  async ask(question: Question): Promise<UserAnswer> {
    const { name, options } = this;
    const stop = (why: string, cause?: unknown): undefined => {
      const stopped = unansweredFailure(question, why, cause);
      this.stop(stopped, new DOMException(stopped.error.message, "AbortError"));
    };
    let answer: UserAnswer;
    if (!options.onAsk) stop("it must ask the user, and the application gave no onAsk option");
    else if (!this.stopped && !this.ended) {
      clearTimeout(this.timer);
      this.openQuestions++;
      try {
        answer = await options.onAsk({ ...question, message: question.message.toWellFormed() });
      } catch (thrown) {
        stop("it has no answer from the user yet", thrown);
      }
      if (--this.openQuestions === 0 && !this.ended) this.startTimer();
    }
    if (this.ended || this.stopped)
      throw new ToolError(this.stopped?.error.message ?? `The call to ${name} has ended.`);
    return answer;
  }

  end(): void {
    this.ended = true;
    clearTimeout(this.timer);
    if (this.isListening) this.options.signal?.removeEventListener("abort", this.cancel);
  }

  private listen(): void {
    if (this.ended) return;
    this.isListening = true;
    if (this.options.signal?.aborted) this.cancel();
    else this.options.signal?.addEventListener("abort", this.cancel);
  }

  private readonly cancel = (): void => {
    this.stop(failure("cancelled", `The call to ${this.name} was cancelled.`), this.options.signal?.reason);
  };

  private stop(stopped: Failure, reason: unknown): void {
    if (this.stopped) return;
    this.stopped = stopped;
    for (const resolve of this.waiting) resolve(stopped);
    this.controller ??= new AbortController();
    this.controller.abort(reason);
  }

  private report(progress: number, total: number | undefined, message: string | undefined): void {
    if (this.ended || this.stopped || !Number.isFinite(progress) || progress <= this.lastProgress) return;
    this.lastProgress = progress;
    try {
      this.options.onProgress?.({
        progress,
        ...(Number.isFinite(total) && { total }),
        ...(message !== undefined && { message: String(message).toWellFormed() }),
      });
    } catch {
      // An error in the progress listener must not stop the handler.
    }
  }
}

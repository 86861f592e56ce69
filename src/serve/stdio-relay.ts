import { limitMessages } from "../mcp/message-limit.js";
import { DEFAULT_MAX_MESSAGE_BYTES } from "../mcp/options.js";
import { divertStdout } from "../mcp/stdout.js";
import {
  errorAnswer,
  failureAnswer,
  isRelayedRequest,
  type Relayed,
  readRelayed,
  replayKey,
  SUBSCRIPTION_ACKNOWLEDGED,
} from "./relayed.js";
import type { Supervisor } from "./supervisor.js";
import type { ToolProcess } from "./tool-process.js";

const INVALID_REQUEST = -32600;
const SUBSCRIPTION_ID_KEY = "io.modelcontextprotocol/subscriptionId";

/** Passes whole messages between standard input and output and the workers, so that a client sees one server. */
export class StdioRelay {
  /** What a new worker must be told to carry the connection on. */
  private readonly lasting = new Map<string, { id: unknown; line: Buffer }>();
  private readonly stdout = divertStdout();
  private isClosing = false;
  /** Holds messages back, in order, while a crashed worker is replaced. */
  private backlog: Promise<void> | undefined;

  constructor(
    private readonly supervisor: Supervisor,
    onHangUp: () => void,
  ) {
    const first = supervisor.current?.worker;
    if (first) this.adopt(first, false);
    supervisor.onReplace = (worker, isReload) => this.adopt(worker, isReload);
    const maxBytes = first?.server?.maxMessageBytes ?? DEFAULT_MAX_MESSAGE_BYTES;
    const lines = limitMessages(maxBytes, (id, message) => this.answer(errorAnswer(id, message, INVALID_REQUEST)));
    lines.on("data", (line: Buffer) => this.receive(line));
    lines.on("end", () => void Promise.resolve(this.backlog).then(onHangUp));
    process.stdin.on("error", onHangUp).pipe(lines);
    process.stdout.on("error", onHangUp).on("drain", () => {
      for (const worker of supervisor.workers) if (worker.server) worker.lines.resume();
    });
  }

  async close(timeoutMs: number): Promise<void> {
    this.isClosing = true;
    await this.supervisor.stop(timeoutMs);
    this.stdout.restore();
  }

  private answer(text: string): void {
    this.stdout.write(`${text}\n`);
  }

  private receive(line: Buffer): void {
    const message = readRelayed(line);
    if (this.isClosing && isRelayedRequest(message))
      this.answer(errorAnswer(message.id, "The server is shutting down"));
    else if (this.backlog || (!this.supervisor.running && isRelayedRequest(message))) this.holdBack(line, message);
    else this.forward(line, message);
  }

  private holdBack(line: Buffer, message: Relayed): void {
    const restarted = this.supervisor.running ? undefined : this.supervisor.restart();
    const backlog = Promise.all([restarted, this.backlog]).then(([failure]) => {
      if (this.backlog === backlog) this.backlog = undefined;
      this.forward(line, message, failure);
    });
    this.backlog = backlog;
  }

  private forward(line: Buffer, message: Relayed, failure = "The tool's process ended before the call."): void {
    const { id, method, params } = message;
    const { running, workers } = this.supervisor;
    const isRequest = isRelayedRequest(message);
    const fail = (reason: string): void => this.answer(failureAnswer(message, reason));
    if (isRequest && !running) {
      fail(failure);
    } else if (method === undefined || method === "notifications/cancelled") {
      // An answer or a cancellation may be for a call on old code. A worker ignores one that is not its own.
      this.lasting.delete(`listen ${params?.requestId}`);
      for (const worker of workers) {
        if (worker.server) worker.channel.write(line);
        worker.requests.delete(params?.requestId);
      }
    } else {
      const key = replayKey(message);
      if (key !== undefined) this.lasting.set(key, { id, line });
      // A subscription is answered only when the server closes.
      if (isRequest && method !== "subscriptions/listen") running?.requests.set(id, fail);
      running?.channel.write(line);
    }
  }

  /** Relays a worker's output, once it has been told what its predecessor knew. */
  private adopt(worker: ToolProcess, isReload: boolean): void {
    // The client has had the answers to these already.
    const repeated = new Set<unknown>();
    for (const { id, line } of this.lasting.values()) {
      if (id !== undefined) repeated.add(id);
      worker.channel.write(line);
    }
    worker.lines.on("data", (line: Buffer) => {
      if (line.length === 1) return;
      const { id, method, params } = readRelayed(line);
      const isAnswer = method === undefined;
      const subscription = method === SUBSCRIPTION_ACKNOWLEDGED ? params?._meta?.[SUBSCRIPTION_ID_KEY] : undefined;
      if (repeated.delete(isAnswer ? id : subscription)) {
        if (repeated.size === 0 && isReload) worker.send({ kind: "announce" });
        return;
      }
      if (isAnswer && !worker.requests.delete(id)) {
        // A worker that retires ends its subscriptions, which its successor carries on.
        if (worker !== this.supervisor.running) return;
        this.lasting.delete(`listen ${id}`);
      }
      // The worker drops progress once its own output backs up.
      if (!this.stdout.write(line)) worker.lines.pause();
    });
  }
}

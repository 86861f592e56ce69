import type { Duplex, Readable, Writable } from "node:stream";
import {
  INTERNAL_ERROR,
  INVALID_REQUEST,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type RequestId,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/server";
import { InFlight } from "./in-flight.js";
import { limitMessages, readMessage } from "./message-limit.js";
import { type DivertedStdout, divertStdout } from "./stdout.js";

/** With this much output unread, the client gets no more progress notifications until it catches up. */
const MOST_UNREAD_BYTES = 256 * 1024;

/**
 * Unlike the SDK's transport, this keeps standard output to itself, refuses a message that is too long instead of
 * closing, and drops progress that the client is too slow for. When the client hangs up, it calls `onHangUp` and stays
 * open until `drain` has finished. It leaves the check of each message to the SDK's server, which makes it anyway.
 */
export class DrainingTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  private readonly unanswered = new InFlight<unknown>();
  private readonly input: Readable;
  private readonly output: Writable;
  private readonly lines: Duplex;
  private readonly writer: DivertedStdout;
  private unwritten = "";
  private hasHadRequest = false;
  private state: "serving" | "draining" | "drained" = "serving";

  /** A `channel` takes the place of standard input and output. */
  constructor(
    maxBytes: number,
    private readonly onHangUp: () => void,
    channel?: Duplex,
  ) {
    this.input = channel ?? process.stdin;
    this.output = channel ?? process.stdout;
    this.lines = limitMessages(maxBytes, (id, message) => this.sendError(id, INVALID_REQUEST, message));
    this.writer = channel ? { write: channel.write.bind(channel), restore: () => {} } : divertStdout();
  }

  async start(): Promise<void> {
    // The listeners for errors stay, since a write to a client that has gone can fail after the transport has closed.
    this.output.on("error", this.onHangUp);
    this.input.on("error", this.onHangUp).pipe(this.lines);
    this.lines.on("data", (line: Buffer) => this.receive(readMessage(line) as JSONRPCMessage)).on("end", this.onHangUp);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ("method" in message) {
      if (message.method === "notifications/progress" && this.output.writableLength > MOST_UNREAD_BYTES) return;
      // At once, since the handler that reports may not yield for a long time.
      this.unwritten += serializeMessage(message);
      this.flush();
    } else {
      this.unanswered.delete(message.id);
      this.queue(message);
    }
  }

  /** Refuses new requests and waits for the answers to earlier ones. Cancellations still get through. */
  async drain(timeoutMs: number): Promise<void> {
    this.state = "draining";
    await this.unanswered.settled(timeoutMs);
    this.state = "drained";
  }

  async close(): Promise<void> {
    if (this.state !== "drained") return this.onHangUp();
    this.input.unpipe(this.lines);
    this.onclose?.();
    this.flush();
    this.writer.restore();
    await new Promise<void>((resolve) => this.writer.write("", resolve));
  }

  private receive(message: JSONRPCMessage): void {
    if (isJSONRPCRequest(message)) {
      this.hasHadRequest = true;
      if (this.state !== "serving") {
        this.sendError(message.id, INTERNAL_ERROR, "The server is shutting down");
        return;
      }
      // A subscription is answered only when the server closes.
      if (message.method !== "subscriptions/listen") this.unanswered.set(message.id, true);
    } else if ("method" in message && message.method === "notifications/cancelled") {
      this.unanswered.delete(message.params?.requestId);
    }
    // The SDK takes the era from the first message. After a reload that may be a cancellation, which need not name one.
    if (this.hasHadRequest) this.onmessage?.(message);
  }

  /** Answers that are ready together go out in one write. */
  private queue(message: JSONRPCMessage): void {
    if (this.unwritten === "") process.nextTick(this.flush);
    this.unwritten += serializeMessage(message);
  }

  private readonly flush = (): void => {
    if (this.unwritten !== "") this.writer.write(this.unwritten);
    this.unwritten = "";
  };

  private sendError(id: RequestId | undefined, code: number, message: string): void {
    this.queue({ jsonrpc: "2.0", id, error: { code, message } });
  }
}

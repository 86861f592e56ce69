import type { Duplex, Readable, Writable } from "node:stream";
import {
  INTERNAL_ERROR,
  INVALID_REQUEST,
  type JSONRPCMessage,
  type RequestId,
  serializeMessage,
} from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { InFlight } from "./in-flight.js";
import { limitMessages } from "./message-limit.js";
import { type DivertedStdout, divertStdout } from "./stdout.js";

/** With this much output unread, the client gets no more progress notifications until it catches up. */
const MOST_UNREAD_BYTES = 256 * 1024;

/**
 * The SDK's transport, with four additions. It keeps standard output to itself. It refuses a message that is too long
 * instead of closing. It drops progress that the client is too slow for. And when the client hangs up, it calls
 * `onHangUp` and stays open until `drain` has finished.
 */
export class DrainingTransport extends StdioServerTransport {
  private readonly unanswered = new InFlight<unknown>();
  private readonly writer: DivertedStdout;
  private state: "serving" | "draining" | "drained" = "serving";

  /** A `channel` takes the place of standard input and output. */
  constructor(
    maxBytes: number,
    private readonly onHangUp: () => void,
    channel?: Duplex,
    private readonly input: Readable = channel ?? process.stdin,
    private readonly output: Writable = channel ?? process.stdout,
    private readonly lines = limitMessages(maxBytes, (id, message) => this.sendError(id, INVALID_REQUEST, message)),
  ) {
    super(lines, output, { maxBufferSize: Number.POSITIVE_INFINITY });
    this.writer = channel ? { write: channel.write.bind(channel), restore: () => {} } : divertStdout();
  }

  override start(): Promise<void> {
    const deliver = this.onmessage;
    let hasHadRequest = false;
    this.onmessage = (message) => {
      if ("method" in message && "id" in message) {
        hasHadRequest = true;
        if (this.state !== "serving") return this.sendError(message.id, INTERNAL_ERROR, "The server is shutting down");
        // A subscription is answered only when the server closes.
        if (message.method !== "subscriptions/listen") this.unanswered.set(message.id, true);
      } else if ("method" in message && message.method === "notifications/cancelled") {
        this.unanswered.delete(message.params?.requestId);
      }
      // The SDK takes the era from the first message. After a reload that may be a cancellation, which need not name one.
      if (hasHadRequest) deliver?.(message);
    };
    // The SDK's own listener on the output stays too, since a write can fail after the transport has closed.
    this.input.on("error", this.onHangUp).pipe(this.lines);
    return super.start();
  }

  /** The SDK's own `send` writes through `process.stdout.write`, which now leads to stderr. */
  override async send(message: JSONRPCMessage): Promise<void> {
    if (!("method" in message)) this.unanswered.delete(message.id);
    else if (message.method === "notifications/progress" && this.output.writableLength > MOST_UNREAD_BYTES) return;
    this.writer.write(serializeMessage(message));
  }

  /** Refuses new requests and waits for the answers to earlier ones. Cancellations still get through. */
  async drain(timeoutMs: number): Promise<void> {
    this.state = "draining";
    await this.unanswered.settled(timeoutMs);
    this.state = "drained";
  }

  /** The SDK's transport calls this itself when its input ends or its output fails. */
  override async close(): Promise<void> {
    if (this.state !== "drained") return this.onHangUp();
    this.input.unpipe(this.lines);
    await super.close();
    this.writer.restore();
    await new Promise<void>((resolve) => this.writer.write("", resolve));
  }

  private sendError(id: RequestId | undefined, code: number, message: string): void {
    this.writer.write(serializeMessage({ jsonrpc: "2.0", id, error: { code, message } }));
  }
}

import { Writable } from "node:stream";
import { INTERNAL_ERROR, INVALID_REQUEST, type JSONRPCMessage, type RequestId } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { InFlight } from "./in-flight.js";
import { limitMessages } from "./message-limit.js";

/** Gives the only stream that reaches standard output. Until it ends, all other writes there go to stderr. */
function claimStdout(): Writable {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = (...args: unknown[]): boolean => {
    Reflect.apply(stderr.write, stderr, args);
    // After `false`, the writer would wait for a "drain" event that only stderr emits.
    return true;
  };
  return new Writable({
    decodeStrings: false,
    // Standard output does the buffering.
    highWaterMark: Number.MAX_SAFE_INTEGER,
    write(text: string, _encoding: string, done: () => void): void {
      write(text);
      done();
    },
    final(done: () => void): void {
      stdout.write = write;
      write("", () => done());
    },
  });
}

/**
 * The SDK's transport, with three additions. It keeps standard output to itself. It refuses a message that is too long
 * instead of closing. And when the client hangs up, it calls `onHangUp` and stays open until `drain` has finished.
 */
export class DrainingTransport extends StdioServerTransport {
  private readonly unanswered = new InFlight<unknown>();
  private state: "serving" | "draining" | "drained" = "serving";

  constructor(
    maxBytes: number,
    private readonly onHangUp: () => void,
    private readonly input = limitMessages(maxBytes, (id) => {
      this.sendError(id, INVALID_REQUEST, `The message is over ${maxBytes} bytes`);
    }),
    private readonly output = claimStdout(),
  ) {
    super(input, output, { maxBufferSize: Number.POSITIVE_INFINITY });
  }

  override start(): Promise<void> {
    const deliver = this.onmessage;
    this.onmessage = (message) => {
      if ("method" in message && "id" in message) {
        if (this.state !== "serving") return this.sendError(message.id, INTERNAL_ERROR, "The server is shutting down");
        // A subscription is answered only when the server closes.
        if (message.method !== "subscriptions/listen") this.unanswered.set(message.id, true);
      } else if ("method" in message && message.method === "notifications/cancelled") {
        this.unanswered.delete(message.params?.requestId);
      }
      deliver?.(message);
    };
    // These listeners stay, since a write to a client that has gone can fail after the transport has closed.
    process.stdout.on("error", this.onHangUp);
    process.stdin.on("error", this.onHangUp).pipe(this.input);
    return super.start();
  }

  override send(message: JSONRPCMessage): Promise<void> {
    if (!("method" in message)) this.unanswered.delete(message.id);
    return super.send(message);
  }

  /** Refuses new requests and waits for the answers to earlier ones. Cancellations still get through. */
  async drain(timeoutMs: number): Promise<void> {
    this.state = "draining";
    await this.unanswered.settled(timeoutMs);
    this.state = "drained";
  }

  /** The SDK's transport calls this itself when its input ends. */
  override async close(): Promise<void> {
    if (this.state !== "drained") return this.onHangUp();
    process.stdin.unpipe(this.input);
    await super.close();
    await new Promise((resolve) => this.output.end(resolve));
  }

  private sendError(id: RequestId | undefined, code: number, message: string): void {
    super.send({ jsonrpc: "2.0", id, error: { code, message } }).catch(() => {});
  }
}

import {
  INTERNAL_ERROR,
  INVALID_REQUEST,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
  PARSE_ERROR,
  type RequestId,
  type Transport,
} from "@modelcontextprotocol/server";
import { isObject } from "../support/json.js";
import { InFlight } from "./in-flight.js";
import { LineSplitter } from "./line-splitter.js";
import type { ClaimedStdout } from "./stdout.js";

// Clients write the id either before or after `params`, so one end of a message holds it.
const ID = String.raw`"id"\s*:\s*(0|-?[1-9]\d*|"[ !#-[\]-~]*")\s*`;
const PLAIN_MEMBER = String.raw`\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`;
const ID_AT_START = new RegExp(String.raw`^\s*\{(?:${PLAIN_MEMBER},)*\s*${ID},`);
const ID_AT_END = new RegExp(String.raw`${ID}(?:,${PLAIN_MEMBER})*\}\s*$`);

/** The usual request, told apart without the SDK's slower check. */
function isPlainRequest(message: Record<string, unknown>): message is JSONRPCRequest {
  const { jsonrpc, id, method, params } = message;
  const hasHead =
    jsonrpc === "2.0" && typeof method === "string" && (typeof id === "string" || Number.isSafeInteger(id));
  return hasHead && isObject(params) && params._meta === undefined && Object.keys(message).length === 4;
}

/**
 * Newline-delimited JSON-RPC on stdin and stdout. Unlike the SDK's transport it answers a message that is
 * malformed or too long and carries on, knows which requests are unanswered, and writes a burst of answers at once.
 */
export class StdioTransport implements Transport {
  onclose?: (() => void) | undefined;
  onerror?: ((error: Error) => void) | undefined;
  onmessage?: ((message: JSONRPCMessage) => void) | undefined;

  private readonly unanswered = new InFlight<unknown>();
  private readonly lines: LineSplitter;
  private unwritten = "";
  private draining = false;

  constructor(
    private readonly stdout: ClaimedStdout,
    maxMessageBytes: number,
    private readonly onHangUp: () => void,
  ) {
    this.lines = new LineSplitter(maxMessageBytes, {
      line: (text) => this.receive(text),
      tooLong: (head, tail) => {
        const id = (ID_AT_START.exec(head) ?? ID_AT_END.exec(tail))?.[1];
        this.refuse(JSON.parse(id ?? "null"), INVALID_REQUEST, `The message is over ${maxMessageBytes} bytes`);
      },
    });
  }

  async start(): Promise<void> {
    process.stdin.on("data", this.onData).on("end", this.onEnd).on("error", this.onHangUp);
    // This one stays for good: a write to a client that has gone can fail after the transport has closed.
    process.stdout.on("error", this.onHangUp);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.write(message);
    const isAnswer = !("method" in message);
    if (isAnswer) this.unanswered.delete(message.id);
    // The last answer has no other to wait for, and a handler that reports progress may be about to block.
    if (!isAnswer || this.unanswered.size === 0) this.flush();
  }

  /** Refuses new requests and waits for the answers to earlier ones. Cancellations still get through. */
  drain(patienceMs: number): Promise<void> {
    this.draining = true;
    return this.unanswered.settled(patienceMs);
  }

  async close(): Promise<void> {
    process.stdin.off("data", this.onData).off("end", this.onEnd).off("error", this.onHangUp).pause();
    this.flush();
    await this.stdout.release();
    this.onclose?.();
  }

  private readonly onData = (chunk: Buffer | string): void => {
    this.lines.push(typeof chunk === "string" ? Buffer.from(chunk) : chunk);
  };

  private readonly onEnd = (): void => {
    this.lines.flush();
    this.onHangUp();
  };

  private receive(line: string): void {
    let message: unknown;
    try {
      message = JSON.parse(line);
    } catch {
      if (line.trim() !== "") this.refuse(null, PARSE_ERROR, "The line is not JSON; send one JSON-RPC message a line");
      return;
    }
    if (!isObject(message)) this.refuse(null, INVALID_REQUEST, "The message is not one JSON-RPC object");
    else if ("method" in message && "id" in message) this.receiveRequest(message);
    else {
      const { method, params } = message;
      if (method === "notifications/cancelled" && isObject(params)) this.unanswered.delete(params.requestId);
      // The SDK checks the shape of notifications and responses, and drops a bad one.
      this.onmessage?.(message as JSONRPCMessage);
    }
  }

  private receiveRequest(message: Record<string, unknown>): void {
    if (!isPlainRequest(message) && !isJSONRPCRequest(message)) {
      const id = typeof message.id === "string" || typeof message.id === "number" ? message.id : null;
      this.refuse(id, INVALID_REQUEST, "The message is not a JSON-RPC 2.0 request");
    } else if (this.draining) this.refuse(message.id, INTERNAL_ERROR, "The server is shutting down");
    else {
      // A subscription is answered only when the server closes.
      if (message.method !== "subscriptions/listen") this.unanswered.add(message.id);
      this.onmessage?.(message);
    }
  }

  private refuse(id: RequestId | null, code: number, message: string): void {
    this.write({ jsonrpc: "2.0", id, error: { code, message } });
  }

  private write(message: object): void {
    if (this.unwritten === "") process.nextTick(this.flush);
    this.unwritten += `${JSON.stringify(message)}\n`;
  }

  private readonly flush = (): void => {
    if (this.unwritten !== "") this.stdout.write(this.unwritten);
    this.unwritten = "";
  };
}

// The MCP client through which `call` and `ui` reach a worker's server.
import { setTimeout as delay } from "node:timers/promises";
import { attempt } from "../disk/files.js";
import { UNCHECKED_KEY } from "../mcp/source.js";
import type { Progress } from "../runtime/types.js";
import type { Schema } from "../schema/schema.js";
import type { ToolProcess } from "./tool-process.js";

/** As a client of this revision, the server sends each question as a request, and keeps the state between them. */
const HANDSHAKE = {
  protocolVersion: "2025-11-25",
  capabilities: { elicitation: { form: {}, url: {} } },
  clientInfo: { name: "toolgen", version: "1" },
};

/** A worker that is silent for this long after a cancellation is stuck in its handler. */
const STUCK_AFTER_MS = 2000;

/** A form to fill in, or a page to open. */
export interface Elicitation {
  message: string;
  requestedSchema?: Schema;
  url?: string;
}

export interface RequestListeners {
  onProgress?(progress: Progress): void;
  /** Gives the filled form, or undefined to decline. If it throws, the request fails with its message. */
  onQuestion?(question: Elicitation): Promise<object | undefined>;
  signal?: AbortSignal;
}

export type WorkerAnswer<Result> = { result: Result } | { failure: string };

function errorText({ message, data }: { message: string; data?: { elicitations?: Elicitation[] } }): string {
  return data?.elicitations?.map((page) => `${page.message}\n${page.url}`).join("\n") ?? message;
}

/** Takes one request at a time, since a question does not say which request it belongs to. */
export class WorkerClient {
  private lastId = 0;
  private handshake: Promise<unknown> | undefined;

  constructor(private readonly worker: ToolProcess) {}

  async request<Result>(method: string, params: object, listeners: RequestListeners): Promise<WorkerAnswer<Result>> {
    this.handshake ??= this.exchange("initialize", HANDSHAKE, {});
    await this.handshake;
    const answer = await this.exchange<Result>(method, params, listeners);
    if (listeners.signal?.aborted) await this.killIfStuck();
    return answer;
  }

  private async killIfStuck(): Promise<void> {
    if (await Promise.race([this.exchange("ping", {}, {}), delay(STUCK_AFTER_MS, undefined, { ref: false })])) return;
    this.worker.kill();
    await this.worker.ended;
  }

  private send(message: object): void {
    this.worker.channel.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  private exchange<Result>(method: string, params: object, listeners: RequestListeners): Promise<WorkerAnswer<Result>> {
    const { onProgress, onQuestion, signal } = listeners;
    const { lines, requests, ending } = this.worker;
    const id = ++this.lastId;
    return new Promise((resolve) => {
      const settle = (answer: WorkerAnswer<Result>): void => {
        lines.off("data", onLine);
        signal?.removeEventListener("abort", cancel);
        requests.delete(id);
        resolve(answer);
      };
      const cancel = (): void => {
        this.send({ method: "notifications/cancelled", params: { requestId: id } });
        settle({ failure: "The call was cancelled." });
      };
      const ask = (questionId: unknown, question: Elicitation): Promise<void> | undefined =>
        onQuestion?.(question).then(
          (content) =>
            this.send({ id: questionId, result: content ? { action: "accept", content } : { action: "decline" } }),
          (error: Error) => settle({ failure: error.message }),
        );
      // A handler may send several questions at once, and a person takes one at a time.
      let questions: Promise<unknown> = Promise.resolve();
      const onLine = (line: Buffer): void => {
        // The last line of a worker that was killed may be cut short.
        const message = attempt(() => JSON.parse(line.toString())) ?? {};
        const { result, error, params: given } = message;
        if (message.method === "notifications/progress" && given.progressToken === id) onProgress?.(given);
        else if (message.method === "elicitation/create") questions = questions.then(() => ask(message.id, given));
        else if (message.method === undefined && message.id === id)
          settle(result ? { result } : { failure: errorText(error) });
      };
      if (ending !== undefined) return settle({ failure: `The tool's process ${ending} before the call.` });
      if (signal?.aborted) return cancel();
      lines.on("data", onLine);
      signal?.addEventListener("abort", cancel);
      requests.set(id, (failure) => settle({ failure }));
      this.send({ id, method, params: { ...params, _meta: { progressToken: id, [UNCHECKED_KEY]: true } } });
    });
  }
}

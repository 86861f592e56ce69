import http, { type ClientRequest, type IncomingMessage, type ServerResponse } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import { isSubscription, type ListenAddress, listen } from "../mcp/address.js";
import { Cors } from "../mcp/cors.js";
import { errorAnswer, failureAnswer, isRelayedRequest, readRelayed, SUBSCRIPTION_ACKNOWLEDGED } from "./relayed.js";
import type { Supervisor } from "./supervisor.js";
import type { ToolProcess } from "./tool-process.js";

/** When a connection to a worker breaks, how long to wait to learn that the worker has ended, and how. */
const ENDING_KNOWN_WITHIN_MS = 1000;
const JSON_TYPE = { "content-type": "application/json" };

function refuse(response: ServerResponse, reason: string): void {
  response.writeHead(503, { ...JSON_TYPE, connection: "close" }).end(errorAnswer(null, reason));
}

/** One request of a client's, and its response. */
class RelayedRequest {
  /** A copy of the body, to answer for a worker that ends, or to repeat the request to another. */
  private readonly chunks: Buffer[] = [];
  private upstream: ClientRequest | undefined;

  constructor(
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
  ) {
    response.on("close", () => response.writableFinished || this.upstream?.destroy());
  }

  get body(): Buffer {
    return Buffer.concat(this.chunks);
  }

  /** A request like the client's, with its body still to be written. */
  private open(worker: ToolProcess): ClientRequest {
    const { method, url: path, headers } = this.request;
    const { hostname, port } = new URL(worker.server?.url ?? "");
    return http.request({ hostname, port, method, path, headers, setHost: false }).on("error", () => {});
  }

  /** `onStream` is called if the response turns out to be a subscription, which outlives the worker. */
  start(worker: ToolProcess, onStream: () => void): void {
    const { request, response } = this;
    const broken = (): void => void delay(ENDING_KNOWN_WITHIN_MS).then(() => this.fail("The tool's process hung up."));
    worker.requests.set(this, (reason) => this.fail(reason));
    response.on("close", () => worker.requests.delete(this));
    const upstream = this.open(worker).on("error", () => response.headersSent || broken());
    this.upstream = upstream.on("response", (answer) => {
      const isStream = answer.headers["content-type"]?.startsWith("text/event-stream");
      response.writeHead(answer.statusCode ?? 502, answer.headers);
      if (isStream && isSubscription(request)) {
        response.flushHeaders();
        worker.requests.delete(this);
        onStream();
      } else answer.on("error", broken);
      answer.pipe(response);
    });
    request.on("data", (chunk: Buffer) => response.headersSent || this.chunks.push(chunk)).pipe(upstream);
  }

  /** Sends the request to one more worker, whose response nobody needs. */
  copyTo(worker: ToolProcess): void {
    this.open(worker)
      .end(this.body)
      .on("response", (answer) => answer.resume());
  }

  /** Moves a subscription to another worker. Resolves once that one will send it notifications. */
  resubscribe(worker: ToolProcess): Promise<unknown> {
    this.upstream?.destroy();
    const upstream = this.open(worker).end(this.body);
    this.upstream = upstream;
    return new Promise((resolve) => {
      upstream.on("close", resolve).on("response", (answer) => {
        resolve(undefined);
        // The token may have expired since, or the new code may refuse it.
        if (answer.statusCode !== 200) return void this.response.end(() => upstream.destroy());
        answer.on("end", () => this.response.end());
        answer.on("data", (event: Buffer) => event.includes(SUBSCRIPTION_ACKNOWLEDGED) || this.response.write(event));
      });
    });
  }

  /** Answers in place of a worker. */
  fail(reason: string): void {
    const { response } = this;
    if (response.writableEnded) return;
    const message = readRelayed(this.body);
    const answer = failureAnswer(message, reason);
    if (response.headersSent) response.end(`\n\nevent: message\ndata: ${answer}\n\n`);
    else response.writeHead(isRelayedRequest(message) ? 200 : 502, JSON_TYPE).end(answer);
  }
}

/** Owns the port, and passes each request to the current worker, whose server decides who is let in. */
export class HttpRelay {
  private readonly server = http.createServer((request, response) =>
    this.relay(request, response).catch(() => response.destroy()),
  );
  private readonly subscriptions = new Set<RelayedRequest>();

  constructor(
    private readonly supervisor: Supervisor,
    private readonly address: ListenAddress,
  ) {
    supervisor.onReplace = (worker, isReload) => {
      const moved = [...this.subscriptions].map((relayed) => relayed.resubscribe(worker));
      if (isReload) void Promise.all(moved).then(() => worker.announce());
    };
  }

  /** Gives the URL of the endpoint. */
  listen(): Promise<string> {
    return listen(this.server, this.address);
  }

  async close(timeoutMs: number): Promise<void> {
    const stopped = new Promise((resolve) => this.server.close(resolve));
    await this.supervisor.stop(timeoutMs);
    this.server.closeAllConnections();
    await stopped;
  }

  private async relay(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { supervisor, subscriptions } = this;
    // A page must also be able to read what is answered here in place of a worker.
    const cors = new Cors(supervisor.current?.worker.server?.cors);
    for (const [name, value] of cors.headersFor(request.headers.origin ?? null)) response.setHeader(name, value);
    if (!this.server.listening) return refuse(response, "The server is shutting down");
    const failure = supervisor.running ? undefined : await supervisor.restart();
    const worker = supervisor.running;
    if (!worker) {
      // Nobody has checked this caller, so the project's own error is only logged.
      console.error(`toolgen: ${failure}`);
      return refuse(response, "The tools could not be started again; see the server's log");
    }
    if (response.destroyed) return;
    const relayed = new RelayedRequest(request, response);
    relayed.start(worker, () => {
      subscriptions.add(relayed);
      response.on("close", () => subscriptions.delete(relayed));
      if (supervisor.running && supervisor.running !== worker) void relayed.resubscribe(supervisor.running);
    });
    request.on("end", () => {
      // An answer or a cancellation may be for a call on old code. A worker ignores one that is not its own.
      const others = [...supervisor.workers].filter((other) => other !== worker && other.requests.size > 0);
      if (others.length === 0 || request.method !== "POST") return;
      const { id, method } = readRelayed(relayed.body);
      if (method === undefined ? id === undefined : method !== "notifications/cancelled") return;
      for (const other of others) relayed.copyTo(other);
    });
  }
}

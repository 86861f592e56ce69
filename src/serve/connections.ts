// A worker's side of HTTP: it serves the connections that it is handed, and tells the supervisor how each stands.
import type { ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { isSubscription, NodeEndpoint } from "../mcp/http.js";
import type { FetchHandler } from "../mcp/options.js";
import { stopWaiting } from "../mcp/waiting.js";
import { isObject } from "../support/json.js";
import type { FromWorker, OpenResponse, RecordedRequest, ToWorker } from "./messages.js";
import { framed, isRelayedRequest, type Relayed, replayKey, SUBSCRIPTION_ACKNOWLEDGED } from "./relayed.js";

/** A worker may have crashed just after it read a request, or halfway through a write. That client waits only this long. */
const INHERITED_SILENCE_MS = 5000;

interface Connection {
  id: number;
  /** The bytes that had been read when the last response ended. With any more, a request has begun. */
  answeredBytes: number;
  isSubscription?: boolean;
  isHandedBack?: true;
}

function recorded({ url, method, headers }: Request, message: Relayed): RecordedRequest {
  return { url, method, headers: [...headers], body: method === "GET" ? null : JSON.stringify(message) };
}

export class Connections extends NodeEndpoint {
  private readonly open = new Map<Socket, Connection>();
  private retired: { keepsSubscriptions: boolean } | undefined;
  /** Resolves once what was taken over from an earlier worker is in force. */
  takenOver: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly tell: (message: FromWorker) => void,
    private readonly isWatching: boolean,
    ...given: ConstructorParameters<typeof NodeEndpoint>
  ) {
    super(...given);
    // The event starts the server's time limits on slow requests.
    this.server.emit("listening");
    this.server.prependListener("request", ({ socket }, response) => {
      const connection = this.open.get(socket);
      if (connection) this.tell({ kind: "response", id: connection.id });
      response.on("close", () => this.rest(socket));
    });
  }

  accept(socket: Socket, { id, open, isInherited }: ToWorker & { kind: "connection" }): void {
    const connection: Connection = { id, answeredBytes: 0, isSubscription: open !== undefined };
    this.open.set(socket, connection);
    socket.on("close", () => {
      this.open.delete(socket);
      this.tell({ kind: "closed", id, isHandedBack: !!connection.isHandedBack });
    });
    if (open?.subscription) void this.carryOn(socket, open.subscription, open);
    else this.server.emit("connection", socket);
    // Bytes that came while a handler held the event loop are read before an immediate.
    if (isInherited)
      setTimeout(() => setImmediate(() => socket.bytesRead === 0 && socket.destroy()), INHERITED_SILENCE_MS).unref();
  }

  /** Gives each connection back as soon as it has no call in flight. */
  retire(retired: { keepsSubscriptions: boolean }): void {
    this.retired = retired;
    // There is no successor, so no answer can come any more.
    if (retired.keepsSubscriptions) stopWaiting(this.served);
    for (const socket of this.open.keys()) this.handBackIfDone(socket);
  }

  /** Takes a request that went to another worker. It is checked again: its token may have expired since. */
  repeat({ url, ...request }: RecordedRequest): Promise<Response> {
    const response = this.takenOver.then(() => this.endpoint.fetch(new Request(url, request)));
    this.takenOver = response.catch(() => {});
    return response;
  }

  protected override async answer(
    response: ServerResponse,
    ...[request, extra]: Parameters<FetchHandler["fetch"]>
  ): Promise<Response> {
    const parsedBody = await this.endpoint.readBody(request);
    const message: Relayed = isObject(parsedBody) ? parsedBody : {};
    if (isRelayedRequest(message) || request.method === "GET") this.follow(response, request, message);
    const answer = await this.endpoint.answer(request, { ...extra, parsedBody });
    const session = request.headers.get("mcp-session-id");
    const key = /^(?:logging|resources)\//.test(String(message.method)) && session && replayKey(message);
    if (key && answer.ok) this.tell({ kind: "repeat", request: recorded(request, message), key: `${session} ${key}` });
    const isAnswer = message.method === undefined && message.id !== undefined;
    if (!this.isWatching || !(isAnswer ? answer.status === 404 : message.method === "notifications/cancelled"))
      return answer;
    // It may be for a call on old code. A worker ignores one that is not its own.
    this.tell({ kind: "repeat", request: recorded(request, message), key: undefined });
    return new Response(null, { status: 202 });
  }

  /** Keeps the supervisor ready to finish the response. */
  private follow(response: ServerResponse, request: Request, whole: Relayed): void {
    const { socket } = response.req;
    const connection = this.open.get(socket);
    if (!connection) return;
    const { id } = connection;
    const message = { id: whole.id, method: whole.method, params: { _meta: whole.params?._meta ?? {} } };
    if (request.method === "POST")
      this.tell({ kind: "response", id, open: { message, headers: response.getHeaders() } });
    const writeHead = response.writeHead.bind(response);
    response.writeHead = (status: number, headers?: object | string): ServerResponse => {
      writeHead(status, headers as never);
      if (
        !String(response.getHeader("content-type") ?? Reflect.get(Object(headers), "content-type")).startsWith(
          "text/event-stream",
        )
      ) {
        this.tell({ kind: "response", id });
        return response;
      }
      response.flushHeaders();
      connection.isSubscription = isSubscription(response.req);
      const subscription = connection.isSubscription && { subscription: recorded(request, whole) };
      this.tell({ kind: "response", id, open: { message, isChunked: response.chunkedEncoding, ...subscription } });
      setImmediate(() => this.handBackIfDone(socket));
      return response;
    };
  }

  /** Writes this worker's events to a subscription whose response an earlier one began. */
  private async carryOn(socket: Socket, request: RecordedRequest, open: OpenResponse): Promise<void> {
    const hangUp = new AbortController();
    socket
      .on("close", () => hangUp.abort())
      .on("error", () => {})
      .resume();
    try {
      const { ok, body } = await this.repeat({ ...request, signal: hangUp.signal } as RecordedRequest);
      for await (const bytes of (ok && body) || []) {
        const event = Buffer.from(bytes).toString();
        if (event && !event.includes(SUBSCRIPTION_ACKNOWLEDGED)) socket.write(framed(event, open));
      }
    } catch {
      // The client has hung up.
    }
    socket.end(framed("", open));
  }

  private rest(socket: Socket): void {
    const connection = this.open.get(socket);
    if (!connection || connection.isHandedBack) return;
    Object.assign(connection, { answeredBytes: socket.bytesRead, isSubscription: false });
    this.tell({ kind: "idle", id: connection.id });
    this.handBackIfDone(socket);
  }

  private handBackIfDone(socket: Socket): void {
    const [connection, retired] = [this.open.get(socket), this.retired];
    if (!connection || !retired || !socket.writable) return;
    if (connection.isSubscription ? retired.keepsSubscriptions : socket.bytesRead > connection.answeredBytes) return;
    connection.isHandedBack = true;
    // Unlike `end`, this closes only our copy.
    socket.destroy();
  }
}

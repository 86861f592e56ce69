// The supervisor's side of HTTP. Like the primary of `node:cluster`, it accepts each connection and hands it to a worker.
// It reads none of their bytes. It keeps its own copy of each socket, so that a connection can outlive its worker.
import { createServer, type Socket } from "node:net";
import { type ListenAddress, listen } from "../mcp/address.js";
import type { FromWorker, OpenResponse, RecordedRequest } from "./messages.js";
import { errorAnswer, failureAnswer, framed } from "./relayed.js";
import type { Supervisor } from "./supervisor.js";
import type { ToolProcess } from "./tool-process.js";

/** Beyond this, a new worker is not told of the oldest subscriptions and log levels of 2025 clients. */
const MOST_REPLAYED = 10_000;

function endWith(socket: Socket, status: string, body: string, headers: object = {}): void {
  const all = {
    ...headers,
    "content-type": "application/json",
    "content-length": Buffer.byteLength(body),
    connection: "close",
  };
  const head = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  // Closing with the request unread would reset the connection.
  socket.resume().end(`HTTP/1.1 ${status}\r\n${head.join("")}\r\n${body}`);
}

interface Connection {
  socket: Socket;
  open?: OpenResponse | undefined;
  /** It is inherited from a crash until its next request begins. */
  state: "idle" | "busy" | "inherited";
}

export class Listener {
  private readonly connections = new Map<number, Connection>();
  private readonly replayed = new Map<string, RecordedRequest>();
  /** The workers that got a request. To restart any other for an idle connection could go on for ever. */
  private readonly used = new WeakSet<ToolProcess>();
  private lastId = 0;
  private readonly server = createServer({ pauseOnConnect: true, noDelay: true }, (socket) => {
    const id = ++this.lastId;
    this.connections.set(id, { socket, state: "idle" });
    socket.on("error", () => {}).on("close", () => this.connections.delete(id));
    void this.handOver(id);
  });

  constructor(private readonly supervisor: Supervisor) {
    supervisor.onReplace = (worker, isReload) => this.adopt(worker, isReload);
    if (supervisor.current) this.adopt(supervisor.current.worker, false);
  }

  /** Gives the URL of the endpoint. */
  listen(address: ListenAddress): Promise<string> {
    return listen(this.server, address);
  }

  async close(timeoutMs: number): Promise<void> {
    this.server.close();
    this.supervisor.running?.send({ kind: "retire", keepsSubscriptions: true });
    await this.supervisor.stop(timeoutMs);
    for (const { socket } of this.connections.values()) socket.destroy();
  }

  private adopt(worker: ToolProcess, isReload: boolean): void {
    worker.on("message", (message) => this.receive(worker, message));
    for (const old of this.supervisor.workers)
      if (old !== worker && old.server) old.send({ kind: "retire", keepsSubscriptions: false });
    for (const request of this.replayed.values()) worker.send({ kind: "repeat", request });
    for (const [id, { open }] of this.connections) if (open?.subscription) void this.handOver(id);
    if (isReload) worker.send({ kind: "announce" });
  }

  private async handOver(id: number): Promise<void> {
    const { supervisor, server } = this;
    const failure = supervisor.running || !server.listening ? undefined : await supervisor.restart();
    const [worker, connection] = [supervisor.running, this.connections.get(id)];
    if (!connection || !server.listening) return void connection?.socket.destroy();
    const { socket, open, state } = connection;
    if (!worker) {
      // Nobody has checked this caller, so the project's own error is only logged.
      console.error(`toolgen: ${failure}`);
      return endWith(
        socket,
        "503 Service Unavailable",
        errorAnswer(null, "The tools could not be started again; see the server's log"),
      );
    }
    if (!open) worker.requests.set(id, (reason) => this.fail(worker, id, reason));
    worker.send({ kind: "connection", id, open, isInherited: state === "inherited" }, socket);
  }

  private receive(worker: ToolProcess, message: FromWorker): void {
    const { supervisor, replayed } = this;
    if (message.kind === "repeat") {
      const { request, key } = message;
      for (const other of supervisor.workers)
        if (other !== worker && other.server) other.send({ kind: "repeat", request });
      if (key !== undefined) replayed.set(key, request);
      if (replayed.size > MOST_REPLAYED) replayed.delete(replayed.keys().next().value as string);
    }
    if (message.kind === "response") this.used.add(worker);
    const connection = "id" in message && this.connections.get(message.id);
    if (!connection) return;
    const { id } = message;
    if (message.kind === "response") Object.assign(connection, { open: message.open, state: "busy" });
    else if (message.kind === "idle") Object.assign(connection, { open: undefined, state: "idle" });
    else if (message.kind === "closed" && !message.isHandedBack) connection.socket.destroy();
    // A subscription never finishes, so it does not keep its worker from stopping.
    if (message.kind === "closed" || connection.open?.subscription) worker.requests.delete(id);
    const isForSuccessor =
      message.kind === "closed"
        ? message.isHandedBack && !connection.open
        : connection.open?.subscription && worker !== supervisor.running;
    if (isForSuccessor) void this.handOver(id);
  }

  /** Answers in place of a worker that has ended. Closing would fail a request that the client is just sending. */
  private fail(worker: ToolProcess, id: number, reason: string): void {
    const connection = this.connections.get(id);
    if (!connection) return;
    const { socket, open, state } = connection;
    Object.assign(connection, { open: undefined, state: "inherited" });
    if (!open) return void (state !== "busy" && this.used.has(worker) ? this.handOver(id) : socket.destroy());
    const answer = failureAnswer(open.message, reason);
    const rest = framed(`\n\nevent: message\ndata: ${answer}\n\n`, open) + framed("", open);
    if (open.headers) endWith(socket, "200 OK", answer, open.headers);
    else if (open.isChunked) socket.write(rest, () => void this.handOver(id));
    else socket.resume().end(rest);
  }
}

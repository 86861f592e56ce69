import {
  type AuthInfo,
  INTERNAL_ERROR,
  type InitializeRequest,
  isInitializeRequest,
  type RequestId,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { fromBase64, toBase64 } from "../support/base64.js";
import { isObject } from "../support/json.js";
import { errorResponse } from "./error-response.js";
import { forwardEvents } from "./event-stream.js";
import { callerKey } from "./peer.js";
import type { ToolServer } from "./server.js";

// A session's id holds all that its `initialize` request settled, so any process can carry the session on.

type Handshake = InitializeRequest["params"];

/** The id travels in a header. Of a longer handshake, it keeps only what a server may ask of a client. */
const LONGEST_HANDSHAKE = 1000;
const ESSENTIAL_KEYS = ["elicitation", "form", "url", "sampling", "context", "tools", "roots"];

export function newSessionId({ protocolVersion, clientInfo, capabilities }: Handshake): string {
  const isShort = JSON.stringify(capabilities).length <= LONGEST_HANDSHAKE;
  const kept = isShort ? capabilities : JSON.parse(JSON.stringify(capabilities, ESSENTIAL_KEYS));
  const names = [protocolVersion, clientInfo.name, clientInfo.version].map((text) => text.slice(0, 100));
  return `${crypto.randomUUID()}_${toBase64(new TextEncoder().encode(JSON.stringify([...names, kept])))}`;
}

/** The `initialize` request that began the session. Undefined if the id is not one of ours. */
export function handshakeOf(sessionId: string): object | undefined {
  try {
    const text = new TextDecoder().decode(fromBase64(sessionId.replace(/^[\da-f-]{36}_/, "")));
    const [protocolVersion, name, version, capabilities] = JSON.parse(text);
    const params = { protocolVersion, capabilities, clientInfo: { name, version } };
    const request = { jsonrpc: "2.0", id: 0, method: "initialize", params };
    return isInitializeRequest(request) ? request : undefined;
  } catch {
    return undefined;
  }
}

/** Beyond this, the least recently used session that has no open request is dropped. Its next request revives it. */
export const MOST_IDLE_SESSIONS = 1000;

const CANCELLED = "notifications/cancelled";
const POST_HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };

interface Admitted {
  authInfo?: AuthInfo;
  parsedBody?: unknown;
}

class Session {
  openRequests = 0;
  private readonly transport: WebStandardStreamableHTTPServerTransport;
  private ready: Promise<unknown>;

  constructor(
    id: string,
    private readonly server: ToolServer,
  ) {
    this.transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => id });
    this.ready = server.connect(this.transport);
  }

  /** Repeats the handshake that the client made with another process, or with a session that was dropped since. */
  revive(url: string, parsedBody: object): void {
    this.ready = this.ready
      .then(() =>
        this.transport.handleRequest(new Request(url, { method: "POST", headers: POST_HEADERS }), { parsedBody }),
      )
      .then((response) => response.text());
  }

  async answer(request: Request, admitted: Admitted, onEnd: () => void): Promise<Response> {
    await this.ready;
    const { id, method, params } = isObject(admitted.parsedBody) ? admitted.parsedBody : {};
    const response =
      id !== undefined && method === undefined && !this.server.hasAsked(id)
        ? errorResponse(
            404,
            "This process did not ask that question, so the answer was not used. Route by Mcp-Session-Id",
          )
        : await this.transport.handleRequest(request, admitted);
    if (response.ok && method === CANCELLED && isObject(params)) this.forget(params.requestId as RequestId);
    return forwardEvents(response, request, (hungUp) => {
      onEnd();
      if (!hungUp || id === undefined) return;
      // No stream can be resumed here, so nobody would get the answer.
      this.transport.onmessage?.({ jsonrpc: "2.0", method: CANCELLED, params: { requestId: id } });
      this.forget(id as RequestId);
    });
  }

  close(): Promise<void> {
    return this.transport.close();
  }

  /** The SDK keeps a cancelled request's stream and records until it is answered. This answer reaches nobody. */
  private forget(id: RequestId): void {
    this.transport.closeSSEStream(id);
    this.transport.send({ jsonrpc: "2.0", id, error: { code: INTERNAL_ERROR, message: "Cancelled" } }).catch(() => {});
  }
}

/** The sessions of 2025 clients, which need one to be asked a question, to cancel a call and to hear of changes. */
export class Sessions {
  /** By id and caller, so that someone who learns an id reaches nothing of its owner's. */
  private readonly all = new Map<string, Session>();
  /** The keys of those with no open request, least recently used first. */
  private readonly idle = new Set<string>();

  constructor(private readonly createServer: () => ToolServer) {}

  /** Undefined if the request neither starts a session nor names one. */
  answer(request: Request, admitted: Admitted): Response | Promise<Response> | undefined {
    const { parsedBody, authInfo } = admitted;
    const isFirst = isObject(parsedBody) && parsedBody.method === "initialize" && isInitializeRequest(parsedBody);
    const id = isFirst ? newSessionId(parsedBody.params) : request.headers.get("mcp-session-id");
    if (id === null) return undefined;
    const key = `${id} ${callerKey({ request, authInfo })}`;
    const session = this.all.get(key) ?? this.open(id, request.url, isFirst);
    if (!session) return errorResponse(404, "Session not found");
    this.all.set(key, session);
    this.idle.delete(key);
    session.openRequests++;
    return session.answer(request, admitted, () => {
      if (--session.openRequests === 0) this.rest(key);
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.all.values()].map((session) => session.close()));
  }

  private open(id: string, url: string, isFirst: boolean): Session | undefined {
    const handshake = handshakeOf(id);
    if (!handshake) return undefined;
    const session = new Session(id, this.createServer());
    if (!isFirst) session.revive(url, handshake);
    return session;
  }

  private rest(key: string): void {
    this.idle.add(key);
    if (this.idle.size <= MOST_IDLE_SESSIONS) return;
    const [oldest = key] = this.idle;
    void this.all.get(oldest)?.close();
    this.all.delete(oldest);
    this.idle.delete(oldest);
  }
}

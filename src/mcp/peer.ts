import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  PROTOCOL_VERSION_META_KEY,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Caller } from "../api/caller.js";
import type { McpClient } from "../api/client.js";
import type { Progress } from "../runtime/types.js";

/** Sending ends on a later turn, so the reports of a loop that never awaits all stay in memory until it does. */
const MOST_UNFINISHED = 1000;
const INTERVAL_BEYOND_MS = 100;

export type ClientRequest = { method: string; params?: object };

/** The sender of one request: an MCP client, or else `toolgen call` or `ui`. */
export interface Peer {
  caller: Caller;
  signal: AbortSignal;
  capabilities: ClientCapabilities;
  client?: Pick<McpClient, "name" | "version" | "log">;
  onProgress: ((progress: Progress) => void) | undefined;
  /** Sends it a request. A 2026 client takes none: it repeats its own, with `responses` and our `state`. */
  send: ((request: ClientRequest, options: { signal: AbortSignal; timeout: number }) => Promise<unknown>) | undefined;
  responses?: Record<string, unknown> | undefined;
  state?: unknown;
}

function progressReporter({ _meta, notify }: ServerContext["mcpReq"]): Peer["onProgress"] {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let unfinished = 0;
  let lastSent = 0;
  const finish = (): number => unfinished--;
  return (progress) => {
    if (unfinished >= MOST_UNFINISHED && Date.now() - lastSent < INTERVAL_BEYOND_MS) return;
    unfinished++;
    lastSent = Date.now();
    // Sending fails if the client has gone, which must not fail the handler.
    notify({ method: "notifications/progress", params: { progressToken, ...progress } }).then(finish, finish);
  };
}

export type KnowsClient = Pick<Server, "getClientCapabilities" | "getClientVersion">;

export function peerOf(server: KnowsClient, { http, mcpReq }: ServerContext): Peer {
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  const isModern = envelope[PROTOCOL_VERSION_META_KEY] !== undefined;
  const info = isModern ? (envelope[CLIENT_INFO_META_KEY] as Implementation | undefined) : server.getClientVersion();
  return {
    caller: { request: http?.req, authInfo: http?.authInfo, meta: mcpReq._meta },
    signal: mcpReq.signal,
    capabilities: (isModern ? envelope[CLIENT_CAPABILITIES_META_KEY] : server.getClientCapabilities()) ?? {},
    client: { name: info?.name, version: info?.version, log: mcpReq.log },
    onProgress: progressReporter(mcpReq),
    send: isModern ? undefined : (mcpReq.send as Peer["send"]),
    responses: mcpReq.inputResponses,
    state: mcpReq.requestState(),
  };
}

/**
 * The same for all requests of one caller, and for no other's. It may hold a token, so it is never sent or logged.
 * Only a verifier that names the user in `extra.sub` lets a caller stay the same when its token is renewed.
 */
export function callerKey({ request, authInfo }: Omit<Caller, "meta">): string {
  if (!authInfo) return JSON.stringify([request?.headers.get("authorization")]);
  const subject = authInfo.extra?.sub;
  return JSON.stringify([authInfo.clientId, typeof subject === "string" ? { subject } : authInfo.token]);
}

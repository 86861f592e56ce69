import type { ServerContext } from "@modelcontextprotocol/server";
import type { Caller } from "../api/caller.js";

export function callerOf({ http, mcpReq }: ServerContext): Caller {
  return { request: http?.req, authInfo: http?.authInfo, meta: mcpReq._meta };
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

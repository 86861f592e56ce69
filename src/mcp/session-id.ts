// A session's id holds all that its `initialize` request settled, so any process can carry the session on.
import { type InitializeRequest, isInitializeRequest } from "@modelcontextprotocol/server";
import { fromBase64, toBase64 } from "../support/base64.js";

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

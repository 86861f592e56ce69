// A session's id holds all that its `initialize` request settled, so any process can carry the session on.
import {
  type InitializeRequest,
  LATEST_PROTOCOL_VERSION,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/server";

type Handshake = InitializeRequest["params"];
type Capabilities = Record<string, Record<string, object> | undefined>;

/** What a server may ask of a client, each with one digit in the id. Add to the end only. */
const CAPABILITIES: readonly (readonly [name: string, part?: string])[] = [
  ["elicitation"],
  ["elicitation", "form"],
  ["elicitation", "url"],
  ["sampling"],
  ["sampling", "context"],
  ["sampling", "tools"],
  ["roots"],
];

export function newSessionId({ protocolVersion, capabilities }: Handshake): string {
  const version = SUPPORTED_PROTOCOL_VERSIONS.includes(protocolVersion) ? protocolVersion : LATEST_PROTOCOL_VERSION;
  const digits = CAPABILITIES.map(([name, part]) => {
    const declared = (capabilities as Capabilities)[name];
    return (part === undefined ? declared : declared?.[part]) ? 1 : 0;
  });
  return `${crypto.randomUUID()}_${version}_${digits.join("")}`;
}

/** Undefined if the id is not one of ours. */
export function handshakeOf(sessionId: string): Handshake | undefined {
  const [, protocolVersion, digits] = /^[\da-f-]{36}_([\d-]{10})_([01]{1,32})$/.exec(sessionId) ?? [];
  if (!protocolVersion || !digits) return undefined;
  const capabilities: Capabilities = {};
  for (const [index, [name, part]] of CAPABILITIES.entries()) {
    if (digits[index] === "1") capabilities[name] = { ...capabilities[name], ...(part && { [part]: {} }) };
  }
  return { protocolVersion, capabilities, clientInfo: { name: "unknown", version: "unknown" } };
}

import { presentError } from "../runtime/results/present.js";
import { isObject } from "../support/json.js";

const INTERNAL_ERROR = -32603;
const PROTOCOL_VERSION_KEY = "io.modelcontextprotocol/protocolVersion";

export const SUBSCRIPTION_ACKNOWLEDGED = "notifications/subscriptions/acknowledged";

/** As much of a JSON-RPC message as a relay reads. It passes on the bytes, since writing them anew could change them. */
export interface Relayed {
  jsonrpc?: unknown;
  id?: unknown;
  method?: unknown;
  params?: { requestId?: unknown; uri?: unknown; _meta?: Record<string, unknown> } | null;
}

/** What is not a JSON object gives an empty message, which a server ignores. */
export function readRelayed(bytes: Buffer): Relayed {
  try {
    const message: unknown = JSON.parse(bytes.toString());
    return isObject(message) ? message : {};
  } catch {
    return {};
  }
}

export const isRelayedRequest = ({ jsonrpc, id, method, params = {} }: Relayed): boolean =>
  jsonrpc === "2.0" &&
  typeof method === "string" &&
  isObject(params) &&
  (typeof id === "string" || Number.isInteger(id));

/** For a message to replay to a new worker, such as `initialize`. A later message with the same key replaces it. */
export function replayKey({ id, method, params }: Relayed): string | undefined {
  if (method === "initialize" || method === "notifications/initialized" || method === "logging/setLevel") return method;
  if (method === "resources/subscribe" || method === "resources/unsubscribe") return `resource ${params?.uri}`;
  return method === "subscriptions/listen" ? `listen ${id}` : undefined;
}

/** A part of an HTTP body. An empty one ends it. */
export const framed = (text: string, { isChunked }: { isChunked?: boolean }): string =>
  isChunked ? `${Buffer.byteLength(text).toString(16)}\r\n${text}\r\n` : text;

export const errorAnswer = (id: unknown, message: string, code = INTERNAL_ERROR): string =>
  JSON.stringify({ jsonrpc: "2.0", id, error: { code, message } });

/** The answer to a request that no worker will answer. A call fails with a result, which the model gets to read. */
export function failureAnswer({ id = null, method, params }: Relayed, reason: string): string {
  if (method !== "tools/call") return errorAnswer(id, reason);
  const isModern = params?._meta?.[PROTOCOL_VERSION_KEY] !== undefined;
  const result = { ...presentError(reason), ...(isModern && { resultType: "complete" }) };
  return JSON.stringify({ jsonrpc: "2.0", id, result });
}

import { presentError } from "../runtime/present.js";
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

export const errorAnswer = (id: unknown, message: string, code = INTERNAL_ERROR): string =>
  JSON.stringify({ jsonrpc: "2.0", id, error: { code, message } });

/** The answer to a request that no worker will answer. A call fails with a result, which the model gets to read. */
export function failureAnswer({ id = null, method, params }: Relayed, reason: string): string {
  if (method !== "tools/call") return errorAnswer(id, reason);
  const isModern = params?._meta?.[PROTOCOL_VERSION_KEY] !== undefined;
  const result = { ...presentError(reason), ...(isModern && { resultType: "complete" }) };
  return JSON.stringify({ jsonrpc: "2.0", id, result });
}

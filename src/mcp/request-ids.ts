import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/server";

/**
 * Every SDK server numbers its questions to the client from 0. A client outlives a server after a reload, a crash or a
 * move to another machine, and its late "yes" must not answer the new server's question. So each server's numbers
 * start somewhere else. This gives the function to call on every message that arrives.
 */
export function shiftRequestIds(transport: Transport): (message: JSONRPCMessage) => void {
  // Some clients keep ids in 32 bits.
  const shift = Math.floor(Math.random() * 2 ** 30);
  const send = transport.send.bind(transport);
  const shifted = (message: JSONRPCMessage): JSONRPCMessage => {
    if (!("method" in message)) return message;
    if ("id" in message) return { ...message, id: Number(message.id) + shift };
    if (message.method !== "notifications/cancelled") return message;
    return { ...message, params: { ...message.params, requestId: Number(message.params?.requestId) + shift } };
  };
  transport.send = (message, options) => send(shifted(message), options);
  return (message) => {
    if (!("method" in message)) message.id = Number(message.id) - shift;
  };
}

import { createMcpHandler } from "@modelcontextprotocol/server";
import { DEFAULT_MAX_MESSAGE_BYTES, type FetchHandler, type ServerOptions } from "./options.js";
import { ToolServer } from "./server.js";
import type { ToolSource } from "./source.js";

const LIST_CHANGED = JSON.stringify({ jsonrpc: "2.0", method: "notifications/tools/list_changed" });
const HEARTBEAT_MS = 15_000;

/** The stream that a client of the 2025 revisions opens with GET. The SDK offers it only to servers with sessions. */
function changeStream(subscribe: NonNullable<ToolSource["subscribe"]>, signal: AbortSignal): Response {
  const { readable, writable } = new TextEncoderStream();
  const writer = writable.getWriter();
  const write = (event: string): void => void writer.write(`${event}\n\n`).catch(() => {});
  const unsubscribe = subscribe(() => write(`event: message\ndata: ${LIST_CHANGED}`));
  const heartbeat = setInterval(write, HEARTBEAT_MS, ": open");
  signal.addEventListener("abort", () => {
    unsubscribe();
    clearInterval(heartbeat);
    writer.close().catch(() => {});
  });
  write(": open");
  return new Response(readable, { headers: { "content-type": "text/event-stream", "cache-control": "no-cache" } });
}

/** Stateless Streamable HTTP for both protocol eras, with no check of who is asking. */
export function createEndpoint(source: ToolSource, options: ServerOptions): FetchHandler {
  // Closing the SDK's handler ends the calls of 2026 clients only, so the servers for 2025 clients are kept here.
  const legacyServers = new Set<ToolServer>();
  let isClosed = false;
  const handler = createMcpHandler(
    ({ era }) => {
      if (isClosed) throw new Error("The handler was closed while the request was being read");
      const mcp = new ToolServer(source, options);
      if (era === "legacy") legacyServers.add(mcp);
      mcp.server.onclose = () => legacyServers.delete(mcp);
      return mcp;
    },
    { maxRequestBodySize: options.maxMessageBytes ?? DEFAULT_MAX_MESSAGE_BYTES },
  );
  const { subscribe } = source;
  const unsubscribe = subscribe?.(() => handler.notify.toolsChanged());
  return {
    fetch: async (request, extra) => {
      const wantsStream = request.method === "GET" && request.headers.get("accept")?.includes("text/event-stream");
      return subscribe && wantsStream && !request.signal.aborted
        ? changeStream(subscribe, request.signal)
        : handler.fetch(request, extra);
    },
    close: async () => {
      isClosed = true;
      unsubscribe?.();
      await Promise.all([handler, ...legacyServers].map((open) => open.close()));
    },
  };
}

import { createMcpHandler } from "@modelcontextprotocol/server";
import { DEFAULT_MAX_MESSAGE_BYTES, type FetchHandler, type ServerOptions } from "./options.js";
import { createServer } from "./server.js";
import type { ToolSource } from "./source.js";

const LIST_CHANGED = JSON.stringify({ jsonrpc: "2.0", method: "notifications/tools/list_changed" });
const KEEP_ALIVE_MS = 15_000;

/** The stream that a client of the 2025 revisions opens with GET. The SDK offers it only to servers with sessions. */
function changeStream(subscribe: NonNullable<ToolSource["subscribe"]>, signal: AbortSignal): Response {
  const encoder = new TextEncoder();
  let stop: () => void;
  const body = new ReadableStream<Uint8Array>({
    start(controller): void {
      const send = (event: string): void => controller.enqueue(encoder.encode(`${event}\n\n`));
      const unsubscribe = subscribe(() => send(`event: message\ndata: ${LIST_CHANGED}`));
      const keepAlive = setInterval(send, KEEP_ALIVE_MS, ": open");
      const end = (): void => {
        stop();
        controller.close();
      };
      stop = () => {
        unsubscribe();
        clearInterval(keepAlive);
        signal.removeEventListener("abort", end);
      };
      signal.addEventListener("abort", end);
      send(": open");
      if (signal.aborted) end();
    },
    cancel: () => stop(),
  });
  return new Response(body, { headers: { "content-type": "text/event-stream", "cache-control": "no-cache" } });
}

/** Stateless Streamable HTTP for both protocol eras, with no check of who is asking. */
export function createEndpoint(source: ToolSource, options: ServerOptions): FetchHandler {
  const maxRequestBodySize = options.maxMessageBytes ?? DEFAULT_MAX_MESSAGE_BYTES;
  const handler = createMcpHandler(() => createServer(source, options), { maxRequestBodySize });
  const { subscribe } = source;
  if (!subscribe) return handler;

  const unsubscribe = subscribe(() => handler.notify.toolsChanged());
  return {
    fetch: async (request, extra) =>
      request.method === "GET" && request.headers.get("accept")?.includes("text/event-stream")
        ? changeStream(subscribe, request.signal)
        : handler.fetch(request, extra),
    close: () => {
      unsubscribe();
      return handler.close();
    },
  };
}

import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { DEFAULT_MAX_MESSAGE_BYTES, type RunningServer, type ServeOptions } from "./options.js";
import { ToolServer } from "./server.js";
import { manageShutdown } from "./shutdown.js";
import type { ToolSource } from "./source.js";
import { DrainingTransport } from "./stdio-transport.js";

/** Long enough for `echo request | server` to get its answer, and shorter than hosts wait before they kill. */
const HANG_UP_TIMEOUT_MS = 1000;

export function serveSourceOnStdio(source: ToolSource, options: ServeOptions): RunningServer {
  const maxMessageBytes = options.maxMessageBytes ?? DEFAULT_MAX_MESSAGE_BYTES;
  const transport = new DrainingTransport(maxMessageBytes, () => {
    void closeWithin(HANG_UP_TIMEOUT_MS);
  });
  const connection = serveStdio(
    () => {
      const mcp = new ToolServer(source, options);
      const unsubscribe = source.subscribe?.(() => mcp.sendToolListChanged());
      if (unsubscribe) mcp.server.onclose = unsubscribe;
      return mcp;
    },
    { transport },
  );
  const { close, closed, closeWithin } = manageShutdown(async (timeoutMs) => {
    await transport.drain(timeoutMs);
    await connection.close();
  }, options);
  return { close, closed };
}

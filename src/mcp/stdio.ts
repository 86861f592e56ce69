import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { manageLifetime } from "./lifetime.js";
import { DEFAULT_MAX_MESSAGE_BYTES, type RunningServer, type ServeOptions } from "./options.js";
import { createServer } from "./server.js";
import type { ToolSource } from "./source.js";
import { StdioTransport } from "./stdio-transport.js";
import { claimStdout } from "./stdout.js";

/** Long enough for `echo request | server` to get its answer, and shorter than hosts wait before they kill. */
const PATIENCE_AFTER_HANG_UP_MS = 1000;

export function serveSourceOnStdio(source: ToolSource, options: ServeOptions): RunningServer {
  const maxMessageBytes = options.maxMessageBytes ?? DEFAULT_MAX_MESSAGE_BYTES;
  const transport = new StdioTransport(claimStdout(), maxMessageBytes, () => {
    void closeWithin(PATIENCE_AFTER_HANG_UP_MS);
  });
  const connection = serveStdio(
    () => {
      const mcp = createServer(source, options);
      const unsubscribe = source.subscribe?.(() => mcp.sendToolListChanged());
      if (unsubscribe) mcp.server.onclose = unsubscribe;
      return mcp;
    },
    { transport },
  );
  const { close, closed, closeWithin } = manageLifetime(async (patienceMs) => {
    await transport.drain(patienceMs);
    await connection.close();
  }, options);
  return { close, closed };
}

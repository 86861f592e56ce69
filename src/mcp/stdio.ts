import type { Duplex } from "node:stream";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { DEFAULT_MAX_MESSAGE_BYTES, type RunningServer } from "./options.js";
import { notifierFor, type Served } from "./served.js";
import { ToolServer } from "./server.js";
import { HANG_UP_TIMEOUT_MS, manageShutdown } from "./shutdown.js";
import { DrainingTransport } from "./stdio-transport.js";
import { stopWaiting } from "./waiting.js";

/** A `channel` takes the place of standard input and output. */
export function serveOnStdio(served: Served, channel?: Duplex): RunningServer {
  const { maxMessageBytes = DEFAULT_MAX_MESSAGE_BYTES } = served.options;
  const transport = new DrainingTransport(maxMessageBytes, () => void closeWithin(HANG_UP_TIMEOUT_MS), channel);
  const connection = serveStdio(({ era }) => new ToolServer(served).announcingChanges(era), { transport });
  const { close, closed, closeWithin } = manageShutdown(async (timeoutMs) => {
    await transport.drain(timeoutMs);
    stopWaiting(served);
    await connection.close();
  }, served.options);
  return { close, closed, notify: notifierFor(served.events) };
}

import type { Duplex } from "node:stream";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { DEFAULT_MAX_MESSAGE_BYTES, type RunningServer, type ServeOptions } from "./options.js";
import { checkStateKey } from "./request-state.js";
import { ToolServer } from "./server.js";
import { HANG_UP_TIMEOUT_MS, manageShutdown } from "./shutdown.js";
import type { ToolSource } from "./source.js";
import { DrainingTransport } from "./stdio-transport.js";

/** A `channel` takes the place of standard input and output. */
export function serveSourceOnStdio(source: ToolSource, options: ServeOptions, channel?: Duplex): RunningServer {
  checkStateKey(options.stateKey);
  const onHangUp = (): void => void closeWithin(HANG_UP_TIMEOUT_MS);
  const transport = new DrainingTransport(options.maxMessageBytes ?? DEFAULT_MAX_MESSAGE_BYTES, onHangUp, channel);
  const connection = serveStdio(() => new ToolServer(source, options).announcingChanges(), { transport });
  const { close, closed, closeWithin } = manageShutdown(async (timeoutMs) => {
    await transport.drain(timeoutMs);
    await connection.close();
  }, options);
  return { close, closed };
}

import { McpServer, type Transport } from "@modelcontextprotocol/server";
import { setOfferHandlers } from "./offer-handlers.js";
import type { ServerOptions } from "./options.js";
import { shiftRequestIds } from "./request-ids.js";
import type { ToolSource } from "./source.js";
import { setToolHandlers, shieldArguments } from "./tool-handlers.js";

/** A server for one connection or one HTTP request. Its cost does not depend on the number of tools. */
export class ToolServer extends McpServer {
  constructor(
    private readonly source: ToolSource,
    options: ServerOptions,
  ) {
    const { name = "toolgen", version = "0.0.0", instructions } = options;
    super({ name, version }, instructions === undefined ? {} : { instructions });
    setToolHandlers(this.server, source, options);
    setOfferHandlers(this.server, source, options);
  }

  /** For a connection that lasts: its client is told whenever the lists change. */
  announcingChanges(): this {
    const unsubscribe = this.source.subscribe?.(() => {
      this.sendToolListChanged();
      this.sendResourceListChanged();
      this.sendPromptListChanged();
    });
    if (unsubscribe) this.server.onclose = unsubscribe;
    return this;
  }

  override connect(transport: Transport): Promise<void> {
    const unshiftId = shiftRequestIds(transport);
    // The SDK calls a listener that is already there before its own.
    transport.onmessage = (message) => {
      unshiftId(message);
      shieldArguments(message);
    };
    return super.connect(transport);
  }
}

import { McpServer, type Transport } from "@modelcontextprotocol/server";
import type { ServerOptions } from "./options.js";
import type { ToolSource } from "./source.js";
import { setToolHandlers, shieldArguments } from "./tool-handlers.js";

/** A server for one connection or one HTTP request. Its cost does not depend on the number of tools. */
export class ToolServer extends McpServer {
  constructor(source: ToolSource, options: ServerOptions) {
    const { name = "toolgen", version = "0.0.0", instructions } = options;
    super({ name, version }, instructions === undefined ? {} : { instructions });
    setToolHandlers(this.server, source, options);
  }

  override connect(transport: Transport): Promise<void> {
    // The SDK calls a listener that is already there before its own.
    transport.onmessage = shieldArguments;
    return super.connect(transport);
  }
}

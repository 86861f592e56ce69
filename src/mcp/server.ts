import { McpServer } from "@modelcontextprotocol/server";
import { attach } from "./attach.js";
import type { ServerOptions } from "./options.js";
import type { ToolSource } from "./source.js";

/** A server for one connection or one HTTP request. Its cost does not depend on the number of tools. */
export function createServer(source: ToolSource, options: ServerOptions): McpServer {
  const { name = "toolgen", version = "0.0.0", instructions } = options;
  const mcp = new McpServer({ name, version }, instructions === undefined ? {} : { instructions });
  attach(mcp.server, source, options);
  return mcp;
}

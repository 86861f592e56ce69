// A server of either SDK for the commands to read. It logs each request's method to the file that it is given.
import fs from "node:fs";
import { pathToFileURL } from "node:url";

const tool = (name, more) => ({
  name,
  description: `Fire the kiln for ${name}. Use it after loading. Returns the log.`,
  inputSchema: { type: "object", properties: { cone: { type: "integer", description: "How hot, from 1 to 10." } } },
  ...more,
});

const PAGES = {
  good: (cursor) => (cursor ? { tools: [tool("glaze")] } : { tools: [tool("bisque")], nextCursor: "2" }),
  refused: () => ({ tools: [tool("bisque", { inputSchema: { type: "string" } }), tool("glaze")] }),
  blank: (cursor) => (cursor === "" ? { tools: [tool("glaze")] } : { tools: [tool("bisque")], nextCursor: "" }),
  loops: () => ({ tools: [tool("bisque")], nextCursor: "again" }),
  endless: (cursor) => ({ tools: [], nextCursor: `${Number(cursor ?? 0) + 1}` }),
  hangs: () => new Promise(() => setInterval(() => {}, 1000)),
  exits: () => {
    console.error("no KILN_KEY is set");
    process.exit(3);
  },
};

export async function kilnServer(sdk, kind, log = () => {}) {
  const old = sdk === "1" && (await import("@modelcontextprotocol/sdk/types.js"));
  const { Server } = await import(old ? "@modelcontextprotocol/sdk/server/index.js" : "@modelcontextprotocol/server");
  const server = new Server({ name: "kiln", version: "1.0.0" }, { capabilities: { tools: {} } });
  server.setRequestHandler(old ? old.ListToolsRequestSchema : "tools/list", ({ params }) => {
    log("tools/list");
    return PAGES[kind](params?.cursor);
  });
  server.setRequestHandler(old ? old.CallToolRequestSchema : "tools/call", () => {
    log("tools/call");
    return { content: [] };
  });
  return server;
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const [sdk, kind, file] = process.argv.slice(2);
  const log = (line) => fs.appendFileSync(file, `${line}\n`);
  log(process.pid);
  if (sdk === "1") {
    const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
    await (await kilnServer(sdk, kind, log)).connect(new StdioServerTransport());
  } else (await import("@modelcontextprotocol/server/stdio")).serveStdio(() => kilnServer(sdk, kind, log));
}

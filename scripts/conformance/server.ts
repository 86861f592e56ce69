// The marked functions, joined with `addTools` to a server of the SDK's. It listens on a free port of loopback.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { toNodeHandler } from "@modelcontextprotocol/node";
import {
  createMcpHandler,
  hostHeaderValidationResponse,
  isLegacyRequest,
  localhostAllowedHostnames,
  localhostAllowedOrigins,
  type McpHttpHandler,
  McpServer,
  originValidationResponse,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { addTools } from "toolgen/mcp";
import setup from "./setup.js";
import { createTools } from "./tools.gen.js";

const tools = createTools();

function createMcpServer(): McpServer {
  const changes = { listChanged: true };
  const capabilities = { tools: changes, prompts: changes, resources: { subscribe: true } };
  const server = new McpServer({ name: "conformance", version: "1.0.0" }, { capabilities });
  for (const method of ["resources/subscribe", "resources/unsubscribe"] as const)
    server.server.setRequestHandler(method, () => ({}));
  addTools(server, tools);
  return server;
}

const modern: McpHttpHandler = createMcpHandler(createMcpServer, { legacy: "reject" });
setup({ notify: modern.notify });

/** A 2025 client can be asked something only within a session. */
const sessions = new Map<string, WebStandardStreamableHTTPServerTransport>();

async function answerInSession(request: Request): Promise<Response> {
  const id = request.headers.get("mcp-session-id");
  if (id !== null) return sessions.get(id)?.handleRequest(request) ?? new Response(null, { status: 404 });
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: () => crypto.randomUUID(),
    onsessioninitialized: (started) => void sessions.set(started, transport),
    onsessionclosed: (ended) => void sessions.delete(ended),
  });
  await createMcpServer().connect(transport);
  return transport.handleRequest(request);
}

const fetch = async (request: Request): Promise<Response> =>
  hostHeaderValidationResponse(request, localhostAllowedHostnames()) ??
  originValidationResponse(request, localhostAllowedOrigins()) ??
  ((await isLegacyRequest(request)) ? answerInSession(request) : modern.fetch(request));

const answer = toNodeHandler({ fetch });
const listener = createServer((request, response) => void answer(request, response)).listen(0, "127.0.0.1", () => {
  console.error(`Serving at http://127.0.0.1:${(listener.address() as AddressInfo).port}/mcp`);
});

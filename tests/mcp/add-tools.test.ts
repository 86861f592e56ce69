import { McpServer as McpServerV1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { createMcpHandler, McpServer, Server } from "@modelcontextprotocol/server";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { addTools } from "../../src/mcp/index.js";
import { clientKinds, connect, textOf } from "../support/mcp.js";
import { probeTools } from "./probe.js";

const info = { name: "existing", version: "1.0.0" };
const tools = probeTools();
const names = (list) => list.map((tool) => tool.name);

function register(server, name) {
  const inputSchema = z.object({ who: z.string() });
  server.registerTool(name, { inputSchema }, ({ who }) => ({ content: [{ type: "text", text: `${name} ${who}` }] }));
}

function connectTo(kind, build, server = () => new McpServer(info)) {
  const handler = createMcpHandler(() => {
    const made = server();
    build(made);
    return made;
  });
  return connect(kind, { url: "http://localhost/", fetch: (url, init) => handler.fetch(new Request(url, init)) });
}

describe.each(clientKinds)("%s client", (kind) => {
  test("a toolset sits beside tools registered before and after it", async () => {
    const session = await connectTo(kind, (server) => {
      register(server, "before");
      addTools(server, tools);
      register(server, "after");
    });
    expect(names(await session.list())).toEqual(["before", "after", ...tools.names]);
    expect(textOf(await session.call("after", { who: "me" }))).toBe("after me");
    expect((await session.call("add", { a: 1 })).structuredContent).toEqual({ sum: 2 });
    await expect(session.call("neither")).rejects.toMatchObject({ code: -32602 });
  });
});

test("a low-level server keeps its own pages, and the toolset is listed once", async () => {
  const own = (name) => [{ name, inputSchema: { type: "object" } }];
  const session = await connectTo(
    "v1",
    (server) => {
      server.setRequestHandler("tools/list", ({ params }) =>
        params?.cursor ? { tools: own("second") } : { tools: own("first"), nextCursor: "2" },
      );
      addTools(server, tools);
    },
    () => new Server(info, { capabilities: { tools: {} } }),
  );
  const first = await session.client.listTools();
  expect(names(first.tools)).toEqual(["first", ...tools.names]);
  expect(names((await session.client.listTools({ cursor: first.nextCursor })).tools)).toEqual(["second"]);
});

test("the server's earlier middleware runs around the toolset's calls", async () => {
  const session = await connectTo("v1", (server) => {
    server.server.use("tools/call", () => ({ content: [{ type: "text", text: "refused" }], isError: true }));
    addTools(server, tools);
  });
  expect(textOf(await session.call("add", { a: 1 }))).toBe("refused");
});

test("a name that both have is reported", async () => {
  const session = await connectTo("v1", (server) => {
    register(server, "add");
    addTools(server, tools);
  });
  await expect(session.list()).rejects.toThrow("Two tools are named add");
});

test("definitions are made on the first listing, not for each request", async () => {
  const watched = { ...tools, definitions: vi.fn(() => tools.definitions()) };
  for (const method of ["call", "present"]) watched[method] = (...args) => tools[method](...args);
  const session = await connectTo("v1", (server) => addTools(server, watched));
  await session.call("add", { a: 1 });
  expect(watched.definitions).not.toHaveBeenCalled();
  await session.list();
  await session.list();
  expect(watched.definitions).toHaveBeenCalledOnce();
});

test("the wrong kind of server or toolset is explained", () => {
  expect(() => addTools(new McpServerV1(info), tools)).toThrow("@modelcontextprotocol/server 2.6 or later");
  expect(() => addTools(new McpServer(info), probeTools)).toThrow("pass what createTools()");
});

import { createRequire } from "node:module";
import { createMcpHandler, McpServer, ProtocolError, Server } from "@modelcontextprotocol/server";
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

  test.each([null, '{"a": 1}'])("the toolset reads %j as arguments, though the SDK would refuse it", async (args) => {
    const session = await connectTo(kind, (server) => addTools(server, tools));
    expect(textOf(await session.call("add", args))).toMatch(args ? '{"sum":2}' : "Invalid arguments for add");
  });
});

test.each([
  ["alone", () => {}],
  ["beside the server's own", (server) => register(server, "own")],
])("the server's cache hint holds for a toolset %s", async (_, addOwn) => {
  const session = await connectTo(
    "v2 2026",
    (server) => {
      addTools(server, tools);
      addOwn(server);
    },
    () => new McpServer(info, { cacheHints: { "tools/list": { ttlMs: 5000, cacheScope: "public" } } }),
  );
  expect(await session.client.listTools()).toMatchObject({ ttlMs: 5000, cacheScope: "public" });
});

test("the SDK checks the toolset's results", async () => {
  const broken = { ...tools, present: () => ({ content: [{ type: "image" }] }) };
  const session = await connectTo("v1", (server) => addTools(server, broken));
  await expect(session.call("add", { a: 1 })).rejects.toThrow("Invalid tools/call result");
});

test("two toolsets share a server, with tools that are registered later", async () => {
  const other = { ...tools, names: ["sum"], definitions: () => [{ ...tools.definitions()[0], name: "sum" }] };
  other.internal = { ...tools.internal, find: (name) => (name === "sum" ? tools.internal.find("add") : undefined) };
  for (const method of ["call", "present"]) other[method] = (_, ...args) => tools[method]("add", ...args);
  const session = await connectTo("v1", (server) => {
    addTools(server.server, tools);
    addTools(server, other);
    register(server, "after");
  });
  expect(names(await session.list())).toEqual(["after", ...tools.names, "sum"]);
  const answers = await Promise.all([session.call("add", { a: 1 }), session.call("sum", { a: 2 })]);
  expect(answers.map(textOf)).toEqual(['{"sum":2}', '{"sum":3}']);
  expect(textOf(await session.call("after", { who: "me" }))).toBe("after me");
});

test("a fallback handler gets the calls that are not the toolset's", async () => {
  const session = await connectTo("v1", (server) => {
    addTools(server, tools);
    server.server.fallbackRequestHandler = async ({ method }) => {
      if (method === "tools/call") return { content: [{ type: "text", text: "forwarded" }] };
      throw new ProtocolError(-32601, "Method not found");
    };
  });
  expect(names(await session.list())).toEqual(tools.names);
  expect(textOf(await session.call("other"))).toBe("forwarded");
});

test("a server from the SDK's CommonJS build takes a toolset", async () => {
  const sdk = createRequire(import.meta.url)("@modelcontextprotocol/server");
  expect(sdk.McpServer).not.toBe(McpServer);
  const session = await connectTo(
    "v1",
    (server) => addTools(server, tools),
    () => new sdk.McpServer(info),
  );
  expect(textOf(await session.call("add", { a: 1 }))).toBe('{"sum":2}');
  await expect(session.call("neither")).rejects.toMatchObject({ code: -32602 });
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

test("the server's middleware runs once around every call", async () => {
  const seen = [];
  const record = (label) => (request, context, next) => {
    seen.push(`${label} ${request.params.name}`);
    return next(request, context);
  };
  const session = await connectTo("v1", (server) => {
    register(server, "own");
    server.server.use("tools/call", record("before"));
    addTools(server, tools);
    server.server.use("tools/call", record("after"));
  });
  await session.call("add", { a: 1 });
  await session.call("own", { who: "me" });
  expect(seen).toEqual(["before add", "after add", "before own", "after own"]);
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
  expect(() => addTools({}, tools)).toThrow("addTools needs a server from");
  expect(() => addTools(new McpServer(info), probeTools)).toThrow("pass what createTools()");
});

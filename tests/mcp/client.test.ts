import { once } from "node:events";
import { createServer } from "node:http";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer as McpServerV1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { Server as FirstServer } from "mcp-sdk-1.0/server/index.js";
import { afterEach, describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { addTools, createFetchHandler, serveHttp } from "../../src/mcp/index.js";
import { createToolset } from "../../src/runtime/index.js";
import { toToolsetData } from "../../src/runtime/toolset/data.js";
import { cleanUps } from "../support/clean-ups.js";
import { toolsFrom } from "../support/from-source.js";
import { accept, loadHotel, user } from "../support/hotel.js";
import { clientKinds, connect, inProcess, textOf } from "../support/mcp.js";
import { expectChanges, expectRootsAndLogs, studioFiles } from "../support/studio.js";

const { exports, tools: read, runnable, offers } = await toolsFrom({ "tools.ts": studioFiles["tools.ts"] });
const marked = [...runnable, ...offers];
const handlers = Object.fromEntries(marked.map(({ name, handler }) => [name, exports[handler.exportPath[0]]]));
const studio = (options) => createToolset(toToolsetData(marked, false), handlers, options);
const hotel = await loadHotel();
const info = { name: "own", version: "1" };

afterEach(() => vi.restoreAllMocks());
const spyOnLog = () => vi.spyOn(console, "error").mockImplementation(() => {});

/** What a tool, a resource and a prompt of one name say, whether or not they fail. */
const saidBy = ({ client, call }, name) =>
  Promise.all([
    call(name).then(textOf, String),
    client.readResource({ uri: `art://${name}` }).then(({ contents }) => contents[0].text, String),
    client.getPrompt({ name }).then(({ messages }) => messages[0].content.text, String),
  ]);

const thrice = (expected) => [expected, expected, expected];

test("outside MCP there is no client", async () => {
  expect((await read.call("look")).value).toBe('{"hasRoots":false,"runs":1}');
});

describe.each(clientKinds)("%s", (kind) => {
  test("a handler gets the client's name and roots, and logs at the level that it asked for", async () => {
    spyOnLog();
    await expectRootsAndLogs(kind, inProcess(createFetchHandler(studio())));
  });

  test("under stateKey too, and a failure to list the roots is not taken for having none", async () => {
    spyOnLog();
    const place = inProcess(createFetchHandler(studio(), { stateKey: "k".repeat(32) }));
    const { call } = await connect(kind, { ...place, onRoots: () => [{ uri: "file:///a" }] });
    expect(JSON.parse(textOf(await call("look"))).roots).toEqual([{ uri: "file:///a" }]);
    const failing = await connect(kind, { ...place, onRoots: () => Promise.reject(new Error("no workspace")) });
    expect(await failing.call("look").then(textOf, String)).toContain("no workspace");
  });

  test("it hears of changes, but not to a resource that it may not read", async () => {
    spyOnLog();
    const server = await serveHttp(studio(), { port: 0, handleSignals: false });
    exports.hooks.notify = server.notify;
    const session = await connect(kind, { url: server.url });
    await Promise.all([session.listen(), session.subscribe("art://logo"), session.subscribe("art://secret")]);
    await expectChanges(session);
    await server.close();
  });

  test("over HTTP only a ToolError's message goes out, and the rest is logged under the id that does", async () => {
    const log = spyOnLog();
    const session = await connect(kind, inProcess(createFetchHandler(studio())));
    for (const text of await saidBy(session, "broken")) {
      expect(text).not.toContain("password");
      const [, id] = /error id ([\da-f-]{36})/.exec(text);
      expect(log.mock.calls.find((call) => call.includes(id)).at(-1).message).toBe("password=x");
    }
    expect(await saidBy(session, "closed")).toEqual(thrice(expect.stringMatching(/Closed today\.$/)));
  });

  test("maskErrors: false turns that off, on the server or on the toolset", async () => {
    spyOnLog();
    const off = { maskErrors: false };
    for (const handler of [createFetchHandler(studio(), off), createFetchHandler(studio(off))])
      expect(await saidBy(await connect(kind, inProcess(handler)), "broken")).toEqual(
        thrice(expect.stringContaining("password=x")),
      );
  });

  test("what has a scope is served only to a caller whom something has verified", async () => {
    spyOnLog();
    const joined = createMcpHandler(() => {
      const server = new McpServer(info);
      addTools(server, studio());
      return server;
    });
    const headers = { authorization: "Bearer dummy" };
    for (const handler of [createFetchHandler(studio()), createFetchHandler(studio(), { view: () => ({}) }), joined]) {
      const session = await connect(kind, { ...inProcess(handler), headers });
      expect((await session.list()).map(({ name }) => name)).not.toContain("secret");
      expect(await saidBy(session, "secret")).toEqual(thrice(expect.stringMatching(/Unknown|not found/)));
    }
    for (const options of [{ token: "dummy" }, { view: () => ({ scopes: ["drafts"] }) }]) {
      const session = await connect(kind, { ...inProcess(createFetchHandler(studio(), options)), headers });
      expect(await saidBy(session, "secret")).toEqual(thrice("draft"));
    }
  });
});

describe("addTools on a server of SDK 1", () => {
  function build(tools, options) {
    const server = new McpServerV1(info);
    const register = (name) =>
      server.registerTool(name, { inputSchema: { who: z.string() } }, ({ who }) => ({
        content: [{ type: "text", text: `${name} ${who}` }],
      }));
    register("before");
    addTools(server, tools, options);
    register("after");
    return server;
  }

  async function onHttp(tools, options) {
    const sessions = new Map();
    const listener = createServer(async (request, response) => {
      let transport = sessions.get(request.headers["mcp-session-id"]);
      if (!transport) {
        const onsessioninitialized = (id) => sessions.set(id, transport);
        transport = new StreamableHTTPServerTransport({
          sessionIdGenerator: () => crypto.randomUUID(),
          onsessioninitialized,
        });
        await build(tools, options).connect(transport);
      }
      await transport.handleRequest(request, response);
    });
    await once(listener.listen(0, "127.0.0.1"), "listening");
    cleanUps.push(() => listener.close().closeAllConnections());
    return { url: `http://127.0.0.1:${listener.address().port}/mcp` };
  }

  test("version 1.0, which gives a handler only its signal, lists, logs and reaches the client's roots", async () => {
    const server = new FirstServer(info, { capabilities: {} });
    addTools(server, studio());
    const client = new ClientV1(info, { capabilities: { roots: {} } });
    const logged = [];
    client.fallbackRequestHandler = async () => ({ roots: [{ uri: "file:///studio" }] });
    client.fallbackNotificationHandler = async ({ params }) => void logged.push(params);
    const [near, far] = InMemoryTransport.createLinkedPair();
    await Promise.all([server.connect(far), client.connect(near)]);
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("look");
    expect(textOf(await client.callTool({ name: "look" }))).toContain("file:///studio");
    expect(logged).toContainEqual(expect.objectContaining({ level: expect.any(String) }));
    expect(await client.callTool({ name: "look", arguments: { extra: 1 } })).toMatchObject({ isError: true });
    await client.close();
  });

  test.each(["v1", "v2 2025"])("%s: both sides' tools work, and ours ask, log and are guarded", async (kind) => {
    spyOnLog();
    const place = await onHttp(studio());
    await expectRootsAndLogs(kind, place);
    const session = await connect(kind, place);
    expect((await session.list()).map(({ name }) => name)).toEqual([
      "before",
      "after",
      "announce",
      "broken",
      "closed",
      "look",
      "words",
    ]);
    expect(textOf(await session.call("after", { who: "me" }))).toBe("after me");
    expect(await saidBy(session, "broken")).toEqual(thrice(expect.stringContaining("error id")));
    expect(await saidBy(session, "secret")).toEqual(thrice(expect.stringMatching(/Unknown|not found/)));

    const person = user(accept(), accept({ floor: 2 }), accept({ tip: "5" }), accept(), accept({ name: "Ann" }));
    const { call } = await connect(kind, { ...(await onHttp(hotel.create())), onElicit: person.reply });
    expect([textOf(await call("book", {})), hotel.state.ran.splice(0)]).toEqual(['[2,"quiet",null,5]', ["top"]]);
    expect((await call("raw", {})).structuredContent).toEqual({ name: "Ann", kept: "step 1" });
  });

  test("off HTTP, nothing is masked or hidden", async () => {
    const [near, far] = InMemoryTransport.createLinkedPair();
    const client = new ClientV1(info);
    await Promise.all([build(studio()).connect(far), client.connect(near)]);
    const session = { client, call: (name) => client.callTool({ name }) };
    expect(await saidBy(session, "broken")).toEqual(thrice(expect.stringContaining("password=x")));
    expect(await saidBy(session, "secret")).toEqual(thrice("draft"));
  });
});

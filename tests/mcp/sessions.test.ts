import { describe, expect, test } from "vitest";
import { createFetchHandler } from "../../src/mcp/index.js";
import { toServed } from "../../src/mcp/served.js";
import { ToolServer } from "../../src/mcp/server.js";
import { handshakeOf, MOST_IDLE_SESSIONS, newSessionId, Sessions } from "../../src/mcp/sessions.js";
import { createToolset } from "../../src/runtime/index.js";
import { callMessage, connect, eventually, textOf } from "../support/mcp.js";
import { probeTools } from "./probe.js";

const ENDPOINT = "http://localhost/mcp";
const JSON_HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };
const handshake = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } };
const initialize = (params = {}) => ({
  jsonrpc: "2.0",
  id: 0,
  method: "initialize",
  params: { ...handshake, ...params },
});
const post = (message, headers = {}) =>
  new Request(ENDPOINT, { method: "POST", headers: { ...JSON_HEADERS, ...headers }, body: JSON.stringify(message) });

describe.each(["v1", "v2 2025"])("%s client", (kind) => {
  test("cancelling aborts the call and ends its stream", async () => {
    const log = [];
    const handler = createFetchHandler(probeTools({ log: (line) => log.push(line) }), { notifications: false });
    const bodies = [];
    const fetch = async (url, init) => {
      const response = await handler.fetch(new Request(url, { ...init, signal: null }));
      bodies.push(response.clone().text());
      return response;
    };
    const controller = new AbortController();
    const answer = (await connect(kind, { url: ENDPOINT, fetch })).call(
      "wait",
      { gate: "a" },
      { signal: controller.signal },
    );
    await eventually(() => expect(log).toEqual(["waiting a"]));
    controller.abort();
    await expect(answer).rejects.toThrow();
    await eventually(() => expect(log).toEqual(["waiting a", "aborted a"]));
    expect((await Promise.all(bodies)).join()).not.toContain("Cancelled");
  });

  test("every request may go to a new process", async () => {
    const fetch = (url, init) => createFetchHandler(probeTools()).fetch(new Request(url, init));
    const session = await connect(kind, { url: ENDPOINT, fetch });
    expect((await session.call("add", { a: 1 })).structuredContent).toEqual({ sum: 2 });
    expect(textOf(await session.call("add", { a: "x" }))).toContain("Invalid arguments");
  });
});

test("an id gives back the handshake, and of a long one what a server may ask for", () => {
  const capabilities = { elicitation: { url: {} }, sampling: { tools: {} }, roots: {} };
  const clientInfo = { name: "Éditeur\n", version: "1" };
  const given = {
    protocolVersion: "2025-06-18",
    clientInfo,
    capabilities: { ...capabilities, experimental: { a: {} } },
  };
  expect(newSessionId(given)).toMatch(/^[!-~]+$/);
  expect(handshakeOf(newSessionId(given)).params).toEqual(given);
  given.capabilities.experimental.a.text = "x".repeat(5000);
  expect(handshakeOf(newSessionId(given)).params).toEqual({ ...given, capabilities });
});

test("an ended or malformed session is not found", async () => {
  const { fetch } = createFetchHandler(probeTools(), { notifications: false });
  const headers = { "mcp-session-id": (await fetch(post(initialize()))).headers.get("mcp-session-id") };
  expect((await fetch(new Request(ENDPOINT, { headers: { ...headers, accept: "text/event-stream" } }))).status).toBe(
    405,
  );
  expect((await fetch(new Request(ENDPOINT, { method: "DELETE", headers }))).status).toBe(200);
  for (const sent of [headers, { "mcp-session-id": "1" }]) {
    expect((await fetch(post(callMessage(1, "add", { a: 1 }), sent))).status).toBe(404);
  }
});

describe("with a tool that asks", () => {
  function startSessions() {
    const open = new Set();
    const tool = {
      name: "ask",
      input: { type: "object" },
      binding: { parameters: [], result: "text", confirm: "Sure?" },
    };
    const served = toServed(createToolset({ format: 3, strict: false, tools: [tool] }, { ask: () => "ran" }), {});
    const sessions = new Sessions(() => {
      const server = new ToolServer(served);
      open.add(server);
      server.onclose = () => open.delete(server);
      return server;
    });
    const send = (parsedBody, headers = {}) => sessions.answer(post(parsedBody, headers), { parsedBody });
    const begin = async (headers = {}) => {
      const response = await send(initialize({ capabilities: { elicitation: { form: {} } } }), headers);
      await response.text();
      return { ...headers, "mcp-session-id": response.headers.get("mcp-session-id") };
    };
    const ask = async (headers) => {
      const events = (await send(callMessage(1, "ask", {}), headers)).body
        .pipeThrough(new TextDecoderStream())
        .getReader();
      const next = async () => JSON.parse(/data: (.*)/.exec((await events.read()).value)[1]);
      return { id: (await next()).id, outcome: async () => textOf((await next()).result) };
    };
    const reply = (id, action, headers) => send({ jsonrpc: "2.0", id, result: { action, content: {} } }, headers);
    return { open, begin, ask, reply };
  }

  test("another caller's answer does not count, though it has the session's id", async () => {
    const { begin, ask, reply } = startSessions();
    const owner = await begin({ authorization: "Bearer a" });
    const { id, outcome } = await ask(owner);
    await reply(id, "accept", { ...owner, authorization: "Bearer b" });
    await reply(id, "decline", owner);
    expect(await outcome()).toContain("did not confirm");
  });

  test("an answer to an earlier process's question does not count", async () => {
    const [before, after] = [startSessions(), startSessions()];
    const session = await before.begin();
    const [earlier, later] = [await before.ask(session), await after.ask(session)];
    expect((await after.reply(earlier.id, "accept", session)).status).toBe(404);
    await after.reply(later.id, "decline", session);
    expect(await later.outcome()).toContain("did not confirm");
  });

  test("idle sessions are bounded, a busy one stays, and a dropped one comes back", async () => {
    const { open, begin, ask, reply } = startSessions();
    const [busy, dropped] = [await begin(), await begin()];
    const waiting = await ask(busy);
    for (let count = 0; count < MOST_IDLE_SESSIONS + 10; count++) await begin();
    await eventually(() => expect(open.size).toBe(MOST_IDLE_SESSIONS + 1));
    for (const [session, { id, outcome }] of [
      [busy, waiting],
      [dropped, await ask(dropped)],
    ]) {
      await reply(id, "accept", session);
      expect(await outcome()).toBe("ran");
    }
  });
});

import { once } from "node:events";
import { Duplex, PassThrough } from "node:stream";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { addTools, createFetchHandler } from "../../src/mcp/index.js";
import { toToolSource } from "../../src/mcp/source.js";
import { serveSourceOnStdio } from "../../src/mcp/stdio.js";
import { accept, loadHotel, user } from "../support/hotel.js";
import { clientKinds, connect, textOf } from "../support/mcp.js";

const url = "http://127.0.0.1/mcp";

const hotel = await loadHotel();
beforeEach(() => void Object.assign(hotel.state, { ran: [], price: 90, isSignedIn: false }));
afterEach(() => vi.useRealTimers());

function join(kind, onElicit, options) {
  const handler = createFetchHandler(hotel.create({ maskErrors: true, ...options }));
  return connect(kind, { url, fetch: (address, init) => handler.fetch(new Request(address, init)), onElicit });
}

describe.each(clientKinds)("%s", (kind) => {
  test("only a yes runs a tool, and an invalid call asks nothing", async () => {
    const person = user({ action: "decline" }, { action: "cancel" }, { action: "accept" });
    const { call } = await join(kind, person.reply);
    expect(textOf(await call("cancel", { room: 0 }))).toMatch(/^Invalid arguments/);
    for (const room of [1, 2]) expect(await call("cancel", { room })).toMatchObject({ isError: true });
    expect(textOf(await call("cancel", { room: 3 }))).toBe("Cancelled.");
    expect(person.messages()).toEqual([1, 2, 3].map((room) => `Cancel the booking of room ${room}?`));
    expect(hotel.state.ran).toEqual(["cancel 3 anyone"]);
  });

  test("a client that cannot be asked runs nothing", async () => {
    const outcome = await (await join(kind)).call("cancel", { room: 1 }).catch((error) => error);
    const told = { isError: true, content: [{ text: expect.stringMatching(/cancel did not run.*elicitation/) }] };
    expect(outcome).toMatchObject(kind === "v2 2026" ? { code: -32021 } : told);
    expect(hotel.state.ran).toEqual([]);
  });

  test("each question is asked once, while the handler runs again from the top", async () => {
    const person = user(accept(), accept({ floor: 12 }), accept({ floor: 2 }), accept({ tip: "5" }));
    const { call } = await join(kind, person.reply);
    expect(textOf(await call("book", {}))).toBe('[2,"quiet",null,5]');
    const again = expect.stringMatching(/did not fit:\n- floor/);
    expect(person.messages()).toEqual(["Book?", "Which floor?", again, "It costs 90. Add a tip?"]);
    expect(hotel.state.ran).toEqual(["top", "top", "top", "top"]);
    person.replies.push(accept(), { action: "decline" });
    expect(textOf(await call("book", {}))).toBe("Declined.");
  });

  test("an answer does not carry over to a question that has changed since", async () => {
    const tipAndRaise = () => Object.assign(hotel.state, { price: 120 }) && accept({ tip: "10" });
    const person = user(accept(), accept({ floor: 2 }), tipAndRaise, { action: "decline" });
    expect(textOf(await (await join(kind, person.reply)).call("book", {}))).toBe('[2,"quiet",null,null]');
    expect(person.messages().slice(2)).toEqual(["It costs 90. Add a tip?", "It costs 120. Add a tip?"]);
  });

  test("questions asked at once keep their own answers, and no catch or middleware hides one", async () => {
    const person = user(...["a", "b", "c"].map((word) => accept({ word })), accept({ sure: true }));
    const middleware = async (_, next) =>
      ((result) => (result.ok ? result : { ok: true, value: "", repairs: [] }))(await next());
    const { call } = await join(kind, person.reply, { middleware });
    expect(textOf(await call("both", {}))).toBe("a,b,c");
    expect(textOf(await call("stubborn", {}))).toBe('{"sure":true}');
  });

  test("the SDK's inputRequired passes through with its state, and the result keeps its schema", async () => {
    const person = user(accept(), accept({ name: "Ann" }));
    const { call, list } = await join(kind, person.reply);
    expect((await list()).find(({ name }) => name === "raw").outputSchema.required).toEqual(["name", "kept"]);
    expect((await call("raw", {})).structuredContent).toEqual({ name: "Ann", kept: "step 1" });
    expect(person.messages()).toEqual(["Start?", "Who?"]);
  });
});

test.each(["v1", "v2 2025"])("%s gets a request to sign in as the SDK's error", async (kind) => {
  const error = await (await join(kind, user().reply)).call("pay", {}).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: -32042, data: { elicitations: [{ url: "https://example.com/in" }] } });
});

test("a 2026 client gets it as a question, and is not asked again if it declines", async () => {
  const person = user(
    { action: "decline" },
    () => Object.assign(hotel.state, { isSignedIn: true }) && { action: "accept" },
  );
  const { call } = await join("v2 2026", person.reply);
  expect(await call("pay", {})).toMatchObject({ isError: true });
  expect(textOf(await call("pay", {}))).toBe("Paid.");
  expect(person.asked).toMatchObject([{ mode: "url", url: "https://example.com/in" }, { mode: "url" }]);
});

describe("the state between rounds", () => {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } },
  };
  const signedIn = (sub, token = sub) => ({ token, clientId: "app", scopes: [], extra: { sub } });
  const FIRST = { name: "cancel", arguments: { room: 1 }, authInfo: signedIn("ann") };

  /** One round, sent by hand. */
  async function round(handler, { authInfo, headers, ...params }) {
    const request = new Request(url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": "tools/call",
        "mcp-name": params.name,
        ...headers,
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { ...params, _meta } }),
    });
    return (await handler.fetch(request, authInfo && { authInfo })).json();
  }

  async function confirmation(handler, first = FIRST) {
    const { requestState, inputRequests } = (await round(handler, first)).result;
    return { ...first, requestState, inputResponses: { [Object.keys(inputRequests)[0]]: accept() } };
  }

  const REFUSED = { error: { code: -32602, message: "Invalid or expired requestState" } };

  test.each([
    ["other arguments", { arguments: { room: 2 } }],
    ["an argument that the question does not show", { arguments: { room: 1, guest: "Bo" } }],
    ["another caller", { authInfo: signedIn("bo") }],
    ["a caller who is not signed in", { authInfo: undefined }],
  ])("a confirmation cannot be used for %s", async (_, change) => {
    const handler = createFetchHandler(hotel.create());
    const yes = await confirmation(handler);
    expect(await round(handler, { ...yes, ...change })).toMatchObject(REFUSED);
    expect(hotel.state.ran).toEqual([]);
    await round(handler, { ...yes, authInfo: signedIn("ann", "renewed") });
    expect(hotel.state.ran).toEqual(["cancel 1 anyone"]);
  });

  test("nor for another tool, under another Authorization header, or where a view fixes another value", async () => {
    const view = ({ request }) => ({ bind: { guest: request.headers.get("x-guest") ?? "Ann" } });
    const handler = createFetchHandler(hotel.create(), { view });
    const yes = await confirmation(handler, { ...FIRST, authInfo: undefined, headers: { authorization: "Bearer a" } });
    expect(await round(handler, { ...yes, headers: { authorization: "Bearer b" } })).toMatchObject(REFUSED);
    expect(await round(handler, { ...yes, headers: { ...yes.headers, "x-guest": "Bo" } })).toMatchObject(REFUSED);
    expect(await round(handler, { ...(await confirmation(handler, { name: "raw" })), name: "book" })).toMatchObject(
      REFUSED,
    );
    expect(hotel.state.ran).toEqual([]);
  });

  test("a yes counts only with a state that is whole and fresh", async () => {
    const handler = createFetchHandler(hotel.create());
    const yes = await confirmation(handler);
    for (const change of [
      { requestState: undefined },
      { inputResponses: { other: accept() } },
      { inputResponses: { question: true } },
    ])
      expect((await round(handler, { ...yes, ...change })).result.resultType).toBe("input_required");
    for (const requestState of ["", yes.requestState.replace("v1.e", "v1.f")])
      expect(await round(handler, { ...yes, requestState })).toMatchObject(REFUSED);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 602_000 });
    expect(await round(handler, yes)).toMatchObject(REFUSED);
    expect(hotel.state.ran).toEqual([]);
  });

  test("under addTools, a server's own check of states can let ours through", async () => {
    const verify = (state) => (state.startsWith("toolgen.") ? undefined : Promise.reject(new Error("Not ours.")));
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: "own", version: "1.0.0" }, { requestState: { verify } });
      addTools(server, hotel.create());
      return server;
    });
    const yes = await confirmation(handler);
    expect(await round(handler, { ...yes, authInfo: signedIn("bo") })).toMatchObject(REFUSED);
    expect(textOf((await round(handler, yes)).result)).toBe("Cancelled.");
  });

  test("servers with one stateKey take each other's state, and no others do", async () => {
    const [first, second, other, plain] = ["a", "a", "b", undefined].map((letter) =>
      createFetchHandler(hotel.create(), { stateKey: letter?.repeat(32) }),
    );
    const yes = await confirmation(first);
    for (const handler of [other, plain]) expect(await round(handler, yes)).toMatchObject(REFUSED);
    expect(textOf((await round(second, yes)).result)).toBe("Cancelled.");
    expect(() => createFetchHandler(hotel.create(), { stateKey: "short" })).toThrow(/at least 32 bytes/);
  });
});

test("a 2026 client is still asked by a new process whose first message cancels a call on the old one", async () => {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const channel = Duplex.from({ readable: input, writable: output });
  const server = serveSourceOnStdio(toToolSource(hotel.create()), { handleSignals: false }, channel);
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } },
  };
  for (const message of [
    { method: "notifications/cancelled", params: { requestId: 1 } },
    { id: 2, method: "tools/call", params: { name: "cancel", arguments: { room: 1 }, _meta } },
  ])
    input.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  expect(JSON.parse((await once(output, "data"))[0]).result.resultType).toBe("input_required");
  await server.close();
});

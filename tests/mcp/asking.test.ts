import { once } from "node:events";
import { Duplex, PassThrough } from "node:stream";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { addTools, createFetchHandler } from "../../src/mcp/index.js";
import { toServed } from "../../src/mcp/served.js";
import { serveOnStdio } from "../../src/mcp/stdio.js";
import { waiters } from "../../src/mcp/waiting.js";
import { accept, loadHotel, user } from "../support/hotel.js";
import { clientKinds, connect, eventually, inProcess, textOf } from "../support/mcp.js";

const url = "http://127.0.0.1/mcp";

const hotel = await loadHotel();
beforeEach(() => void Object.assign(hotel.state, { ran: [], price: 90, isSignedIn: false }));
afterEach(() => vi.useRealTimers());

const stateKey = "k".repeat(32);

function join(kind, onElicit, options = {}) {
  return connect(kind, { ...inProcess(createFetchHandler(hotel.create(options), options)), onElicit });
}

const MODES = clientKinds.flatMap((kind) => [
  [kind, {}],
  [kind, { stateKey }],
]);

describe.each(MODES)("%s, with %j", (kind, mode) => {
  const joined = (onElicit, options) => join(kind, onElicit, { ...mode, ...options });
  const startsAgain = kind === "v2 2026" && "stateKey" in mode;

  test("only a yes runs a tool, and an invalid call asks nothing", async () => {
    const person = user({ action: "decline" }, { action: "cancel" }, { action: "accept" });
    const { call } = await joined(person.reply);
    expect(textOf(await call("cancel", { room: 0 }))).toMatch(/^Invalid arguments/);
    for (const room of [1, 2]) expect(await call("cancel", { room })).toMatchObject({ isError: true });
    expect(textOf(await call("cancel", { room: 3 }))).toBe("Cancelled.");
    expect(person.messages()).toEqual([1, 2, 3].map((room) => `Cancel the booking of room ${room}?`));
    expect(hotel.state.ran).toEqual(["cancel 3 anyone"]);
  });

  test("a client that cannot be asked runs nothing", async () => {
    const outcome = await (await joined()).call("cancel", { room: 1 }).catch((error) => error);
    const told = { isError: true, content: [{ text: expect.stringMatching(/cancel did not run.*elicitation/) }] };
    expect(outcome).toMatchObject(kind === "v2 2026" ? { code: -32021 } : told);
    expect(hotel.state.ran).toEqual([]);
  });

  test("each question is asked once, and the handler runs once unless it may move between processes", async () => {
    const person = user(accept(), accept({ floor: 12 }), accept({ floor: 2 }), accept({ tip: "5" }));
    const { call } = await joined(person.reply);
    expect(textOf(await call("book", {}))).toBe('[2,"quiet",null,5]');
    const again = expect.stringMatching(/did not fit:\n- floor/);
    expect(person.messages()).toEqual(["Book?", "Which floor?", again, "It costs 90. Add a tip?"]);
    expect(hotel.state.ran).toEqual(startsAgain ? ["top", "top", "top", "top"] : ["top"]);
    person.replies.push(accept(), { action: "decline" });
    expect(textOf(await call("book", {}))).toBe("Declined.");
  });

  test.runIf(startsAgain)("an answer does not carry over to a question that has changed since", async () => {
    const tipAndRaise = () => Object.assign(hotel.state, { price: 120 }) && accept({ tip: "10" });
    const person = user(accept(), accept({ floor: 2 }), tipAndRaise, { action: "decline" });
    expect(textOf(await (await joined(person.reply)).call("book", {}))).toBe('[2,"quiet",null,null]');
    expect(person.messages().slice(2)).toEqual(["It costs 90. Add a tip?", "It costs 120. Add a tip?"]);
  });

  test("questions asked at once keep their own answers, and no catch or middleware hides one", async () => {
    const person = user(...["a", "b", "c"].map((word) => accept({ word })), accept({ sure: true }));
    const middleware = async (_, next) =>
      ((result) => (result.ok ? result : { ok: true, value: "", repairs: [] }))(await next());
    const { call } = await joined(person.reply, { middleware });
    expect(textOf(await call("both", {}))).toBe("a,b,c");
    expect(textOf(await call("stubborn", {}))).toBe('{"sure":true}');
  });

  test("the SDK's inputRequired passes through with its state, and the result keeps its schema", async () => {
    const person = user(accept(), accept({ name: "Ann" }));
    const { call, list } = await joined(person.reply);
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

test.each(clientKinds)("%s: a call that waits too long fails, and its handler is told", async (kind) => {
  const late = () =>
    eventually(() => expect(hotel.state.ran).toContain("cleaned up, aborted")).then(() => accept({ sure: true }));
  const outcome = await (await join(kind, late, { answerTimeoutMs: 20 })).call("careful", {}).then(textOf, String);
  expect(outcome).toMatch(/no answer came in time|came too late/);
  await eventually(() => expect(hotel.state.ran).toEqual(["cleaned up, aborted"]));
});

test.each(clientKinds)("%s: a caller who leaves too many questions open loses its own oldest", async (kind) => {
  for (const waiter of waiters.values()) waiter.end();
  const handler = createFetchHandler(hotel.create(), { maxWaitingCalls: 3 });
  const open = [];
  const onElicit = () => new Promise((resolve) => open.push(resolve));
  const as = (name) => connect(kind, { ...inProcess(handler), headers: { authorization: name }, onElicit });
  const [ann, bo] = [await as("ann"), await as("bo")];
  const outcomes = [];
  for (const [room, session] of [ann, bo, bo, bo].entries()) {
    outcomes.push(session.call("cancel", { room: room + 1 }).then(textOf, String));
    await eventually(() => expect(open).toHaveLength(room + 1));
  }
  for (const answer of open) answer(accept());
  expect(await Promise.all(outcomes)).toEqual([
    "Cancelled.",
    expect.stringMatching(/too many calls|ran nothing/),
    "Cancelled.",
    "Cancelled.",
  ]);
  expect(hotel.state.ran.toSorted()).toEqual([1, 3, 4].map((room) => `cancel ${room} anyone`));
});

test.each(clientKinds)("%s: closing the server ends the calls that wait", async (kind) => {
  const handler = createFetchHandler(hotel.create());
  const session = await connect(kind, {
    ...inProcess(handler),
    onElicit: () => handler.close().then(() => new Promise(() => {})),
  });
  session.call("careful", {}).catch(() => {});
  await eventually(() => expect(hotel.state.ran).toEqual(["cleaned up, aborted"]));
});

test.each(["v1", "v2 2025"])("%s: a handler that does without the roots can still ask", async (kind) => {
  const onRoots = () => Promise.reject(new Error("no workspace"));
  const { call } = await connect(kind, {
    ...inProcess(createFetchHandler(hotel.create())),
    onRoots,
    onElicit: () => accept({ sure: true }),
  });
  expect([(await call("careful", {})).isError, hotel.state.ran]).toEqual([undefined, ["cleaned up"]]);
});

test.each(clientKinds)("%s: a long confirmation says how much it leaves out", async (kind) => {
  const person = user({ action: "decline" });
  await (await join(kind, person.reply)).call("note", { text: "x".repeat(2500) });
  expect(person.messages()).toEqual([expect.stringMatching(/x… \(502 more characters not shown\)$/)]);
});

test.each(["v1", "v2 2025"])(
  "%s: a call whose answers would go to another process fails, and asks nobody",
  async (kind) => {
    const [here, there] = [1, 2].map(() => createFetchHandler(hotel.create(), { stateKey }));
    const fetch = (address, init) => (/"result"/.test(init.body) ? there : here).fetch(new Request(address, init));
    const person = user(accept());
    const { call, seen } = await connect(kind, { url, fetch, onElicit: person.reply });
    expect(textOf(await call("cancel", { room: 1 }))).toMatch(/did not run.*route requests by Mcp-Session-Id/);
    expect([person.asked, hotel.state.ran, String(seen.errors)]).toEqual([
      [],
      [],
      expect.stringContaining("did not ask that question"),
    ]);
  },
);

describe.each([{}, { stateKey }])("the state between rounds, with %j", (mode) => {
  const serve = (options) => createFetchHandler(hotel.create(), { ...mode, ...options });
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

  const REFUSED = {
    error: { code: -32602, message: expect.stringMatching(/^Invalid or expired requestState: .*ran nothing$/) },
  };

  test.each([
    ["other arguments", { arguments: { room: 2 } }],
    ["an argument that the question does not show", { arguments: { room: 1, guest: "Bo" } }],
    ["another caller", { authInfo: signedIn("bo") }],
    ["a caller who is not signed in", { authInfo: undefined }],
  ])("a confirmation cannot be used for %s", async (_, change) => {
    const handler = serve();
    const yes = await confirmation(handler);
    expect(await round(handler, { ...yes, ...change })).toMatchObject(REFUSED);
    expect(hotel.state.ran).toEqual([]);
    await round(handler, { ...yes, authInfo: signedIn("ann", "renewed") });
    expect(hotel.state.ran).toEqual(["cancel 1 anyone"]);
  });

  test("one yes counts once, however often it is sent", async () => {
    const handler = serve();
    const yes = await confirmation(handler);
    const answers = [...(await Promise.all([1, 2, 3].map(() => round(handler, yes)))), await round(handler, yes)];
    expect(answers.filter(({ error }) => error)).toMatchObject([REFUSED, REFUSED, REFUSED]);
    expect(hotel.state.ran).toEqual(["cancel 1 anyone"]);
  });

  test.runIf(mode.stateKey)("nothing runs if the store fails", async () => {
    vi.spyOn(console, "error").mockImplementationOnce(() => {});
    const handler = serve({ answerStore: { claim: () => Promise.reject(new Error("redis://secret")) } });
    expect((await round(handler, await confirmation(handler))).error.message).toMatch(
      /^The server could not record the answer/,
    );
    expect(hotel.state.ran).toEqual([]);
  });

  test("nor for another tool, under another Authorization header, or where a view fixes another value", async () => {
    const view = ({ request }) => ({ bind: { guest: request.headers.get("x-guest") ?? "Ann" } });
    const handler = serve({ view });
    const yes = await confirmation(handler, { ...FIRST, authInfo: undefined, headers: { authorization: "Bearer a" } });
    expect(await round(handler, { ...yes, headers: { authorization: "Bearer b" } })).toMatchObject(REFUSED);
    expect(await round(handler, { ...yes, headers: { ...yes.headers, "x-guest": "Bo" } })).toMatchObject(REFUSED);
    expect(await round(handler, { ...(await confirmation(handler, { name: "raw" })), name: "book" })).toMatchObject(
      REFUSED,
    );
    expect(hotel.state.ran).toEqual([]);
  });

  test("a yes counts only with a state that is whole and fresh", async () => {
    vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"] });
    const handler = serve();
    const yes = await confirmation(handler);
    for (const change of [
      { requestState: undefined },
      { inputResponses: { other: accept() } },
      { inputResponses: { question: true } },
    ])
      expect((await round(handler, { ...yes, ...change })).result.resultType).toBe("input_required");
    for (const requestState of ["", yes.requestState.replace(/(?<=^.{12})./, "~")])
      expect(await round(handler, { ...yes, requestState })).toMatchObject(REFUSED);
    vi.advanceTimersByTime(602_000);
    expect(await round(handler, yes)).toMatchObject(REFUSED);
    expect(hotel.state.ran).toEqual([]);
  });

  test("under addTools, a server's own check of states can let ours through", async () => {
    const verify = (state) => (state.startsWith("toolgen.") ? undefined : Promise.reject(new Error("Not ours.")));
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: "own", version: "1.0.0" }, { requestState: { verify } });
      addTools(server, hotel.create(), mode);
      return server;
    });
    const yes = await confirmation(handler);
    expect(await round(handler, { ...yes, authInfo: signedIn("bo") })).toMatchObject(REFUSED);
    expect(textOf((await round(handler, yes)).result)).toBe("Cancelled.");
  });

  test.runIf(mode.stateKey)("servers with one stateKey take each other's state, and no others do", async () => {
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
  const server = serveOnStdio(toServed(hotel.create(), { handleSignals: false }), channel);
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

import http from "node:http";
import { afterEach, describe, expect, test, vi } from "vitest";
import { ToolError } from "../../src/index.js";
import { createFetchHandler, serveHttp } from "../../src/mcp/index.js";
import { createToolset } from "../../src/runtime/index.js";
import { callMessage, clientKinds, connect, eventually, textOf } from "../support/mcp.js";
import { probeTools } from "./probe.js";

const JSON_HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };
const add = callMessage(1, "add", { a: 1 });
const servers = [];

afterEach(async () => {
  await Promise.all(servers.splice(0).map((server) => server.close()));
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

async function serve(options = {}, toolsetOptions = {}) {
  const log = [];
  const tools = probeTools({ log: (line) => log.push(line), ...toolsetOptions });
  const server = await serveHttp(tools, { port: 0, handleSignals: false, ...options });
  servers.push(server);
  const logged = (line) => eventually(() => expect(log).toContain(line));
  return { ...server, port: Number(new URL(server.url).port), tools, log, logged };
}

/** Unlike fetch, this can set Host. It always connects to 127.0.0.1. */
function post(port, headers = {}, { message = add, path = "/mcp", signal = undefined } = {}) {
  return new Promise((resolve, reject) => {
    const options = { host: "127.0.0.1", port, path, method: "POST", headers: { ...JSON_HEADERS, ...headers }, signal };
    const request = http.request(options, (response) => {
      const answer = (chunks) => ({ status: response.statusCode, headers: response.headers, body: chunks.join("") });
      resolve(response.toArray().then(answer));
    });
    request.on("error", reject).end(JSON.stringify(message));
  });
}

const statuses = (port, cases) => Promise.all(cases.map(async (headers) => (await post(port, headers)).status));

describe("access", () => {
  test("binds to loopback, and checks Host and Origin", async () => {
    const { url, port } = await serve({ allowedHosts: ["tools.example"] });
    expect(url).toBe(`http://127.0.0.1:${port}/mcp`);
    const good = [{}, { host: "localhost:1" }, { host: "tools.example" }, { origin: "http://localhost:5173" }];
    expect(await statuses(port, good)).toEqual([200, 200, 200, 200]);
    const bad = [{ host: "other.example" }, { host: "localhost.example" }, { origin: "https://other.example" }];
    expect(await statuses(port, [...bad, { origin: "null" }])).toEqual([403, 403, 403, 403]);
  });

  test("refuses to listen beyond loopback without a token", async () => {
    vi.stubEnv("TOOLGEN_TOKEN", "");
    for (const host of ["0.0.0.0", "::"]) await expect(serve({ host })).rejects.toThrow(/set TOOLGEN_TOKEN/);
    await expect(serve({ host: "0.0.0.0", token: "" })).rejects.toThrow(/bearer token must be/);
    await expect(serve({ host: "" })).rejects.toThrow(/cannot find the host/);
  });

  test("takes the token from the environment, and requires all of it", async () => {
    vi.stubEnv("TOOLGEN_TOKEN", "secret");
    const { port } = await serve({ host: "0.0.0.0" });
    const wrong = ["Bearer secre", "Bearer secretsecret", "Bearer Secret", "Bearer ", "Basic secret", "secret"];
    const cases = wrong.map((authorization) => ({ authorization }));
    expect(await statuses(port, cases)).toEqual(wrong.map(() => 401));
    expect(await post(port)).toMatchObject({ status: 401, headers: { "www-authenticate": "Bearer" } });

    const authorization = "bearer secret";
    const named = [{ host: "tools.example" }, { origin: "https://other.example" }];
    const authorised = named.map((headers) => ({ ...headers, authorization }));
    expect(await statuses(port, authorised)).toEqual([200, 403]);
    const session = await connect("v1", { url: `http://127.0.0.1:${port}/mcp`, headers: { authorization } });
    expect((await session.call("add", { a: 1 })).structuredContent).toEqual({ sum: 2 });
  });

  test("explains a taken port, a bad port and a wrong path", async () => {
    const { port } = await serve();
    await expect(serve({ port })).rejects.toThrow(`port ${port} is already in use on 127.0.0.1`);
    await expect(serve({ port: 70_000 })).rejects.toThrow("70000 is not a port");
    expect(await post(port, {}, { path: "/" })).toMatchObject({ status: 404, body: expect.stringContaining("/mcp") });
    expect((await post(port, {}, { path: "/mcp/?client=a" })).status).toBe(200);
  });

  test("oversized arguments get the toolset's refusal, and an oversized message gets 413", async () => {
    const { port } = await serve({ maxMessageBytes: 5000 }, { maxBytes: 100 });
    const sized = (length) => ({ message: callMessage(1, "wait", { gate: "x".repeat(length) }) });
    expect((await post(port, {}, sized(1000))).body).toContain("limit of 100 bytes");
    expect((await post(port, {}, sized(6000))).status).toBe(413);
  });
});

describe.each(clientKinds)("%s client", (kind) => {
  test("each call gets its own caller's data", async () => {
    const { url } = await serve({ data: async ({ request }) => ({ user: request.headers.get("x-user") }) });
    const sessions = await Promise.all(["a", "b"].map((user) => connect(kind, { url, headers: { "x-user": user } })));
    const answers = await Promise.all(sessions.map((session) => session.call("whoami")));
    expect(answers.map(textOf)).toEqual(['{"user":"a"}', '{"user":"b"}']);
  });

  test("hanging up aborts that client's call and no other", async () => {
    const { url, log, logged } = await serve();
    const [leaving, staying] = await Promise.all([connect(kind, { url }), connect(kind, { url })]);
    const abandoned = leaving.call("wait", { gate: "a" }).catch(() => "rejected");
    const kept = staying.call("wait", { gate: "b" });
    await Promise.all([logged("waiting a"), logged("waiting b")]);
    await leaving.client.close();
    await logged("aborted a");
    expect(await abandoned).toBe("rejected");
    expect(log).not.toContain("aborted b");
    await staying.call("release", { gate: "b" });
    expect(textOf(await kept)).toBe("opened b");
  });

  test("closing lets a call in flight finish and takes no new one", async () => {
    const { url, port, tools, close, logged } = await serve();
    const waiting = (await connect(kind, { url })).call("wait", { gate: "a" });
    await logged("waiting a");
    const closing = close();
    await eventually(() => expect(post(port)).rejects.toThrow("ECONNREFUSED"));
    await tools.call("release", { gate: "a" });
    expect(textOf(await waiting)).toBe("opened a");
    await closing;
  });

  test("the fetch handler serves with no socket", async () => {
    const { fetch, close } = createFetchHandler(probeTools(), { data: ({ authInfo }) => authInfo.clientId });
    const authInfo = { token: "dummy", clientId: "client-7", scopes: [] };
    const session = await connect(kind, {
      url: "http://localhost/any/path",
      fetch: (url, init) => fetch(new Request(url, init), { authInfo }),
    });
    expect(textOf(await session.call("whoami"))).toBe('"client-7"');
    await close();
  });

  test("closing the fetch handler aborts a call in flight", async () => {
    const log = [];
    const { fetch, close } = createFetchHandler(probeTools({ log: (line) => log.push(line) }));
    const session = await connect(kind, {
      url: "http://localhost/",
      fetch: (url, init) => fetch(new Request(url, init)),
    });
    session.call("wait", { gate: "a" }).catch(() => {});
    await eventually(() => expect(log).toEqual(["waiting a"]));
    await close();
    expect(log).toEqual(["waiting a", "aborted a"]);
  });
});

test("middleware learns of a cancellation, though the handler has no context and never ends", async () => {
  const log = [];
  const tool = { name: "hang", input: { type: "object" }, binding: { parameters: [], result: "none" } };
  const hang = () => new Promise(() => log.push("started"));
  const middleware = async (_, next) => {
    const result = await next();
    log.push(result.error.kind);
    return result;
  };
  const tools = createToolset({ format: 1, strict: false, tools: [tool] }, { hang }, { middleware });
  const { fetch, close } = createFetchHandler(tools);
  const body = JSON.stringify(callMessage(1, "hang", {}));
  await fetch(new Request("http://localhost/", { method: "POST", headers: JSON_HEADERS, body }));
  await eventually(() => expect(log).toEqual(["started"]));
  await close();
  await eventually(() => expect(log).toEqual(["started", "cancelled"]));
});

test("idle connections stay open for longer than proxies reuse them", async () => {
  const message = { jsonrpc: "2.0", method: "notifications/initialized" };
  expect((await post((await serve()).port, {}, { message })).headers["keep-alive"]).toBe("timeout=75");
});

test("closing aborts a call that outlasts the limit", async () => {
  const { port, close, logged } = await serve({ shutdownTimeoutMs: 10 });
  const waiting = post(port, {}, { message: callMessage(1, "wait", { gate: "a" }) }).catch(() => {});
  await logged("waiting a");
  await close();
  await Promise.all([waiting, logged("aborted a")]);
});

test("a failing `data` stops the call, and only a ToolError's message reaches the caller", async () => {
  const logError = vi.spyOn(console, "error").mockImplementation(() => {});
  const errors = [new ToolError("Sign in first."), new Error("password=dummy")];
  const { url, log } = await serve({ data: () => Promise.reject(errors.shift()) });
  const session = await connect("v1", { url });
  for (const text of [
    "Sign in first.",
    expect.stringMatching(
      /^The server could not identify the caller\. The server's log has the cause, under error id [\da-f-]+\.$/,
    ),
  ]) {
    expect(await session.call("wait", { gate: "a" })).toEqual({ isError: true, content: [{ type: "text", text }] });
  }
  expect(log).toEqual([]);
  expect(logError).toHaveBeenCalledOnce();
});

test("a strict project publishes and accepts the strict spelling, unless told otherwise", async () => {
  const strict = await serve({}, { strict: true });
  const session = await connect("v1", { url: strict.url });
  expect(await session.list()).toEqual(probeTools().definitions("mcp", { strict: true }));
  expect((await session.list())[0].inputSchema.required).toEqual(["a", "b"]);
  expect(textOf(await session.call("keys", { record: [{ key: "k", value: "v" }] }))).toBe("k");

  const loose = await serve({ strict: false }, { strict: true });
  expect((await (await connect("v1", { url: loose.url })).list())[0].inputSchema.required).toEqual(["a"]);
});

test("the fetch handler has the same guards", async () => {
  const status = async (options, url, headers = {}) => {
    const request = new Request(url, {
      method: "POST",
      headers: { ...JSON_HEADERS, ...headers },
      body: JSON.stringify(add),
    });
    return (await createFetchHandler(probeTools(), options).fetch(request)).status;
  };
  expect(await status({}, "https://tools.example/")).toBe(403);
  expect(await status({}, "http://localhost/", { origin: "https://other.example" })).toBe(403);
  expect(await status({ allowedHosts: ["tools.example"] }, "https://tools.example/")).toBe(200);
  expect(await status({ token: "secret" }, "https://tools.example/")).toBe(401);
  expect(await status({ token: "secret" }, "https://tools.example/", { authorization: "Bearer secret" })).toBe(200);
});

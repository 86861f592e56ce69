import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { afterEach, describe, expect, test, vi } from "vitest";
import { addTools, createFetchHandler, serveHttp } from "../../src/mcp/index.js";
import { createToolset } from "../../src/runtime/index.js";
import { callMessage, clientKinds, connect, textOf } from "../support/mcp.js";

const RESOURCE = "https://tools.example/mcp";
const METADATA_PATH = "/.well-known/oauth-protected-resource/mcp";
const PAGE = "https://app.example";
const JSON_HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };

const sign = (body) => createHmac("sha256", "dummy").update(body).digest("base64url");

function bearer(claims = {}) {
  const all = { sub: "ada", aud: RESOURCE, exp: Date.now() / 1000 + 600, scope: ["basic"], ...claims };
  const body = Buffer.from(JSON.stringify(all)).toString("base64url");
  return { authorization: `Bearer ${body}.${sign(body)}` };
}

function verifier(token) {
  const [body, signature] = token.split(".");
  if (signature !== sign(body)) throw new Error("signature verification failed");
  const { sub, aud, exp, scope } = JSON.parse(Buffer.from(body, "base64url").toString());
  return { clientId: "app", scopes: scope, expiresAt: exp, resource: aud, extra: { sub } };
}

const auth = { resource: RESOURCE, issuer: "https://login.example", verifier, requiredScopes: ["basic"] };

function toolsLoggingTo(ran) {
  const binding = { parameters: [{ kind: "context" }], result: "text" };
  const tools = [
    { name: "erase", input: { type: "object" }, binding, scopes: ["rooms:write", "admin"] },
    { name: "whoami", input: { type: "object" }, binding },
  ];
  const answer = ({ caller, data }) => {
    ran.push(caller);
    return `${caller.authInfo?.extra.sub} ${data}`;
  };
  return createToolset({ format: 2, strict: false, tools }, { erase: answer, whoami: answer });
}

const servers = [];
afterEach(async () => {
  await Promise.all(servers.splice(0).map((server) => server.close()));
  vi.restoreAllMocks();
});

describe.each(["serveHttp", "createFetchHandler"])("%s", (entry) => {
  async function serve(options = {}) {
    const ran = [];
    const all = { auth, data: ({ authInfo }) => authInfo?.clientId, ...options };
    const server =
      entry === "serveHttp"
        ? await serveHttp(toolsLoggingTo(ran), { ...all, port: 0, handleSignals: false })
        : createFetchHandler(toolsLoggingTo(ran), all);
    servers.push(server);
    const url = server.url ?? "http://localhost/mcp";
    const refusals = [];
    const send = async (to, init) => {
      const response = await (server.fetch ? server.fetch(new Request(to, init)) : fetch(to, init));
      if ([401, 403].includes(response.status))
        refusals.push([response.status, response.headers.get("www-authenticate")]);
      return response;
    };
    const post = (headers, message = callMessage(1, "whoami", {})) =>
      send(url, { method: "POST", headers: { ...JSON_HEADERS, ...headers }, body: JSON.stringify(message) });
    return { url, ran, refusals, send, post, as: (kind, headers) => connect(kind, { url, headers, fetch: send }) };
  }

  describe.each(clientKinds)("%s client", (kind) => {
    test("the handler and `data` see who calls", async () => {
      const { as, ran } = await serve();
      const headers = bearer();
      expect(textOf(await (await as(kind, headers)).call("whoami"))).toBe("ada app");
      expect(ran[0].request.headers.get("authorization")).toBe(headers.authorization);
      expect(`Bearer ${ran[0].authInfo.token}`).toBe(headers.authorization);
    });

    test.each([
      ["missing", {}, 401, "Missing Authorization header"],
      ["expired", bearer({ exp: 1 }), 401, "Token has expired"],
      ["everlasting", bearer({ exp: undefined }), 401, "no expiration time"],
      ["wrong-audience", bearer({ aud: "https://tools.example/other" }), 401, "not issued for this resource"],
      ["no-audience", bearer({ aud: undefined }), 401, "not issued for this resource"],
      ["wrongly signed", { authorization: `${bearer().authorization}x` }, 401, "The token is not valid"],
      ["scopes-as-text", bearer({ scope: "not-basic" }), 401, "The token is not valid"],
      ["under-scoped", bearer({ scope: [] }), 403, 'error="insufficient_scope"'],
    ])("a %s token is refused", async (_, headers, status, reason) => {
      vi.spyOn(console, "error").mockImplementation(() => {});
      const { as, ran, refusals } = await serve();
      await expect(as(kind, headers).then((session) => session.call("whoami"))).rejects.toThrow();
      expect(refusals[0]).toEqual([status, expect.stringContaining(reason)]);
      expect(refusals[0][1]).toContain(`scope="basic", resource_metadata="https://tools.example${METADATA_PATH}"`);
      expect(ran).toEqual([]);
    });

    test("a tool's own scopes are all needed, and the refusal names them with those already granted", async () => {
      const { as, ran, refusals } = await serve();
      const session = await as(kind, bearer({ scope: ["basic", "notes", "admin"] }));
      expect((await session.list()).map(({ name }) => name)).toEqual(["erase", "whoami"]);
      await expect(session.call("erase")).rejects.toThrow();
      expect(refusals).toEqual([
        [403, expect.stringMatching(/insufficient_scope.*scope="basic notes admin rooms:write".*resource_metadata/)],
      ]);
      expect(ran).toEqual([]);
      const allowed = await as(kind, bearer({ scope: ["basic", "admin", "rooms:write"] }));
      expect(textOf(await allowed.call("erase"))).toBe("ada app");
    });

    test("a token may list several audiences", async () => {
      const { as, post } = await serve();
      expect(
        textOf(await (await as(kind, bearer({ aud: ["api", "https://other.example", RESOURCE] }))).call("whoami")),
      ).toBe("ada app");
      expect((await post(bearer({ aud: ["api", "https://other.example"] }))).status).toBe(401);
    });

    test("an issuer that cannot be reached is the server's fault, and sends nobody to sign in", async () => {
      vi.spyOn(console, "error").mockImplementation(() => {});
      const issuer = createServer((request) => request.destroy());
      await once(issuer.listen(0, "127.0.0.1"), "listening");
      const ask = (token) => fetch(`http://127.0.0.1:${issuer.address().port}/keys`).then(() => verifier(token));
      const wrapped = (token) => ask(token).catch((cause) => Promise.reject(new Error("no keys", { cause })));
      for (const failing of [ask, wrapped]) {
        const { as, post, refusals } = await serve({ auth: { ...auth, verifier: failing } });
        await expect(as(kind, bearer()).then((session) => session.call("whoami"))).rejects.toThrow();
        expect([(await post(bearer())).status, refusals]).toEqual([500, []]);
      }
      issuer.close();
    });

    test("a tool that the caller's view hides is unknown, and its scopes are not told", async () => {
      const { as, refusals } = await serve({ view: ({ authInfo }) => ({ scopes: authInfo.scopes }) });
      await expect((await as(kind, bearer())).call("erase")).rejects.toThrow('Unknown tool "erase"');
      expect(refusals).toEqual([]);
    });

    test("the scopes that count are those in the caller's view", async () => {
      const tool = { name: "erase", input: { type: "object" }, binding: { parameters: [], result: "text" } };
      const data = { format: 2, strict: false, tools: [{ ...tool, scopes: ["basic"] }] };
      const { as } = await serve({ view: () => createToolset(data, { erase: () => "own rooms" }) });
      expect(textOf(await (await as(kind, bearer())).call("erase"))).toBe("own rooms");
    });

    test("the fixed token works beside OAuth, for every tool", async () => {
      const { as } = await serve({ token: "secret" });
      expect(textOf(await (await as(kind, { authorization: "Bearer secret" })).call("erase"))).toBe(
        "undefined undefined",
      );
      expect(textOf(await (await as(kind, bearer())).call("whoami"))).toBe("ada app");
    });
  });

  test("a batch is refused if one of its calls lacks a scope", async () => {
    const { post, ran } = await serve();
    expect((await post(bearer(), [callMessage(1, "whoami", {}), callMessage(2, "erase", {})])).status).toBe(403);
    expect(ran).toEqual([]);
  });

  test("the metadata needs no token, and any page may read it", async () => {
    const { url, send } = await serve({ auth: { ...auth, scopesSupported: ["basic", "admin"] } });
    const response = await send(new URL(METADATA_PATH, url), { headers: { origin: "https://other.example" } });
    expect(response.headers.get("access-control-allow-origin")).toBe("*");
    expect(await response.json()).toEqual({
      resource: RESOURCE,
      authorization_servers: ["https://login.example"],
      scopes_supported: ["basic", "admin"],
    });
  });

  test("a listed origin passes the preflight without a token, and can read refusals and answers", async () => {
    const { url, send, post } = await serve({ cors: [PAGE] });
    const asked = "authorization,content-type,mcp-param-region";
    const preflight = (origin) =>
      send(url, {
        method: "OPTIONS",
        headers: { origin, "access-control-request-method": "POST", "access-control-request-headers": asked },
      });
    const allowed = await preflight(PAGE);
    expect(allowed.status).toBe(204);
    expect(Object.fromEntries(allowed.headers)).toMatchObject({
      "access-control-allow-origin": PAGE,
      "access-control-allow-headers": asked,
      "access-control-allow-methods": "GET, POST, DELETE",
      vary: "Origin",
    });
    for (const [headers, status] of [
      [{}, 401],
      [bearer(), 200],
    ]) {
      const response = await post({ ...headers, origin: PAGE });
      expect([response.status, response.headers.get("access-control-allow-origin")]).toEqual([status, PAGE]);
      expect(response.headers.get("access-control-expose-headers")).toBe("WWW-Authenticate, Mcp-Session-Id");
    }
    for (const origin of ["http://app.example", "https://app.example:8443", "https://other.example"]) {
      for (const response of [await preflight(origin), await post({ ...bearer(), origin })]) {
        expect([response.status, response.headers.get("access-control-allow-origin")]).toEqual([403, null]);
      }
    }
  });

  test.each([
    [{ cors: ["*"] }, /cors lists origins/],
    [{ cors: [`${PAGE}/`] }, /no path/],
    [{ cors: PAGE }, /cors must be a list/],
    [{ auth: { ...auth, resource: "tools.example" } }, /auth.resource must be a URL/],
    [{ auth: { ...auth, issuer: "http://login.example" } }, /must be HTTPS/],
    [{ auth: { ...auth, verifier: undefined } }, /auth.verifier must be a function/],
  ])("%j is refused at the start", (options, message) => expect(serve(options)).rejects.toThrow(message));
});

test.each(clientKinds)("addTools refuses a %s client's call whose token lacks a scope", async (kind) => {
  const ran = [];
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "mine", version: "1" });
    addTools(server, toolsLoggingTo(ran));
    return server;
  });
  const authInfo = { token: "dummy", clientId: "app", scopes: ["admin"] };
  const fetch = (url, init) => handler.fetch(new Request(url, init), { authInfo });
  const result = await (await connect(kind, { url: "http://localhost/", fetch })).call("erase");
  expect([result.isError, textOf(result), ran]).toEqual([true, expect.stringContaining("the scope rooms:write"), []]);
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { endpointOf } from "../../src/eval/endpoint.js";
import {
  completion,
  evaluateAt,
  KEY,
  modelServer,
  NO_CREDENTIALS,
  parcelProject,
  tracked,
  trackingCases,
  verdictsOf,
} from "../support/model-server.js";
import { bin, toolgen } from "../support/project.js";

const refuse = (response, status, headers = {}, body = { error: { message: "Not now." } }) =>
  void response.writeHead(status, headers).end(JSON.stringify(body));

function cachedFiles(cwd) {
  const folder = path.join(cwd, "node_modules/.cache/toolgen/eval");
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }) : [];
  return names.filter((name) => name.endsWith(".json")).map((name) => path.join(folder, name));
}

/** Records each wait between attempts, and skips it. */
function skipWaits() {
  const waits = [];
  const real = globalThis.setTimeout;
  vi.spyOn(globalThis, "setTimeout").mockImplementation((action, delay, ...rest) => {
    const isRetry = new Error().stack.includes("waitToRetry");
    if (isRetry) waits.push(delay);
    return real(action, isRetry ? 0 : delay, ...rest);
  });
  return waits;
}
afterEach(() => vi.restoreAllMocks());

describe("a retry", () => {
  const retryInfo = { error: { details: [{ retryDelay: "23.5s" }] } };
  it.each([
    [429, { "retry-after": "7" }, undefined, 7000],
    [429, { "retry-after": "7", "retry-after-ms": "6500" }, undefined, 6500],
    [529, { "retry-after-ms": "20" }, undefined, 20],
    [503, { "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, undefined, 0],
    [429, {}, retryInfo, 23_500],
    [400, { "x-should-retry": "true", "retry-after": "1" }, undefined, 1000],
  ])("after %i with %j waits as it is asked to", async (status, headers, body, wait) => {
    const waits = skipWaits();
    const server = await modelServer((request, response, count) =>
      count <= 5 ? refuse(response, status, headers, body) : tracked(request),
    );
    expect(verdictsOf(await evaluateAt(server, parcelProject()))).toEqual(["pass"]);
    expect(waits).toEqual(Array(5).fill(wait));
    expect(new Set(server.requests.map(({ raw }) => raw)).size).toBe(1);
  });

  it("backs off after a 5xx, and then gives the verdict error", async () => {
    const waits = skipWaits();
    const server = await modelServer((_request, response) => refuse(response, 500, { "retry-after": "soon" }));
    const { ok, cases } = await evaluateAt(server, parcelProject());
    expect(cases[0].runs).toEqual([{ verdict: "error", calls: [], reason: "the server answered 500: Not now." }]);
    expect([ok, waits.map((wait) => Math.ceil(wait / 500))]).toEqual([false, [1, 2, 4]]);
  });

  it("outlasts a quota by the minute, where the provider does not say how long to wait", async () => {
    const waits = skipWaits();
    await evaluateAt(await modelServer((_request, response) => refuse(response, 429)), parcelProject());
    expect(waits.reduce((sum, wait) => sum + wait)).toBeGreaterThan(60_000);
  });

  it.each([
    [500, { message: "error parsing tool call: raw='{]'" }],
    [500, { message: "The model produced output that does not match the expected peg-native format" }],
    [500, { message: "Failed to parse input at pos 12: </tool_call>" }],
    [500, { message: "invalid character ']' after object key:value pair" }],
    [400, { code: "tool_use_failed", message: "`/model_id` and `/api key`: expected integer" }],
    [424, { message: "Model produced invalid sequence as part of ToolUse." }],
  ])("is never made for a broken call, which is scored, cached and compared (%i %j)", async (status, error) => {
    const server = await modelServer((request, response) =>
      request.raw.includes("Earlier") ? tracked(request) : refuse(response, status, {}, { error }),
    );
    const cwd = parcelProject(trackingCases(12));
    const before = fs.readFileSync(path.join(cwd, "tools.json"), "utf8").replace("Say", "Earlier");
    fs.writeFileSync(path.join(cwd, "before.json"), before);
    const expected = { verdicts: { "broken-call": 12 }, against: { worse: 12, significant: true } };
    for (const requests of [24, 0])
      expect((await evaluateAt(server, cwd, { against: "before.json" })).summary).toMatchObject({
        ...expected,
        requests,
      });
    expect(server.requests).toHaveLength(24);
  });

  it("is not made where the provider advises against it", async () => {
    const server = await modelServer((_request, response) => refuse(response, 500, { "x-should-retry": "false" }));
    expect(verdictsOf(await evaluateAt(server, parcelProject()))).toEqual(["error"]);
    expect(server.requests).toHaveLength(1);
  });

  it("follows a connection that breaks during the reply", async () => {
    skipWaits();
    const server = await modelServer((request, response, count) =>
      count > 1 ? tracked(request) : void response.write('{"choi', () => response.destroy()),
    );
    expect(verdictsOf(await evaluateAt(server, parcelProject()))).toEqual(["pass"]);
  });

  it.each([
    ["before the headers", () => {}],
    ["within the body", (_request, response) => void response.write("{")],
  ])("follows a timeout %s, and ends as an error", async (_when, stall) => {
    const waits = skipWaits();
    const { cases } = await evaluateAt(await modelServer(stall), parcelProject(), { timeout: 0.05 });
    expect(cases[0].runs[0]).toMatchObject({ verdict: "error", reason: "the server gave no reply within 0.05 s" });
    expect(waits).toHaveLength(3);
  });
});

describe("the run stops at once", () => {
  it.each([
    [401, {}, { error: { message: `Incorrect API key: ${KEY}` } }, /answered 401: Incorrect API key: \[key\]$/],
    [403, {}, { Message: "Not authorized." }, "403: Not authorized."],
    [404, {}, { error: "no model m" }, "404: no model m"],
    [400, {}, [{ error: { message: "API key not valid." } }], "API key not valid."],
    [400, {}, { message: "The provided model identifier is invalid." }, "model identifier"],
    [200, {}, { error: { message: "Invalid API key." } }, "answered: Invalid API key."],
    [429, { "retry-after": "3600" }, { message: "Daily limit." }, "asks to wait 60 minutes: Daily limit."],
  ])("on %i with %j %j", async (status, headers, body, message) => {
    // The other request never ends, so the run ends only if it is abandoned.
    const server = await modelServer((_request, response, count) =>
      count === 2 ? refuse(response, status, headers, body) : undefined,
    );
    await expect(evaluateAt(server, parcelProject(trackingCases(20)), { concurrency: 2 })).rejects.toThrow(message);
    expect(server.requests).toHaveLength(2);
  });

  it("on a redirect, which would take the key elsewhere", async () => {
    const elsewhere = await modelServer(tracked);
    const server = await modelServer((_request, response) => refuse(response, 307, { location: elsewhere.url }));
    await expect(evaluateAt(server, parcelProject())).rejects.toThrow("a redirect, which is not followed");
    expect(elsewhere.requests).toEqual([]);
  });

  it("when nothing listens", async () => {
    skipWaits();
    const server = await modelServer(tracked);
    server.close();
    await expect(evaluateAt(server, parcelProject())).rejects.toThrow(/^cannot reach http.*ECONNREFUSED/);
  });

  it("after ten failures in a row", async () => {
    const server = await modelServer((_request, response) => refuse(response, 500, { "x-should-retry": "false" }));
    const run = evaluateAt(server, parcelProject(trackingCases(30)), { concurrency: 1 });
    await expect(run).rejects.toThrow("10 requests in a row failed");
    expect(server.requests).toHaveLength(10);
  });

  it.each([1, 30])("if all %i requests are rejected", async (count) => {
    const server = await modelServer((_request, response) => refuse(response, 400));
    const run = evaluateAt(server, parcelProject(trackingCases(count)), { concurrency: 1 });
    await expect(run).rejects.toThrow(/^no request was accepted.*400: Not now/);
    expect(server.requests).toHaveLength(Math.min(count, 10));
  });

  it.each([1, 24])("but not for one rejected case, however often it is asked, %i at a time", async (concurrency) => {
    const tooLong = { error: { message: "This model's maximum context length is 8192 tokens." } };
    const server = await modelServer((request, response) =>
      request.raw.includes("parcel 1?") ? refuse(response, 400, {}, tooLong) : tracked(request),
    );
    const cwd = parcelProject(trackingCases(2));
    // The second time only the rejected requests are sent.
    for (const requests of [24, 12]) {
      const { summary } = await evaluateAt(server, cwd, { runs: 12, concurrency });
      expect(summary).toMatchObject({ requests, verdicts: { pass: 12, error: 12 } });
    }
  });
});

describe("a key", () => {
  const credentials = (options) => () =>
    endpointOf({ model: "m", target: "anthropic", env: {}, ...options }).credentials();
  it.each([
    [{}, "anthropic needs a key. Set ANTHROPIC_API_KEY"],
    [{ target: "bedrock", env: { AWS_REGION: "us-east-1" } }, "AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID"],
    [{ target: "bedrock", env: { AWS_BEARER_TOKEN_BEDROCK: KEY } }, "Set AWS_REGION"],
    [{ env: { ANTHROPIC_API_KEY: `${KEY}\nmore` } }, /^ANTHROPIC_API_KEY holds a line break[^/]*$/],
    [{ baseUrl: "http://ada:secret@127.0.0.1" }, /^the base URL cannot hold a user[^@]*$/],
    [{ baseUrl: "localhost:11434" }, "must start with http"],
  ])("is checked before any request: %j", (options, message) => expect(credentials(options)).toThrow(message));

  it("is not needed for a server of one's own", async () => {
    const server = await modelServer(tracked);
    expect((await evaluateAt(server, parcelProject(), { env: {} })).ok).toBe(true);
    expect(server.requests[0].headers).not.toHaveProperty("authorization");
  });

  it("stays out of a message that names an address which holds it", async () => {
    const server = await modelServer((_request, response) => refuse(response, 404));
    const run = evaluateAt({ url: `${server.url}/${KEY}` }, parcelProject());
    await expect(run).rejects.toThrow(`${server.url}/[key]/chat/completions answered 404`);
  });

  it("stays out of the result and the cache, even if the server repeats it", async () => {
    const server = await modelServer(({ headers }, response) => {
      response.end(JSON.stringify(completion([], headers.authorization)).replaceAll("/", "\\/"));
    });
    const cwd = parcelProject();
    expect((await evaluateAt(server, cwd)).cases[0].runs[0].text).toBe("Bearer [key]");
    expect(fs.readFileSync(cachedFiles(cwd)[0], "utf8")).toContain('"Bearer [key]"');
  });

  it("is found behind the escapes of a URL, of broken JSON and of JSON inside JSON", () => {
    const key = "dummy/key+0123=";
    const { redact } = credentials({ env: { ANTHROPIC_API_KEY: key } })();
    const inner = String.raw`{"a":"dummy\/key\u002B0123="}`;
    expect([encodeURIComponent(key), inner, JSON.stringify(inner)].map(redact)).toEqual([
      "[key]",
      '{"a":"[key]"}',
      JSON.stringify('{"a":"[key]"}'),
    ]);
  });
});

describe("the cache", () => {
  it("is by request and run number", async () => {
    const [server, cwd] = [await modelServer(tracked), parcelProject(trackingCases(2))];
    const sent = async (options, at = server) => (await evaluateAt(at, cwd, options)).summary.requests;
    expect([await sent({ cache: false }), cachedFiles(cwd)]).toEqual([2, []]);
    expect([await sent(), await sent(), await sent({ runs: 3 }), await sent({ cache: false })]).toEqual([2, 0, 4, 2]);
    expect([await sent({ model: "other" }), await sent({ strict: true })]).toEqual([2, 2]);
    expect(await sent({}, await modelServer(tracked))).toBe(2);
    expect(server.requests).toHaveLength(14);
  });

  it("keeps no malformed reply, and passes over a damaged file", async () => {
    const server = await modelServer((request, response, count) =>
      count === 1 ? void response.end('{"choices": [') : tracked(request),
    );
    const cwd = parcelProject();
    expect([verdictsOf(await evaluateAt(server, cwd)), cachedFiles(cwd)]).toEqual([["error"], []]);
    expect(verdictsOf(await evaluateAt(server, cwd))).toEqual(["pass"]);
    fs.truncateSync(cachedFiles(cwd)[0], 20);
    expect((await evaluateAt(server, cwd)).summary).toMatchObject({ passed: 1, requests: 1 });
  });

  it.each([
    ["length", 0],
    ["content_filter", 0],
    ["error", 1],
    [null, 1],
  ])(
    "after the stop reason %j sends %i again, so that repeats do not raise the pass rate",
    async (reason, requests) => {
      const server = await modelServer(() => ({ choices: [{ finish_reason: reason, message: { content: "I" } }] }));
      const cwd = parcelProject();
      await evaluateAt(server, cwd);
      const verdicts = { [requests === 0 ? "broken-call" : "error"]: 1 };
      expect((await evaluateAt(server, cwd)).summary).toMatchObject({ requests, verdicts });
    },
  );

  it.each(["SIGINT", "SIGKILL"])("loses nothing to %s", async (signal) => {
    const server = await modelServer((request, _response, count) =>
      count === 4 ? void child.kill(signal) : tracked(request),
    );
    const cwd = parcelProject(trackingCases(5));
    const args = `eval --tools tools.json --target openai-chat --model m --concurrency 1 --base-url ${server.url}`;
    const child = spawn(process.execPath, [bin, ...args.split(" ")], { cwd, env: NO_CREDENTIALS });
    expect(await once(child, "exit")).toEqual([null, signal]);
    expect((await evaluateAt(server, cwd)).summary).toMatchObject({ passed: 5, cached: 3, requests: 2 });
  });
});

it("keeps to the concurrency, and to the file's order whatever order the replies come in", async () => {
  const waiting = [];
  const batches = [];
  const server = await modelServer(async (request) => {
    await new Promise((resolve) => {
      if (waiting.push(resolve) === 3) setTimeout(release, 20);
    });
    return tracked(request);
  });
  const release = () => {
    batches.push(waiting.length);
    for (const resolve of waiting.splice(0).reverse()) resolve();
  };
  const { ok, cases } = await evaluateAt(server, parcelProject(trackingCases(6)), { concurrency: 3 });
  expect([ok, batches]).toEqual([true, [3, 3]]);
  expect(cases.map(({ name }) => name)).toEqual(trackingCases(6).map(({ prompt }) => prompt));
});

it("--set, --header and a query reach the server, and a key among them is not printed", async () => {
  const server = await modelServer(({ url, headers }, response) =>
    refuse(response, 401, {}, { error: { message: `${url} ${headers["api-key"]}` } }),
  );
  const flags = ["--set", "temperature=0", "--set", 'reasoning.effort="none"', "--header", `api-key: ${KEY}`];
  const address = `${server.url}/v1?api-version=2026-01-01&key=query-secret`;
  const { code, stderr } = await toolgen(
    ["eval", "--tools", "tools.json", "--target", "openai-chat", "--model", "m", "--base-url", address, ...flags],
    { cwd: parcelProject(), env: { ...NO_CREDENTIALS, OPENAI_CUSTOM_HEADERS: "X-Team: post\nX-Floor: 2" } },
  );
  expect(server.requests).toMatchObject([
    {
      url: "/v1/chat/completions?api-version=2026-01-01&key=query-secret",
      headers: { "api-key": KEY, "x-team": "post", "x-floor": "2" },
      body: { temperature: 0, reasoning: { effort: "none" } },
    },
  ]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("key=[key] [key]")]);
});

it("a routing header is part of the cache's key, and a reply that follows a 500 is counted", async () => {
  skipWaits();
  const server = await modelServer((request, response, count) =>
    count === 1 ? refuse(response, 500) : tracked(request),
  );
  const cwd = parcelProject();
  const run = async (route) => (await evaluateAt(server, cwd, { headers: { "x-portkey-provider": route } })).summary;
  expect([await run("a"), await run("b"), await run("b")]).toMatchObject([
    { retried: 1 },
    { requests: 1 },
    { requests: 0 },
  ]);
});

it("a fault in the request is not the model's, and no key in its echo is shown", async () => {
  const echo = ({ url, headers, raw }) => `Invalid tool_call_id ${url} ${headers["cf-assertion"]} ${raw.slice(-40)}`;
  const server = await modelServer((request, response) => refuse(response, 400, {}, { message: echo(request) }));
  const options = { headers: { "cf-assertion": "hidden-one" }, set: { api_key: "hidden-two" } };
  const { message } = await evaluateAt({ url: `${server.url}?key=hidden+three==` }, parcelProject(), options).catch(
    (error) => error,
  );
  expect(message).toContain("no request was accepted");
  expect(message).not.toContain("hidden");
});

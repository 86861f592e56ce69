import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { freePort, makeProject, repository, toolgen } from "../support/project.js";
import { kilnServer } from "./listing-server.js";

const TOKEN = "kiln-secret-token";
const HEADER = ["--header", `Authorization: Bearer ${TOKEN}`];

async function listen(handler) {
  const server = http.createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

async function overHttp(sdk, kind) {
  const lines = [];
  const make = () => kilnServer(sdk, kind, (line) => lines.push(line));
  const old = async (request, response) => {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await (await make()).connect(transport);
    await transport.handleRequest(request, response);
  };
  return { source: [await listen(sdk === "1" ? old : toNodeHandler(createMcpHandler(make)))], log: () => lines };
}

function overStdio(sdk, kind) {
  const file = path.join(makeProject(), "log");
  const source = ["--", process.execPath, path.join(repository, "tests/cli/listing-server.js"), sdk, kind, file];
  return { source, log: () => fs.readFileSync(file, "utf8").trim().split("\n") };
}

function expectEnded(log) {
  const pids = log().filter((line) => /^\d+$/.test(line));
  expect(pids).not.toEqual([]);
  for (const pid of pids) expect(() => process.kill(Number(pid), 0)).toThrow(/ESRCH/);
}

describe.each([
  ["1", "stdio", overStdio],
  ["2", "stdio", overStdio],
  ["1", "HTTP", overHttp],
  ["2", "HTTP", overHttp],
])("a server of SDK %s on %s", (sdk, transport, start) => {
  test("is read to its last page, and no tool is called", async () => {
    const { source, log } = await start(sdk, "good");
    const { code, stdout } = await toolgen(["lint", ...source]);
    expect([code, stdout]).toEqual([0, expect.stringContaining("2 tools")]);
    expect(log().filter((line) => line.startsWith("tools/"))).toEqual(["tools/list", "tools/list"]);
    if (transport === "stdio") expectEnded(log);
  });

  test("has a finding for a definition that the client would refuse", async () => {
    const { code, stdout } = await toolgen(["lint", "--format", "json", ...(await start(sdk, "refused")).source]);
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toContainEqual(expect.objectContaining({ tool: "bisque", severity: "error" }));
  });
});

test("every command that takes a file takes a server", async () => {
  const { source } = await overHttp("2", "good");
  const cwd = makeProject({ "cases.json": [{ prompt: "Fire it to cone 6", calls: [{ tool: "glaze" }] }] });
  const converted = await toolgen(["convert", ...source, "--target", "anthropic"], { cwd });
  expect(JSON.parse(converted.stdout).map(({ name }) => name)).toEqual(["bisque", "glaze"]);
  fs.writeFileSync(path.join(cwd, "old.json"), converted.stdout.replace('"glaze"', '"raku"'));
  expect(await toolgen(["diff", "old.json", ...source], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("raku"),
  });
  expect((await toolgen(["list", ...source], { cwd })).stdout).toMatch(/bisque[\s\S]*glaze/);
  expect((await toolgen(["import", ...source], { cwd })).stdout).toContain("export async function glaze(");
  const dry = await toolgen(["eval", "cases.json", "--tools", ...source, "--target", "anthropic", "--dry-run"], {
    cwd,
  });
  expect(dry).toMatchObject({ code: 0, stderr: "" });
  expect((await toolgen(["lint", "--fix", ...source], { cwd })).code).toBe(2);
});

test("a server of 2024, with an event stream, is read", async () => {
  let transport = null;
  const url = await listen(async (request, response) => {
    if (request.url.startsWith("/messages")) return transport.handlePostMessage(request, response);
    if (request.method !== "GET") return response.writeHead(405).end();
    transport = new SSEServerTransport("/messages", response);
    await (await kilnServer("1", "good")).connect(transport);
  });
  expect((await toolgen(["list", url])).stdout).toMatch(/bisque[\s\S]*glaze/);
});

describe("a server that fails gives exit code 2 and the cause", () => {
  test.each([
    ["hangs", /no list within 3 seconds/],
    ["exits", /exited before it listed its tools[\s\S]*no KILN_KEY is set/],
    ["loops", /has no end: it gave the same cursor again/],
    ["endless", /has no end after 1,?000 pages/],
  ])("one that %s, and its process is ended", async (kind, cause) => {
    const { source, log } = overStdio("1", kind);
    const { code, stderr } = await toolgen(["lint", ...(kind === "hangs" ? ["--timeout", "3"] : []), ...source]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
    expectEnded(log);
  });

  test.each([
    ["wants a sign-in", (_, response) => response.writeHead(401).end(), /wants a sign-in \(HTTP 401\)/],
    ["never answers", () => {}, /no list within 1 second/],
    ["is a web page", (_, response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>"), /html/],
    ["repeats the header", (request, response) => response.writeHead(500).end(request.headers.authorization), /500/],
  ])("an address that %s, and the header is not printed", async (_, handler, cause) => {
    const { code, stdout, stderr } = await toolgen(["lint", await listen(handler), "--timeout", "1", ...HEADER]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
    expect(stdout + stderr).not.toContain(TOKEN);
  });

  test("no such program, a closed port, and a header without quotes", async () => {
    const url = `http://127.0.0.1:${await freePort()}/mcp?key=${TOKEN}`;
    for (const [args, cause] of [
      [["--", "no-such-kiln"], /no such program/],
      [[url], /refused/i],
      [[url, "--header", "Authorization:", "Bearer", TOKEN], /header/],
    ]) {
      const { code, stderr } = await toolgen(["lint", ...args]);
      expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
      expect(stderr).not.toContain(TOKEN);
    }
  });
});

test("a server behind a wrapper is ended too", async () => {
  const { source, log } = overStdio("1", "hangs");
  expect((await toolgen(["lint", "--timeout", "2", "--", "sh", "-c", '"$@"; :', "sh", ...source.slice(1)])).code).toBe(
    2,
  );
  await vi.waitFor(() => expectEnded(log), 5000);
});

test("an empty cursor leads to the next page, and a header that is no secret leaves the definitions alone", async () => {
  const { source } = await overHttp("1", "blank");
  const { stdout } = await toolgen(["convert", ...source, "--target", "mcp", "--header", "X-Stage: after loading"]);
  expect(JSON.parse(stdout).map(({ description }) => description.includes("after loading"))).toEqual([true, true]);
});

test("each header is sent", async () => {
  const seen = [];
  const serve = toNodeHandler(createMcpHandler(() => kilnServer("2", "good")));
  const url = await listen((request, response) => {
    seen.push(`${request.headers.authorization} ${request.headers["x-studio"]}`);
    return serve(request, response);
  });
  expect((await toolgen(["list", url, ...HEADER, "--header", "X-Studio: east"])).code).toBe(0);
  expect([...new Set(seen)]).toEqual([`Bearer ${TOKEN} east`]);
});

describe("a server's long numbers read as those of a saved file", () => {
  const list =
    `{"_meta":{"at":9223372036854775806},"tools":[{"name":"fire","description":"Fires a kiln, such as \\"9007199254740995\\".","inputSchema":{"type":"object",
    "properties":{"kiln":{"description":"Which kiln.","enum":[9007199254740992,9007199254740993]},
    "heat":{"description":"In degrees.","type":"integer","minimum":0,"maximum":9223372036854775807}}}}]}`.replaceAll(
      "\n",
      "",
    );
  const answer = (line, list) => {
    const { id, method, params } = JSON.parse(line);
    const serverInfo = { name: "kiln", version: "1" };
    const started = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo };
    const result = { initialize: JSON.stringify(started), "tools/list": list }[method];
    const rest = result ? `"result":${result}` : '"error":{"code":-32601,"message":"No such method"}';
    return id === undefined ? "" : `{"jsonrpc":"2.0","id":${JSON.stringify(id)},${rest}}\n`;
  };
  const script = `require("readline").createInterface(process.stdin)
    .on("line", (line) => process.stdout.write((${answer})(line, ${JSON.stringify(list)})))`;
  const replyingWith = (type, frame) =>
    listen(async (request, response) => {
      if (request.method !== "POST") return response.writeHead(405).end();
      const reply = answer(await text(request), list);
      response.writeHead(reply ? 200 : 202, "Très bien", { "content-type": type }).end(reply && frame(reply));
    });

  test.each([
    ["stdio", () => ["--", process.execPath, "-e", script]],
    ["JSON", async () => [await replyingWith("application/json", String)]],
    [
      "an event stream",
      async () => [await replyingWith("text/event-stream", (reply) => `id: b87e-892e\ndata: ${reply}\n`)],
    ],
  ])("over %s", async (_, start) => {
    const source = await start();
    const cwd = makeProject({ "same.json": list, "other.json": list.replace("5807", "5805") });
    for (const command of [["convert", "--target", "mcp"], ["import"]]) {
      const [served, saved] = [
        await toolgen([...command, ...source]),
        await toolgen([...command, "same.json"], { cwd }),
      ];
      expect(served.stdout).toBe(saved.stdout);
      expect(served.stderr).toMatch(/9007199254740993[\s\S]*9223372036854775807/);
    }
    expect((await toolgen(["diff", "same.json", ...source], { cwd })).stdout).toContain("No changes");
    expect((await toolgen(["diff", "other.json", ...source], { cwd })).stdout).toContain("5805 to 9223372036854775807");
  });
});

import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { callMessage, clientKinds, connect, eventually, start, startHttp, textOf } from "../support/mcp.js";
import { bin, makeProject, toolgen, writeFiles } from "../support/project.js";

const project = makeProject({
  "package.json": { name: "shop", version: "2.0.0", type: "module" },
  "toolgen.config.json": { outputs: [{ file: "tools.json", strict: true }] },
  "tools.ts": `
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import type { ToolContext } from "toolgen";

console.log("while loading");
setInterval(() => {}, 1000);

/**
 * Write to standard output in every way.
 * @tool
 */
export function noisy(): string {
  process.stdout.write("from the stream ");
  fs.writeSync(1, "from the descriptor ");
  execFileSync(process.execPath, ["-p", "'from a child'"], { stdio: "inherit" });
  return "quiet";
}
/**
 * End the process.
 * @tool
 */
export function crash(): void { process.exit(3); }
/**
 * Never yield.
 * @tool
 */
export function spin(): void {
  fs.writeSync(2, "spinning " + process.pid + "\\n");
  for (;;);
}
/**
 * Give a number back.
 * @tool
 * @param value - Any number.
 */
export function echo(value: number = 5): string { return String(value); }
/**
 * Wait until a file exists.
 * @tool
 * @param file - Where to look.
 */
export async function wait(file: string, { signal, progress }: ToolContext): Promise<string> {
  signal.addEventListener("abort", () => console.log("aborted " + file));
  progress(1);
  while (!fs.existsSync(file)) await delay(10, undefined, { signal });
  return "found";
}`,
});

const started = (session, file, options = {}) =>
  new Promise((resolve) => {
    const answer = session.call("wait", { file }, { ...options, onprogress: () => resolve({ answer }) });
  });

test("over stdio", async () => {
  const session = await connect("v2 2025", { args: [bin, "serve", "--cwd", project] });
  const { client, call, list, seen } = session;
  expect(client.getServerVersion()).toEqual({ name: "shop", version: "2.0.0" });

  // The strict mcp output is what is served.
  expect((await list()).find((tool) => tool.name === "echo").inputSchema.required).toEqual(["value"]);
  expect(textOf(await call("echo", { value: null }))).toBe("5");

  // No kind of output reaches the protocol.
  expect(textOf(await call("noisy"))).toBe("quiet");
  await eventually(() => expect(seen.stderr).toContain("from the stream from the descriptor from a child"));
  expect(seen.stderr).toContain("while loading");

  // Progress and cancellation cross to the handlers' process.
  const controller = new AbortController();
  const cancelled = await started(session, "never", { signal: controller.signal });
  controller.abort();
  await expect(cancelled.answer).rejects.toThrow();
  await eventually(() => expect(seen.stderr).toContain("aborted never"));

  // A crash fails the calls in flight, and the next call works.
  const bystander = await started(session, "never");
  for (const result of [await call("crash"), await bystander.answer]) {
    expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("exit code 3") }] });
  }
  expect(textOf(await call("echo", { value: 1 }))).toBe("1");
  expect(seen.errors).toEqual([]);
});

test.skipIf(process.platform === "win32")("over HTTP, SIGTERM to the whole group lets a call finish", async () => {
  const server = await startHttp(project, [], { detached: true });
  const post = async (args) => {
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    const body = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":${args}}}`;
    return (await fetch(server.url, { method: "POST", headers, body })).text();
  };
  // Arguments that no client library would send reach the handlers' process intact, or are refused.
  expect(await post('{"value":1e999}')).toContain('"isError":true');
  expect(await post(`{"value":${"[".repeat(100_000)}${"]".repeat(100_000)}}`)).toContain("nested deeper");

  const { answer } = await started(await connect("v1", { url: server.url }), "go");
  process.kill(-server.child.pid, "SIGTERM");
  await eventually(() => expect(post("{}")).rejects.toThrow());
  writeFiles(project, { go: "" });
  expect(textOf(await answer)).toBe("found");
  expect(await server.exited).toBe(0);
});

test("over HTTP, a crash fails every client's call, and their sessions carry on", async () => {
  const { url } = await startHttp(project);
  const sessions = await Promise.all(clientKinds.map((kind) => connect(kind, { url })));
  const bystanders = await Promise.all(sessions.map((session) => started(session, "never")));
  for (const answer of [sessions[2].call("crash"), ...bystanders.map((bystander) => bystander.answer)]) {
    expect(await answer).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("exit code 3") }] });
  }
  for (const session of sessions) expect(textOf(await session.call("echo", { value: 1 }))).toBe("1");
});

describe("a connection outlives a crash, since its client may be sending on it already", () => {
  function connectionTo(url) {
    const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
    return async (message) => {
      const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
      const request = http.request(url, { method: "POST", agent, headers }).end(JSON.stringify(message));
      const [response] = await once(request, "response");
      return { response, socket: request.socket, body: text(response) };
    };
  }
  const echo = callMessage(1, "echo", { value: 7 });
  const waiting = callMessage(2, "wait", { file: "never" });
  waiting.params._meta = { progressToken: 1 };

  test("one that was idle, and one whose stream had begun", async () => {
    const { url } = await startHttp(project);
    const [idle, longIdle, streaming, crashing] = [url, url, url, url].map(connectionTo);
    const first = await longIdle(echo);
    for (let round = 0; round < 2; round++) {
      const before = [await idle(echo), await streaming(waiting)];
      await before[0].body;
      expect(before[1].response.headers["content-type"]).toContain("text/event-stream");
      expect(await (await crashing(callMessage(3, "crash", {}))).body).toContain("exit code 3");
      expect(await before[1].body).toContain("exit code 3");
      for (const [index, send] of [idle, streaming].entries()) {
        const { socket, body } = await send(echo);
        expect(await body).toContain('"text":"7"');
        expect(socket === before[index].socket).toBe(true);
      }
    }
    expect((await longIdle(echo)).socket === first.socket).toBe(true);
  });

  test("but not one of HTTP/1.0, whose stream ends by closing, or one whose request was partly read", async () => {
    const { url } = await startHttp(project);
    const { hostname, port, host } = new URL(url);
    const body = JSON.stringify(waiting);
    const head = (version, more = "") =>
      `POST /mcp HTTP/${version}\r\nhost: ${host}\r\ncontent-type: application/json\r\ncontent-length: ${body.length}\r\n` +
      `accept: application/json, text/event-stream\r\n${more}\r\n`;
    const ends = [];
    for (const sent of [head("1.0") + body, head("1.1", "expect: 100-continue\r\n")]) {
      const socket = net.connect(port, hostname);
      socket.write(sent);
      await once(socket, "readable");
      ends.push(text(socket));
    }
    await (await connectionTo(url)(callMessage(3, "crash", {}))).body;
    expect(await ends[0]).toMatch(/exit code 3.*}\n\n$/);
    expect(await ends[1]).toBe("HTTP/1.1 100 Continue\r\n\r\n");
  });

  test("one that stays silent is closed, since its client may be waiting for what was lost", async () => {
    const { url } = await startHttp(project);
    const { hostname, port, host } = new URL(url);
    const socket = net.connect(port, hostname);
    await new Promise((resolve) => socket.write(`POST /mcp HTTP/1.1\r\nhost: ${host}\r\n`, resolve));
    const send = connectionTo(url);
    await (await send(echo)).body;
    await (await send(callMessage(3, "crash", {}))).body;
    // Node's own time limit would answer 408, after a minute.
    expect(await text(socket)).toBe("");
  });

  test("an idle one does not keep a process that always crashes starting", async () => {
    const cwd = makeProject({
      "tools.ts": `import fs from "node:fs";
const flag = new URL("crashed", import.meta.url);
console.log("loaded");
if (fs.existsSync(flag)) setTimeout(() => process.exit(4), 1500);
/** End the process.
 * @tool */
export function crash(): void { fs.writeFileSync(flag, ""); process.exit(3); }`,
      "package.json": { type: "module" },
    });
    const { url, output } = await startHttp(cwd);
    const { socket, body } = await connectionTo(url)({ jsonrpc: "2.0", id: 1, method: "ping" });
    await body;
    const closed = once(socket, "close");
    await (await connectionTo(url)(callMessage(3, "crash", {}))).body;
    await closed;
    expect(output.stderr.match(/loaded/g)).toHaveLength(2);
  });
});

test("a page that cors lists can read that the process crashed", async () => {
  const origin = "https://app.example";
  const cwd = makeProject({
    "toolgen.config.json": { setup: "setup.ts" },
    "setup.ts": `export default () => ({ cors: ["${origin}"] });`,
    "tools.ts": "/** End the process.\n * @tool */ export function crash(): void { process.exit(3); }",
  });
  const response = await fetch((await startHttp(cwd)).url, {
    method: "POST",
    headers: { origin, "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify(callMessage(1, "crash", {})),
  });
  expect(await response.text()).toContain("exit code 3");
  expect(response.headers.get("access-control-allow-origin")).toBe(origin);
});

describe.skipIf(process.platform === "win32")("a handler that is stuck in a loop is ended", () => {
  async function spinning(args) {
    const program = start([bin, ...args, "--cwd", project], { detached: true });
    program.send(callMessage(1, "spin", {}));
    await eventually(() => expect(program.output.stderr).toMatch(/spinning \d+/));
    return program;
  }

  // The handler's process shares the program's stderr, so `exited` waits for it too.
  test("by Ctrl+C on call", async () => {
    const { child, exited } = await spinning(["call", "spin"]);
    process.kill(-child.pid, "SIGINT");
    expect(await exited).toBe("SIGINT");
  });

  test("by a second signal to serve", async () => {
    const { child, exited, send, messages } = await spinning(["serve"]);
    child.kill("SIGINT");
    let id = 1;
    await eventually(() => {
      send(callMessage(++id, "echo", {}));
      expect(messages()[0].error.message).toBe("The server is shutting down");
    });
    child.kill("SIGINT");
    expect(await exited).toBe("SIGINT");
  });

  test("when the client of serve hangs up", async () => {
    const { child, exited } = await spinning(["serve"]);
    child.stdin.end();
    expect(await exited).toBe(0);
  });
});

describe("refusals", () => {
  const serve = (flags, env = {}) => toolgen(["serve", ...flags], { cwd: project, env });

  test("an open address without a token, before any of the project's code runs", async () => {
    const { code, stderr } = await serve(["--http", "0", "--host", "0.0.0.0"], { TOOLGEN_TOKEN: "" });
    expect(code).toBe(2);
    expect(stderr).toMatch(/^toolgen: other machines can reach 0.0.0.0.*TOOLGEN_TOKEN.*\n$/);
  });

  test("--host without --http", async () => {
    expect(await serve(["--host", "127.0.0.1"])).toMatchObject({ code: 2, stderr: expect.stringContaining("--http") });
  });

  test("a taken port", async () => {
    const holder = net.createServer();
    await new Promise((resolve) => holder.listen(0, "127.0.0.1", resolve));
    const { port } = holder.address();
    const { code, stderr } = await serve(["--http", String(port)]);
    holder.close();
    expect(code).toBe(2);
    expect(stderr).toContain(`toolgen: port ${port} is already in use`);
  });
});

import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { callMessage, eventually, start, textOf } from "../support/mcp.js";

const program = fileURLToPath(new URL("stdio-server.js", import.meta.url));
const serve = (options = {}, env = {}) => start([program, JSON.stringify(options)], { env });
const logged = (server, line) => eventually(() => expect(server.output.stderr).toContain(line));

test("at the end of input, answers what is quick, aborts the rest and exits", async () => {
  const server = serve();
  server.send(callMessage(1, "wait", { gate: "never" }));
  server.child.stdin.end(JSON.stringify(callMessage(2, "add", { a: 1 })));
  expect(await server.exited).toBe(0);
  expect(server.messages().map((message) => message.id)).toEqual([2]);
  expect(server.output.stderr).toContain("aborted never");
});

test("at the end of input, a call that is waiting still gets its answer, and a cancelled one gets none", async () => {
  const server = serve();
  server.send(callMessage(1, "wait", { gate: "later" }));
  server.send(callMessage(2, "wait", { gate: "never" }));
  await logged(server, "waiting never");
  server.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 2 } });
  server.child.stdin.end(JSON.stringify(callMessage(3, "release", { gate: "later" })));
  expect(await server.exited).toBe(0);
  expect(
    server
      .messages()
      .map((message) => message.id)
      .sort(),
  ).toEqual([1, 3]);
});

test("ends quietly when the client stops reading", async () => {
  const server = serve();
  server.child.stdout.destroy();
  server.send(callMessage(1, "add", { a: 1 }));
  expect(await server.exited).toBe(0);
  expect(server.output.stderr).toBe("");
});

describe.skipIf(process.platform === "win32")("SIGTERM", () => {
  async function terminateDuringCall(server) {
    server.send(callMessage(1, "wait", { gate: "signal" }));
    await logged(server, "waiting signal");
    server.child.kill("SIGTERM");
  }

  test("lets a call in flight finish, refuses new ones, and exits despite an open timer", async () => {
    const server = serve({}, { PROBE_HOLDS_A_TIMER: "1" });
    await terminateDuringCall(server);
    let id = 1;
    await eventually(async () => {
      server.send(callMessage(++id, "add", { a: 1 }));
      expect((await server.answerTo(id)).error?.message).toBe("The server is shutting down");
    });
    server.child.kill("SIGUSR2");
    expect(await server.exited).toBe(0);
    expect(textOf((await server.answerTo(1)).result)).toBe("opened signal");
  });

  test("aborts a call that outlasts the limit, and leaves the exit to an application that listens too", async () => {
    const server = serve({ shutdownTimeoutMs: 10 }, { PROBE_CLEANS_UP: "1" });
    await terminateDuringCall(server);
    expect(await server.exited).toBe(7);
    expect(server.output.stderr).toContain("aborted signal");
  });
});

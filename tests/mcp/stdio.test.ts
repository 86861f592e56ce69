import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LineSplitter } from "../../src/mcp/line-splitter.js";
import { callMessage, eventually, start, textOf } from "../support/mcp.js";

const program = fileURLToPath(new URL("stdio-server.js", import.meta.url));
const serve = (options = {}, env = {}) => start([program, JSON.stringify(options)], { env });
const logged = (server, line) => eventually(() => expect(server.output.stderr).toContain(line));

test("answers bad messages and carries on", async () => {
  const server = serve({ maxMessageBytes: 100_000 });
  const padding = { a: "x".repeat(300_000), id: 99 };
  server.send("not json");
  server.send("[1]");
  server.send("\r");
  server.send({ jsonrpc: "2.0", id: 1, method: "tools/call", params: [] });
  server.send({ jsonrpc: "2.0", id: 2, method: "tools/call", params: {} });
  server.send(callMessage(3, "add", padding));
  server.send({ method: "tools/call", params: { name: "add", arguments: padding }, jsonrpc: "2.0", id: "four" });
  server.send(callMessage(5, "whoami", null));
  server.send(callMessage(6, "keys", JSON.parse('{"record":{"__proto__":"x"}}')));
  server.send(`${JSON.stringify(callMessage(7, "add", { a: 1 }))}\r`);

  expect((await server.answerTo(7)).result.structuredContent).toEqual({ sum: 2 });
  expect(textOf((await server.answerTo(6)).result)).toBe("__proto__");
  expect((await server.answerTo(5)).error).toBeUndefined();
  const errors = server.messages().filter((message) => message.error);
  expect(errors.map(({ id, error }) => `${id} ${error.code}`).sort()).toEqual([
    "1 -32600",
    "2 -32602",
    "3 -32600",
    "four -32600",
    "null -32600",
    "null -32700",
  ]);
  expect((await server.answerTo(3)).error.message).toBe("The message is over 100000 bytes");
});

test("at the end of input, answers what is quick, aborts the rest and exits", async () => {
  const server = serve();
  server.send(callMessage(1, "wait", { gate: "never" }));
  server.child.stdin.end(JSON.stringify(callMessage(2, "add", { a: 1 })));
  expect(await server.exited).toBe(0);
  expect(server.messages().map((message) => message.id)).toEqual([2]);
  expect(server.output.stderr).toContain("aborted never");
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

test("lines come out the same however the bytes are cut", () => {
  const line = fc.string({ unit: "grapheme", maxLength: 12 }).filter((text) => !text.includes("\n"));
  fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 50 }), (lines, chunkSize) => {
      const got = [];
      const splitter = new LineSplitter(20, { line: (text) => got.push(text), tooLong: () => got.push(null) });
      const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(""));
      for (let at = 0; at < bytes.length; at += chunkSize) splitter.push(bytes.subarray(at, at + chunkSize));
      expect(got).toEqual(lines.map((text) => (Buffer.byteLength(text) > 20 ? null : text)));
    }),
    { seed: 1, numRuns: 300 },
  );
});

import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { limitMessages } from "../../src/mcp/message-limit.js";
import { callMessage, start, textOf } from "../support/mcp.js";

const program = fileURLToPath(new URL("stdio-server.js", import.meta.url));

test("refuses a message that is too long, skips one that is not JSON-RPC, and carries on", async () => {
  const server = start([program, JSON.stringify({ maxMessageBytes: 100_000 })]);
  const padding = { a: "x".repeat(300_000), id: 99 };
  server.send("not json");
  server.send("[1]");
  server.send("null");
  server.send({ id: 8, method: "ping" });
  server.send({ method: "notifications/cancelled", params: null });
  server.send("\r");
  server.send("x".repeat(100_001));
  server.send({ jsonrpc: "2.0", id: 2, method: "tools/call", params: {} });
  server.send(callMessage(3, "add", padding));
  server.send({ method: "tools/call", params: { name: "add", arguments: padding }, jsonrpc: "2.0", id: "four" });
  server.send(callMessage(5, "whoami", null));
  server.send(callMessage(6, "keys", JSON.parse('{"record":{"__proto__":"x"}}')));
  server.send(`${JSON.stringify(callMessage(7, "add", { a: 1 }))}\r`);

  expect((await server.answerTo(7)).result.structuredContent).toEqual({ sum: 2 });
  expect(textOf((await server.answerTo(6)).result)).toBe("__proto__");
  expect((await server.answerTo(5)).error).toBeUndefined();
  await server.answerTo(2);
  // Now that the connection is open, the same mistakes take another way through the SDK.
  server.send({ id: 8, method: "ping" });
  server.send({ method: "tools/call", params: 1 });
  server.send({ jsonrpc: "2.0", id: 9, method: "ping" });
  await server.answerTo(9);
  expect(server.messages().map(({ id }) => id)).not.toContain(8);
  const errors = server.messages().filter((message) => message.error);
  expect(errors.map(({ id, error }) => `${id} ${error.code}`).sort()).toEqual([
    "2 -32602",
    "3 -32600",
    "four -32600",
    "undefined -32600",
  ]);
  expect((await server.answerTo(3)).error.message).toBe("The message is over 100000 bytes");
});

test("by default reads a message of 12 MiB, which is over the SDK's own limit, and refuses one of 17", async () => {
  const server = start([program]);
  for (const size of [12, 17]) server.send(callMessage(size, "wait", { gate: "x".repeat(size * 2 ** 20) }));
  expect(textOf((await server.answerTo(12)).result)).toContain("limit of 4194304 bytes");
  expect((await server.answerTo(17)).error.message).toBe("The message is over 16777216 bytes");
});

test("the same lines pass the limit however the bytes are cut", async () => {
  const line = fc.string({ unit: "grapheme", maxLength: 12 }).filter((text) => !text.includes("\n"));
  await fc.assert(
    fc.asyncProperty(fc.array(line, { minLength: 1 }), fc.integer({ min: 1, max: 50 }), async (lines, chunkSize) => {
      const bytes = Buffer.from(lines.join("\n"));
      const chunks = [];
      for (let at = 0; at < bytes.length; at += chunkSize) chunks.push(bytes.subarray(at, at + chunkSize));
      let refused = 0;
      const limiter = limitMessages(20, () => refused++);
      const passed = Buffer.concat(await Readable.from(chunks).pipe(limiter).toArray());
      const short = lines.filter((text) => Buffer.byteLength(text) <= 20);
      expect(passed.toString()).toBe(short.map((text) => `${text}\n`).join(""));
      expect(refused).toBe(lines.length - short.length);
    }),
    { seed: 1, numRuns: 300 },
  );
});

import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LineSplitter } from "../../src/mcp/line-splitter.js";
import { callMessage, start, textOf } from "../support/mcp.js";

const program = fileURLToPath(new URL("stdio-server.js", import.meta.url));

test("answers bad messages and carries on", async () => {
  const server = start([program, JSON.stringify({ maxMessageBytes: 100_000 })]);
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

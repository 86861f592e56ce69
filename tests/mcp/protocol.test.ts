import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { serveHttp } from "../../src/mcp/index.js";
import { clientKinds, connect, eventually, textOf } from "../support/mcp.js";
import { probeTools } from "./probe.js";

const stdioServer = fileURLToPath(new URL("stdio-server.js", import.meta.url));

describe.each(["stdio", "http"].flatMap((transport) => clientKinds.map((kind) => [transport, kind])))(
  "%s, %s client",
  (transport, kind) => {
    const log = [];
    let session: Awaited<ReturnType<typeof connect>>;
    let server: Awaited<ReturnType<typeof serveHttp>>;
    const logged = (line) => eventually(() => expect(log.join("\n") + session.seen.stderr).toContain(line));

    beforeAll(async () => {
      if (transport === "http") {
        const tools = probeTools({ log: (line) => log.push(line) });
        server = await serveHttp(tools, { port: 0, name: "probe", version: "1.2.3", handleSignals: false });
      }
      session = await connect(kind, server ? { url: server.url } : { args: [stdioServer] });
    });
    afterAll(() => server?.close());

    test("lists the toolset's mcp definitions under the server's name", async () => {
      expect(await session.list()).toEqual(probeTools().definitions("mcp"));
      expect(session.client.getServerVersion()).toEqual({ name: "probe", version: "1.2.3" });
      expect(session.client.getServerCapabilities().tools.listChanged).toBe(true);
    });

    test("gives structured content with a copy as text, and applies defaults", async () => {
      const result = await session.call("add", { a: 2 });
      expect(result.structuredContent).toEqual({ sum: 3 });
      expect(JSON.parse(textOf(result))).toEqual({ sum: 3 });
      expect(result._meta?.["toolgen/repairs"]).toBeUndefined();
    });

    test("reports repairs in _meta", async () => {
      const result = await session.call("add", { a: "2", b: 5 });
      expect(result.structuredContent).toEqual({ sum: 7 });
      expect(result._meta["toolgen/repairs"]).toMatchObject([{ path: "a" }]);
    });

    test("hands the arguments to the toolset as they were sent", async () => {
      expect((await session.call("add", '{"a": 4}')).structuredContent).toEqual({ sum: 5 });
      expect((await session.call("picture", null))._meta["toolgen/repairs"]).toMatchObject([{ path: "" }]);
      expect(textOf(await session.call("add", JSON.parse('{"a": 1, "__proto__": 2}')))).toContain("__proto__: unknown");
    });

    test("passes content blocks on", async () => {
      expect((await session.call("picture")).content).toEqual([
        { type: "text", text: "a dot" },
        { type: "image", data: "AQID", mimeType: "image/png" },
      ]);
    });

    test("bad arguments and handler errors are results; an unknown tool is -32602", async () => {
      const bad = await session.call("add", { a: "1,000" });
      expect(bad.isError).toBe(true);
      expect(bad.structuredContent).toBeUndefined();
      expect(textOf(bad)).toContain('a: got "1,000"');
      expect(await session.call("fail")).toMatchObject({
        isError: true,
        content: [
          {
            text: server
              ? expect.stringMatching(/^The tool fail failed\. .* error id [\da-f-]+\.$/)
              : "the disk is full",
          },
        ],
      });
      const unknown = { code: -32602, message: expect.stringMatching(/did you mean "?whoami/i) };
      await expect(session.call("whoam")).rejects.toMatchObject(unknown);
      await expect(session.call("constructor")).rejects.toMatchObject({ code: -32602 });
    });

    test("refuses a cursor that it never gave", async () => {
      await expect(session.client.listTools({ cursor: "2" })).rejects.toMatchObject({ code: -32602 });
    });

    test("reports progress while the call runs", async () => {
      const steps = [];
      const counting = session.call("count", {}, { onprogress: (step) => steps.push(step) });
      await eventually(() => expect(steps).toHaveLength(2));
      await session.call("release", { gate: "counted" });
      expect(textOf(await counting)).toBe("counted");
      expect(steps).toMatchObject([1, 2].map((progress) => ({ progress, total: 2, message: `step ${progress}` })));
    });

    // Over stateless HTTP, a 2025 client's cancellation is a separate request that nothing ties to the call.
    test.skipIf(transport === "http" && kind !== "v2 2026")("cancelling aborts that call alone", async () => {
      const controller = new AbortController();
      const cancelled = session.call("wait", { gate: "a" }, { signal: controller.signal });
      const other = session.call("wait", { gate: "b" });
      await Promise.all([logged("waiting a"), logged("waiting b")]);
      controller.abort();
      await expect(cancelled).rejects.toThrow();
      await logged("aborted a");
      await session.call("release", { gate: "b" });
      expect(textOf(await other)).toBe("opened b");
    });

    test.runIf(transport === "stdio")("a handler's output goes to stderr", async () => {
      expect(textOf(await session.call("noisy"))).toBe("quiet");
      await logged("a log line\nhalf a line");
      expect(session.seen.errors).toEqual([]);
    });
  },
);

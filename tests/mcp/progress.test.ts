import { Duplex, PassThrough } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { createFetchHandler } from "../../src/mcp/index.js";
import { toServed } from "../../src/mcp/served.js";
import { serveOnStdio } from "../../src/mcp/stdio.js";
import { createToolset } from "../../src/runtime/index.js";
import { clientKinds, connect, eventually, textOf } from "../support/mcp.js";

const REPORTS = 12_000;
const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "work", _meta: { progressToken: 1 } } };
const countProgress = (text) => text.split("notifications/progress").length - 1;

function worker({ yields }) {
  const state = { isDone: false };
  const tool = {
    name: "work",
    input: { type: "object" },
    binding: { parameters: [{ kind: "context" }], result: "text" },
  };
  async function work({ progress }) {
    for (let step = 1; step <= REPORTS; step++) {
      progress(step);
      if (yields && step % 100 === 0) await nextTurn();
    }
    state.isDone = true;
    return "finished";
  }
  const tools = createToolset({ format: 1, strict: false, tools: [tool] }, { work });
  return { tools, finished: () => eventually(() => expect(state.isDone).toBe(true)) };
}

test.each([
  ["reads at once gets all of it", { yields: true, isSlow: false }, REPORTS, REPORTS],
  ["reads nothing until the end gets a bounded part", { yields: true, isSlow: true }, 1000, 4000],
  [
    "cannot be written to, as the handler never awaits, gets a bounded part",
    { yields: false, isSlow: false },
    1000,
    1500,
  ],
])("on stdio, a client that %s", async (_, { yields, isSlow }, least, most) => {
  const { tools, finished } = worker({ yields });
  const [input, output] = [new PassThrough(), new PassThrough()];
  const channel = Duplex.from({ readable: input, writable: output });
  const server = serveOnStdio(toServed(tools, { handleSignals: false }), channel);
  input.write(`${JSON.stringify(request)}\n`);
  if (isSlow) await finished();
  let text = "";
  output.on("data", (chunk) => {
    text += chunk;
  });
  await eventually(() => expect(text).toContain("finished"));
  expect(countProgress(text)).toBeGreaterThanOrEqual(least);
  expect(countProgress(text)).toBeLessThanOrEqual(most);
  await server.close();
});

test.each(clientKinds)("on HTTP, a slow %s client gets a bounded part, and the result", async (kind) => {
  const { tools, finished } = worker({ yields: true });
  const handler = createFetchHandler(tools);
  let sent = 0;
  const fetch = async (url, init) => {
    const response = await handler.fetch(new Request(url, init));
    if (!init.body?.includes("tools/call")) return response;
    await finished();
    const text = await response.text();
    sent = countProgress(text);
    return new Response(text, response);
  };
  const session = await connect(kind, { url: "http://localhost/", fetch });
  expect(textOf(await session.call("work", {}, { onprogress: () => {} }))).toBe("finished");
  expect(sent).toBeGreaterThan(1000);
  expect(sent).toBeLessThan(2500);
});

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { eventually, start, startHttp } from "../support/mcp.js";
import { freePort, makeProject } from "../support/project.js";

const PAYMENTS = 500;
const COPIES = 5;

const tools = `import fs from "node:fs";
import type { Ask } from "toolgen";
/**
 * Pay an invoice.
 * @tool
 * @param invoice - Its number.
 */
export async function pay(invoice: number, ask: Ask<{ sure: boolean }>): Promise<string> {
  if ((await ask("Pay?"))?.sure) fs.appendFileSync("paid.txt", invoice + "\\n");
  return "Paid.";
}`;

/** The manual's own example. */
const setup = /```ts\n(import \{ createClient \}.*?)```/s.exec(fs.readFileSync("docs/mcp.md", "utf8"))[1];

async function round(url, params) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } },
  };
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": "tools/call",
    "mcp-name": "pay",
  };
  const body = JSON.stringify({
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: "pay", ...params, _meta },
  });
  return (await fetch(url, { method: "POST", headers, body })).json();
}

async function expectOnePaymentEach(cwd, urls) {
  const invoices = Array.from({ length: PAYMENTS }, (_, invoice) => invoice);
  const answers = [];
  for (const invoice of invoices) {
    const { requestState, inputRequests } = (await round(urls[invoice % urls.length], { arguments: { invoice } }))
      .result;
    const inputResponses = { [Object.keys(inputRequests)[0]]: { action: "accept", content: { sure: true } } };
    answers.push({ arguments: { invoice }, requestState, inputResponses });
  }
  while (answers.length > 0) {
    const sent = answers.splice(0, 20).map(async (answer) => {
      const replies = await Promise.all(
        Array.from({ length: COPIES }, (_, at) => round(urls[at % urls.length], answer)),
      );
      expect(replies.map(({ error }) => error?.code ?? "ran").sort()).toEqual([
        ...Array(COPIES - 1).fill(-32602),
        "ran",
      ]);
    });
    await Promise.all(sent);
  }
  const paid = fs.readFileSync(path.join(cwd, "paid.txt"), "utf8").trim().split("\n").map(Number);
  expect(paid.sort((a, b) => a - b)).toEqual(invoices);
}

test.each([
  ["waits", "export default () => ({});"],
  ["has a stateKey", 'export default () => ({ stateKey: "k".repeat(32) });'],
])("each answer acts once in one process that %s", async (_, setupText) => {
  const cwd = makeProject({ "tools.ts": tools, "setup.ts": setupText, "toolgen.config.json": { setup: "setup.ts" } });
  await expectOnePaymentEach(cwd, [(await startHttp(cwd)).url]);
});

const hasRedis = spawnSync("redis-server", ["--version"]).status === 0;

test.runIf(hasRedis || process.env.CI)("each answer acts once in two processes that share a Redis", async () => {
  const cwd = makeProject(
    { "tools.ts": tools, "setup.ts": setup, "toolgen.config.json": { setup: "setup.ts" } },
    { packages: ["redis"] },
  );
  const port = await freePort();
  const redis = start(["--bind", "127.0.0.1", "--port", String(port), "--save", ""], { node: "redis-server", cwd });
  await eventually(() => expect(redis.output.stdout).toContain("Ready to accept connections"));
  const env = { REDIS_URL: `redis://127.0.0.1:${port}`, STATE_KEY: "k".repeat(32) };
  const servers = await Promise.all([startHttp(cwd, [], { env }), startHttp(cwd, [], { env })]);
  await expectOnePaymentEach(
    cwd,
    servers.map(({ url }) => url),
  );
});

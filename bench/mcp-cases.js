import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { connect } from "./mcp-client.js";
import { compare, inTurn, runNode } from "./measure.js";
import { bin, servers } from "./projects.js";
import { BAD_ARGUMENTS, expectedResult, GOOD_ARGUMENTS } from "./tools.js";

const PEER = "the SDK with zod 4";
const WARM_UP_CALLS = 2000;
const MEASURED_CALLS = 8000;

/** Each side's own code becomes one file of plain JavaScript; packages load from node_modules. */
function buildServers(count) {
  const { folder, tools } = servers(count);
  runNode([bin, "gen", "--module", "src/tools.gen.ts"], { cwd: folder });
  const entryPoints = ["toolgen.ts", "zod.ts"];
  buildSync({ absWorkingDir: folder, entryPoints, outdir: "dist", bundle: true, packages: "external", format: "esm" });
  const [ours, theirs] = ["toolgen.js", "zod.js"].map((name) => [path.join(folder, "dist", name)]);
  return { tools, ours, theirs, served: [bin, "serve", "--cwd", folder] };
}

function assertAnswer(result, tool) {
  assert.deepEqual(result.structuredContent, expectedResult(tool));
  assert.deepEqual(JSON.parse(result.content[0].text), expectedResult(tool));
}

/** Runs `measure` on a new server, then makes sure that it has every tool and really validates. */
async function withServer(args, tools, measure) {
  const started = performance.now();
  const client = await connect(args);
  try {
    const sample = await measure(client, started);
    for (const tool of [tools[0], tools.at(-1)]) {
      assertAnswer(await client.call(tool.name, GOOD_ARGUMENTS), tool);
      assert.equal((await client.call(tool.name, BAD_ARGUMENTS)).isError, true);
    }
    return sample;
  } finally {
    await client.close();
  }
}

async function callsPerSecond(client, tools, inFlight, total) {
  const answers = [];
  let sent = 0;
  const caller = async () => {
    while (sent < total) {
      const tool = tools[sent++ % tools.length];
      answers.push([await client.call(tool.name, GOOD_ARGUMENTS), tool]);
    }
  };
  const started = performance.now();
  await Promise.all(Array.from({ length: inFlight }, caller));
  const rate = total / ((performance.now() - started) / 1000);
  for (const [result, tool] of answers) assertAnswer(result, tool);
  return { rate };
}

async function calls(rounds) {
  const { tools, ours, theirs, served } = buildServers(20);
  const row = async (server, inFlight) => {
    const side = (args) => () =>
      withServer(args, tools, async (client) => {
        await callsPerSecond(client, tools, inFlight, WARM_UP_CALLS);
        return callsPerSecond(client, tools, inFlight, MEASURED_CALLS);
      });
    return { against: PEER, ...compare(await inTurn(rounds, side(server), side(theirs)), "rate") };
  };
  return [
    { label: "Validated MCP calls, 1 at a time", atLeast: 1, ...(await row(ours, 1)) },
    { label: "Validated MCP calls, 32 at a time", atLeast: 1, ...(await row(ours, 32)) },
    { label: "Through toolgen serve, 1 at a time", ...(await row(served, 1)) },
    { label: "Through toolgen serve, 32 at a time", ...(await row(served, 32)) },
  ];
}

async function start(rounds) {
  const { tools, ours, theirs } = buildServers(1000);
  const tool = tools[tools.length / 2];
  const side = (args) => () =>
    withServer(args, tools, async (client, started) => {
      const result = await client.call(tool.name, GOOD_ARGUMENTS);
      const ms = performance.now() - started;
      assertAnswer(result, tool);
      return { ms };
    });
  const pairs = await inTurn(rounds, side(ours), side(theirs));
  return [{ label: "Start to first answered call, 1,000 tools", against: PEER, atMost: 0.75, ...compare(pairs, "ms") }];
}

/** Prints the process's CPU time as it exits. */
const CPU_PROBE =
  'process.on("exit", () => { const { user, system } = process.cpuUsage(); console.error((user + system) / 1000); });';

async function bundle(rounds) {
  const { folder, tools } = servers(20);
  runNode([bin, "bundle", "--out", "dist/ours.mjs"], { cwd: folder });
  const banner = { js: 'import { createRequire as r } from "node:module"; const require = r(import.meta.url);' };
  const options = {
    entryPoints: ["zod.ts"],
    outfile: "dist/theirs.mjs",
    bundle: true,
    platform: "node",
    format: "esm",
    banner,
  };
  buildSync({ absWorkingDir: folder, ...options });
  fs.writeFileSync(path.join(folder, "dist/probe.cjs"), CPU_PROBE);
  const handshake = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
  const input = [
    { id: 1, method: "initialize", params: handshake },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/list" },
    { id: 3, method: "tools/call", params: { name: tools[0].name, arguments: GOOD_ARGUMENTS } },
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const side = (file) => async () => {
    const args = ["--require", "./dist/probe.cjs", file];
    const { stdout, stderr } = spawnSync(process.execPath, args, {
      cwd: folder,
      input: input.join(""),
      encoding: "utf8",
    });
    const answers = stdout.trim().split("\n").map(JSON.parse);
    assertAnswer(answers.find(({ id }) => id === 3).result, tools[0]);
    return { ms: Number(stderr.trim().split("\n").at(-1)) };
  };
  const pairs = await inTurn(rounds, side("dist/ours.mjs"), side("dist/theirs.mjs"));
  const label = "CPU time of a bundle of 20 tools, to its first list and call";
  return [{ label, against: `${PEER}, through esbuild`, atMost: 1.3, ...compare(pairs, "ms") }];
}

export const mcpCases = { calls, start, bundle };

import assert from "node:assert/strict";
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

export const mcpCases = { calls, start };

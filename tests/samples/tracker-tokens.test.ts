import fs from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { InMemoryTransport, McpServer } from "@modelcontextprotocol/server";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { diff } from "../../src/diff/diff.js";
import { repository } from "../support/project.js";
import { trackerInZod } from "./tracker-zod.js";

/** Without dates, each one is a plain string on both sides. */
function generated({ dates }) {
  const text = fs.readFileSync(path.join(repository, "samples/tracker/tools.json"), "utf8");
  return JSON.parse(text, (key, value) => (!dates && key === "format" && value === "date-time" ? undefined : value));
}

async function listedBySdk(tools, schemas) {
  const server = new McpServer({ name: "tracker", version: "1.0.0" });
  for (const { name, description, annotations } of tools) {
    server.registerTool(name, { description, annotations, ...schemas[name] }, () => ({ content: [] }));
  }
  const client = new Client({ name: "test", version: "1.0.0" });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  const listed = await client.listTools();
  await client.close();
  return listed.tools;
}

const whole = (tools) => countTokens(JSON.stringify(tools));
const inputsOnly = (tools) =>
  whole(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })));

/** All that may differ, or the two are not the same tools: which objects are closed, and the limits that zod adds. */
const BY_NATURE = /^undeclared \w+ are|^m\w+um -?9007199254740991 added$|^pattern .* added$/;

test.each([true, false])("the tracker takes fewer tokens than its zod twin, with dates: %s", async (dates) => {
  const ours = generated({ dates });
  const theirs = await listedBySdk(ours, trackerInZod({ dates }));
  const { changes } = diff(JSON.stringify(ours), JSON.stringify(theirs));
  expect(changes.filter(({ message }) => !BY_NATURE.test(message))).toEqual([]);
  // The twin must not pay for its recursive type twice.
  expect(JSON.stringify(theirs).match(/Issues due before/g)).toHaveLength(1);

  const figures = [whole, inputsOnly].map((count) => ({
    counted: count.name,
    toolgen: count(ours),
    zod: count(theirs),
  }));
  console.log(dates ? "With dates" : "Without dates", figures);
  for (const { toolgen, zod } of figures) expect(toolgen).toBeLessThan(zod);
});

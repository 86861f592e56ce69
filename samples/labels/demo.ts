// Calls the sample through a real MCP client, first with its range tags removed and then as it stands.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const sample = fileURLToPath(new URL(".", import.meta.url));
const repository = path.resolve(sample, "../..");
const RANGE_TAGS = " @minimum 1 @maximum 80";

function shorten(value: unknown): string {
  return JSON.stringify(value).replace(/x{80}/, "xxx... (80)");
}

async function show(heading: string, project: string, calls: Record<string, unknown>[]): Promise<void> {
  const client = new Client({ name: "labels-demo", version: "1.0.0" });
  const args = [path.join(repository, "dist/cli/bin.js"), "serve", "--cwd", project];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  try {
    const { tools } = await client.listTools();
    console.log(`${heading}\n  max_length is published as ${shorten(tools[0]?.inputSchema.properties?.max_length)}\n`);
    for (const call of calls) {
      const result = await client.callTool({ name: "normalize_label", arguments: call });
      const text = result.content.map((block) => (block.type === "text" ? block.text : "")).join("");
      const answer = result.isError ? `error: ${text.replace(/\s*\n\s*/g, " ")}` : shorten(result.structuredContent);
      console.log(`  ${shorten(call).padEnd(37)} ${answer}`);
    }
    console.log();
  } finally {
    await client.close();
  }
}

const untagged = fs.mkdtempSync(path.join(os.tmpdir(), "toolgen-demo-"));
try {
  const source = fs.readFileSync(path.join(sample, "labels.ts"), "utf8");
  fs.writeFileSync(path.join(untagged, "labels.mts"), source.replace(RANGE_TAGS, ""));
  fs.mkdirSync(path.join(untagged, "node_modules"));
  fs.symlinkSync(repository, path.join(untagged, "node_modules/toolgen"), "junction");
  await show("With the limits checked only in the function's body:", untagged, [
    { text: "x".repeat(80) },
    { text: "  Draft  ", max_length: 5 },
    { text: "D", max_length: 1 },
    { text: " " },
    { text: "Draft!", max_length: 5 },
    { text: "Dr", max_length: 1 },
    { text: "Draft", max_length: 0 },
    {},
  ]);
} finally {
  fs.rmSync(untagged, { recursive: true, force: true });
}

await show(`With${RANGE_TAGS}, the model sees the range and the function never gets a bad limit:`, sample, [
  { text: "  Draft  ", max_length: 5 },
  { text: "Draft", max_length: 0 },
  { text: "Draft", max_lenght: 5 },
]);

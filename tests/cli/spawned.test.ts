// Other tests call these commands in their own process. `call`, `serve`, `ui` and `bundle` are always spawned.
import { expect, test } from "vitest";
import { makeProject, spawnToolgen } from "../support/project.js";

const cwd = makeProject({
  "old.json": [{ name: "gone", description: "Leave.", inputSchema: { type: "object" } }],
  "tools.eval.yaml": "- { prompt: Hi, calls: [] }",
});

// In this order, each has the files that it needs.
test.each([
  ["init", 0, "mcpServers"],
  ["gen", 0, "tools.json"],
  ["lint tools.json", 0, "1 tool"],
  ["list tools.json", 0, "count_words"],
  ["convert tools.json --target anthropic", 0, '"input_schema"'],
  ["import old.json", 0, "export async function gone("],
  ["diff old.json tools.json", 1, "gone"],
  ["eval --tools tools.json --target anthropic --dry-run", 0, "1 case"],
  ["lint missing.json", 2, ""],
])("toolgen %s ends by itself with exit code %i", async (line, code, printed) => {
  expect(await spawnToolgen(line.split(" "), { cwd })).toMatchObject({
    code,
    stdout: expect.stringContaining(printed),
  });
});

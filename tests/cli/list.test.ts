import fs from "node:fs";
import { expect, test } from "vitest";
import { estimateTokens } from "../../src/tokens/estimate.js";
import { makeProject, toolgen } from "../support/project.js";

test("lists the configured output with types, defaults, estimates and the budget", async () => {
  const properties = {
    text: { type: "string", description: "What to find." },
    limit: { type: "integer", default: 10 },
    states: { type: "array", items: { enum: ["open", "closed"] } },
    near: { anyOf: [{ $ref: "#/$defs/Place" }, { type: "null" }] },
  };
  const $defs = { Place: { type: "object", properties: { name: {}, parent: { $ref: "#/$defs/Place" } } } };
  const tool = {
    name: "find",
    description: "Find things.\nMore.",
    input_schema: { type: "object", properties, required: ["text"], $defs },
  };
  const cwd = makeProject({
    "toolgen.config.json": { outputs: [{ file: "a.json", target: "anthropic" }], tokenBudget: 500 },
    "a.json": [tool],
  });
  const tokens = estimateTokens(tool);
  expect(await toolgen(["list"], { cwd })).toEqual({
    code: 0,
    stderr: "",
    stdout: `find  ~${tokens} tokens
  | Find things.
  - text     string
  - limit?   integer = 10
  - states?  ("open" | "closed")[]
  - near?    { name, parent } | null

1 tool in a.json, ~${tokens} tokens (an estimate for o200k; the budget is 500)
With search: ~304 tokens, and ~${tokens} more for the hits of each search
`,
  });
});

test("text from a definition stays text, and an entry that is no tool is an error", async () => {
  const odd = "::error::x\u001b[2J\n::error::y";
  const tool = {
    name: odd,
    description: odd,
    inputSchema: { properties: { [odd]: { const: odd, description: odd } } },
  };
  const { code, stdout, stderr } = await toolgen(["list", "-", "--verbose"], {
    cwd: makeProject(),
    input: JSON.stringify([tool, 5]),
  });
  expect(stdout).toContain("1 tool in <stdin>");
  expect(stdout).not.toMatch(/^\s*::/m);
  expect(stdout).not.toContain("\u001b");
  expect([code, stderr]).toEqual([1, expect.stringContaining("[unknown-shape]")]);
});

test("with no output yet, it reads the sources and writes none", async () => {
  const source =
    "/**\n * Greet a person.\n * @tool\n * @param name - Who is greeted.\n */\nexport function greet(name: string): string { return name; }\n";
  const cwd = makeProject({ "greet.ts": source });
  const { code, stdout } = await toolgen(["list"], { cwd });
  expect(stdout).toMatch(
    /^greet {2}~\d+ tokens\n {2}\| Greet a person\.\n {2}- name {2}string\n\n1 tool in the sources/,
  );
  expect([code, fs.existsSync(`${cwd}/tools.json`)]).toEqual([0, false]);
});

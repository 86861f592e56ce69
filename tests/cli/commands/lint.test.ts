import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { mcpTool } from "../../support/lint.js";
import { makeProject, toolgen } from "../../support/project.js";

const withType = (type) => JSON.stringify([mcpTool({ café: { type } })], null, 2);

test("exit codes follow errors, the warning limit and unreadable input", async () => {
  const cwd = makeProject({ "warns.json": withType("string"), "fails.json": withType("str"), "broken.json": "[\n{,}" });
  const runs = [
    ["warns.json"],
    ["warns.json", "--max-warnings", "0"],
    ["fails.json"],
    ["broken.json", "--fix"],
    ["absent.json"],
  ];
  const results = await Promise.all(runs.map((args) => toolgen(["lint", ...args], { cwd })));
  expect(results.map(({ code }) => code)).toEqual([0, 1, 1, 2, 2]);
  expect(results[0].stdout).toContain("warns.json:8:9 warning");
  expect(results[3].stderr).toMatch(/^toolgen: broken.json:2:2: not valid JSON: .*\n$/);
});

test("JSON output holds only the findings, with the configured severities", async () => {
  const cwd = makeProject({ "toolgen.config.json": { rules: { "missing-parameter-description": "error" } } });
  const { code, stdout } = await toolgen(["lint", "-", "--format", "json"], { cwd, input: withType("string") });
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject([
    { severity: "error", tool: "book_seat", path: "café", file: "<stdin>", line: 8 },
  ]);
});

test("--fix keeps the encoding and its repairs when errors remain, and then leaves the file alone", async () => {
  const saved = (type) => Buffer.from(`\uFEFF${withType([type, "any"]).replaceAll("\n", "\r\n")}`, "utf16le").swap16();
  const cwd = makeProject({ "tools.json": saved("str") });
  const file = path.join(cwd, "tools.json");
  expect((await toolgen(["lint", "tools.json", "--fix"], { cwd })).code).toBe(1);
  expect(fs.readFileSync(file)).toEqual(saved("string"));
  const { ino, mtimeMs } = fs.statSync(file);
  await toolgen(["lint", "tools.json", "--fix"], { cwd });
  expect(fs.statSync(file)).toMatchObject({ ino, mtimeMs });
});

test("--fix on standard input prints the text, and the findings apart from it", async () => {
  const { code, stdout, stderr } = await toolgen(["lint", "-", "--fix"], {
    cwd: makeProject(),
    input: withType("str"),
  });
  expect([code, stdout]).toEqual([0, withType("string")]);
  expect(stderr).toContain("missing-parameter-description");
});

test.each(["text", "github"])("a definition's text stays text in the %s format", async (format) => {
  const hostile = "\n::error::x\r\x1b[2J\u009b\u202e";
  const tool = mcpTool(
    { [hostile]: { type: hostile, default: hostile } },
    { required: [`${hostile}!`] },
    { name: hostile },
  );
  const input = `/* \x1b[2J */ ${JSON.stringify(tool)}`;
  const { stdout } = await toolgen(["lint", "-", "--format", format, "--verbose", "--strict"], {
    cwd: makeProject(),
    input,
  });
  expect(stdout).toContain("invalid-tool-name");
  expect(stdout).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]/u);
  expect(stdout).not.toMatch(/^\s*::error::/m);
});

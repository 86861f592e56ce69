import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { makeProject, toolgen } from "../support/project.js";

const inputSchema = { type: "object", properties: {} };
const tool = { name: "ping", title: "Ping", description: "Pings.\u009b", inputSchema };
const converted = [{ name: "ping", description: tool.description, input_schema: inputSchema }];

test("standard output carries only the definitions, and findings go to standard error", async () => {
  const { code, stdout, stderr } = await toolgen(["convert", "-", "--target", "anthropic"], {
    cwd: makeProject(),
    input: JSON.stringify(tool),
  });
  expect([code, JSON.parse(stdout)]).toEqual([0, converted]);
  expect(stderr).toMatch(/^<stdin>:1:16 warning .* \[dropped-on-convert\]/);
  expect(stdout + stderr).not.toContain("\u009b");
});

test("--out replaces definitions, but not after an error and never another kind of file", async () => {
  const cwd = makeProject({ "good.json": [tool], "bad.json": [tool, tool], "out.json": "[]" });
  const convert = (file, out) => toolgen(["convert", file, "--target", "anthropic", "--out", out], { cwd });
  const read = (file) => JSON.parse(fs.readFileSync(path.join(cwd, file), "utf8"));
  expect(await convert("bad.json", "out.json")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("[duplicate-tool]"),
  });
  expect(read("out.json")).toEqual([]);
  expect(await convert("good.json", "package.json")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("will not overwrite"),
  });
  expect(read("package.json")).toEqual({ type: "module" });
  expect(await convert("good.json", "out.json")).toMatchObject({ code: 0, stdout: "" });
  expect(read("out.json")).toEqual(converted);
});

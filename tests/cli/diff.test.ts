import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { diff } from "../../src/diff/diff.js";
import { readAtRef } from "../../src/diff/git.js";
import { formatChanges } from "../../src/report/changes.js";
import { withoutColour } from "../../src/report/colour.js";
import { makeProject, toolgen, writeFiles } from "../support/project.js";

const tool = (name, properties = {}, description = "Old.") => ({
  name,
  description,
  inputSchema: { type: "object", properties },
});

/** A repository whose first commit, tagged "empty", has no definitions, and whose second has `files`. */
function makeRepository(files) {
  const cwd = makeProject();
  const settings = ["user.name=t", "user.email=t@example.com", "commit.gpgsign=false", "tag.gpgsign=false"].flatMap(
    (one) => ["-c", one],
  );
  const git = (...args) => execFileSync("git", [...settings, ...args], { cwd, stdio: "pipe" });
  git("init");
  git("commit", "--allow-empty", "-m", "Start");
  git("tag", "-a", "empty", "-m", "Empty");
  writeFiles(cwd, files);
  git("--literal-pathspecs", "add", "--", ...Object.keys(files));
  git("commit", "-m", "Add");
  git("branch", "app");
  return cwd;
}

describe("the command", () => {
  test("compares a ref with the configured output, from a subfolder, and fails on a break", async () => {
    const root = makeRepository({
      "app/toolgen.config.json": { outputs: [{ file: "out/defs.json" }] },
      "app/out/defs.json": [tool("a", { x: { type: "string" } })],
      "app/app/keep": "",
    });
    const cwd = path.join(root, "app");
    expect(await toolgen(["diff", "HEAD"], { cwd })).toEqual({ code: 0, stdout: "No changes\n", stderr: "" });
    writeFiles(cwd, { "out/defs.json": [tool("a", { y: { type: "string" } }, "New.")] });
    // "app" is a branch, and a folder too.
    expect(await toolgen(["diff", "app"], { cwd })).toEqual({
      code: 1,
      stderr: "",
      stdout: `Breaking
  * a > x: parameter removed

Compatible
  * a > y: optional parameter added

Wording only
  * a: description changed
      - Old.
      + New.

1 breaking, 1 compatible, 1 wording only
`,
    });
    const absent = await toolgen(["diff", "empty", "--format", "json"], { cwd });
    expect(absent).toMatchObject({ code: 0, stderr: "toolgen: empty has no out/defs.json, so every tool is new\n" });
    expect(JSON.parse(absent.stdout)).toEqual([
      {
        rule: "compatible-change",
        severity: "info",
        kind: "compatible",
        message: "tool added",
        tool: "a",
        file: "out/defs.json",
        line: 2,
        column: 3,
      },
    ]);
  });

  test("compares a file with standard input, and explains what is missing", async () => {
    const cwd = makeProject({ "old.json": [tool("a")] });
    const piped = await toolgen(["diff", "old.json", "-", "--format", "markdown"], { cwd, input: "[]" });
    expect(piped).toMatchObject({
      code: 1,
      stdout: "## Tool definitions\n\n1 breaking.\n\n### Breaking\n\n- `a`: tool removed\n",
    });
    expect(await toolgen(["diff", "old.json"], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("tools.json does not exist"),
    });
    const outside = await toolgen(["diff", "main", "old.json"], {
      cwd,
      env: { GIT_CEILING_DIRECTORIES: path.dirname(cwd) },
    });
    expect(outside).toEqual({
      code: 2,
      stdout: "",
      stderr: `toolgen: "main" is not a file, and ${cwd} is not in a git repository\n`,
    });
  });
});

describe("reading at a ref", () => {
  const cwd = makeRepository({ "a b/[x]é.json": "[1]", "-n.json": "[2]" });
  const read = (ref, file = "-n.json") => readAtRef(ref, path.join(cwd, file), cwd)?.toString();

  test("finds files with odd names, through links and by REF:PATH", () => {
    fs.symlinkSync("-n.json", path.join(cwd, "link.json"));
    expect([read("HEAD", "a b/[x]é.json"), read("HEAD"), read("app", "link.json")]).toEqual(["[1]", "[2]", "[2]"]);
    expect(read("HEAD:a b/[x]é.json")).toBe("[1]");
    expect([read("HEAD~1"), read("HEAD", "*.json"), read("HEAD", "gone/tools.json")]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  test("never takes a ref for an option", () => {
    expect(() => read("--output=written")).toThrow('a git ref cannot start with "-"');
    expect(() => read("HEAD --output=written")).toThrow("git knows no such ref");
    expect(fs.existsSync(path.join(cwd, "written"))).toBe(false);
  });

  test.each(["nope", "HEAD~9", "HEAD:gone.json", "HEAD:a b", "empty..HEAD", "^HEAD", ""])("refuses %j", (ref) => {
    expect(() => read(ref)).toThrow(`"${ref}" is not a file, and`);
  });
});

describe("text from a definition stays text", () => {
  const odd = "x\u001b[2J\u202e\n::error::y%0A `` <img src=z> [l](https://example.com) @team | #1 **b**";
  const before = [tool(odd, { [odd]: { enum: [odd, 1] }, o: { type: "null" } }, "`")];
  const after = [
    tool(odd, { [odd]: { enum: [1], [odd]: 1 }, o: { type: ["null", "object"], properties: { [odd]: {} } } }, odd),
  ];
  const { changes } = diff(JSON.stringify(before), JSON.stringify(after));
  const format = (name) => formatChanges(changes, { format: name, cwd: "/", file: "tools.json", paint: withoutColour });

  test.each(["text", "markdown", "github", "json"])("%s has no control characters", (name) => {
    expect(changes).toHaveLength(4);
    expect(format(name).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  });

  test("in a terminal no line is a workflow command", () => {
    expect(format("text")).not.toMatch(/^\s*::/m);
  });

  test("in annotations each change is one command", () => {
    const lines = format("github").trimEnd().split("\n");
    expect(lines.map((line) => /^::(\w+) file=[^,]*tools\.json,line=1,col=\d+,title=[^:,]*::/.exec(line)?.[1])).toEqual(
      ["error", "notice", "notice", "notice"],
    );
    expect(lines[0]).toContain("y%250A");
  });

  test("in Markdown only plain words are outside code spans", () => {
    const items = format("markdown")
      .split("\n")
      .filter((line) => line.trimStart().startsWith("- "));
    expect(items).toHaveLength(6);
    for (const item of items)
      expect(item.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "")).toMatch(/^ *- [A-Za-z :,]*$/);
  });

  test("in JSON it is the same text", () => {
    expect(JSON.parse(format("json")).at(-1)).toMatchObject({ tool: odd, after: odd });
  });
});

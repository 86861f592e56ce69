import fs from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { CouldNotRun, generate } from "../../src/compiler.js";
import { fixingCommand } from "../../src/generate/stale.js";
import { targetNames } from "../../src/model/target-names.js";
import { shortenPatternDeadline } from "../support/deadline.js";
import { TSCONFIG, toolSource } from "../support/install-copy.js";
import { makeProject, writeFiles } from "../support/project.js";

function project(files = {}) {
  const cwd = makeProject({ "tsconfig.json": TSCONFIG, "src/a.ts": toolSource("alpha"), ...files });
  const read = (name) => fs.readFileSync(path.join(cwd, name), "utf8");
  const exists = (name) => fs.existsSync(path.join(cwd, name));
  return { cwd, read, exists, gen: (options) => generate({ cwd, cache: false, ...options }) };
}

const errors = ({ findings }) => findings.filter(({ severity }) => severity === "error");
const everyOutput = {
  outputs: targetNames.map((target) => ({ file: `out/${target}.json`, target })),
  module: "src/m.ts",
};

describe("writing", () => {
  it("writes once, and then finds nothing to do, in a CRLF checkout too", async () => {
    const { cwd, read, gen } = project();
    expect(await gen()).toMatchObject({
      ok: true,
      tools: ["alpha"],
      files: [{ file: "tools.json", status: "written" }],
    });
    expect(JSON.parse(read("tools.json"))).toMatchObject([{ name: "alpha", inputSchema: { required: ["code"] } }]);
    const crlf = read("tools.json").replaceAll("\n", "\r\n");
    writeFiles(cwd, { "tools.json": crlf });
    for (const check of [true, false])
      expect(await gen({ check })).toMatchObject({ ok: true, files: [{ status: "unchanged" }] });
    expect(read("tools.json")).toBe(crlf);
  });

  it.each([
    ["an error", { "src/b.ts": toolSource("beta", { type: "symbol" }) }, {}, ["unsupported-type"]],
    ["no tools", { "src/a.ts": "export {};" }, {}, ["no-tools-found"]],
    ["too many warnings", { "src/b.ts": toolSource("beta", { type: "unknown" }) }, { maxWarnings: 0 }, []],
  ])("changes no file on %s", async (_name, files, options, rules) => {
    const { read, exists, gen } = project({ ...files, "tools.json": "[]" });
    const result = await gen({ module: "src/m.ts", ...options });
    expect([result.ok, result.files, errors(result).map(({ rule }) => rule)]).toEqual([false, [], rules]);
    expect([read("tools.json"), exists("src/m.ts")]).toEqual(["[]", false]);
  });

  it("writes nothing when any output would replace a file of the user's", async () => {
    const { read, exists, gen } = project();
    await expect(gen({ module: "src/a.ts" })).rejects.toThrow(CouldNotRun);
    await expect(gen({ out: "package.json", module: "m.ts" })).rejects.toThrow("will not overwrite package.json");
    expect([exists("tools.json"), exists("m.ts"), read("src/a.ts")]).toEqual([false, false, toolSource("alpha")]);
  });

  it("refuses a mistaken option", async () => {
    await expect(generate({ traget: "mcp" })).rejects.toThrow("options.traget: unknown; did you mean target?");
    await expect(generate({ paths: "src", out: undefined })).rejects.toThrow(
      /^options.paths: got "src"; use an array$/,
    );
    await expect(generate({ cwd: "/no/such/folder" })).rejects.toThrow("is not a folder");
  });
});

describe("check", () => {
  it("names the tools that differ in every kind of output, and writes nothing", async () => {
    const sources = { "src/b.ts": toolSource("beta"), "src/s.ts": toolSource("same") };
    const { cwd, read, gen } = project({ ...sources, "toolgen.config.json": everyOutput });
    await gen();
    const before = read("out/mcp.json");
    writeFiles(cwd, { "src/a.ts": toolSource("alpha", { type: "number" }), "src/b.ts": toolSource("gamma") });
    const result = await gen({ check: true });
    const files = [...everyOutput.outputs.map(({ file }) => file), "src/m.ts"];
    expect(errors(result).map(({ message }) => message)).toEqual(
      files.map(
        (file) =>
          `${file} is stale: ${file.endsWith(".ts") ? "the tools have changed" : "changed alpha; added gamma; removed beta"}`,
      ),
    );
    expect(result).toMatchObject({ ok: false, files: files.map((file) => ({ file, status: "stale" })) });
    expect(before.split("\n")[errors(result)[0].line - 1]).toContain('"type": "string"');
    expect(read("out/mcp.json")).toBe(before);
  });

  it("says what else is wrong with a file", async () => {
    const { cwd, read, gen } = project();
    const complaint = async () => errors(await gen({ check: true, cache: true }))[0].message;
    expect(await complaint()).toBe("tools.json is missing");
    await gen({ cache: true });
    const good = read("tools.json");
    for (const [text, expected] of [
      [JSON.stringify(JSON.parse(good)), "the tools are the same, but its layout differs"],
      [`<<<<<<< HEAD\n${good}=======\n[]\n>>>>>>> main\n`, "it holds merge conflict markers"],
      [good.slice(0, 40), "it is damaged, or was edited"],
      ["", "it is empty"],
      ["{}", "it is not an array of tool definitions"],
    ]) {
      writeFiles(cwd, { "tools.json": text });
      expect(await complaint()).toBe(`tools.json is stale: ${expected}`);
    }
  });

  it("gives the command with the flags that decide the output, quoted for a shell", () => {
    const options = {
      paths: ["src/**/*.ts", "it's $x"],
      out: "my tools.json",
      target: "anthropic",
      strict: true,
      check: true,
    };
    expect(fixingCommand(options)).toBe(
      `npx --no toolgen gen "src/**/*.ts" 'it'\\''s $x' --target anthropic --out "my tools.json" --strict`,
    );
  });
});

it("holds each output to the token budget, at the budget's line", async () => {
  const long = toolSource("wordy", { about: "Find a record by the code on its label. ".repeat(10).trim() });
  const { cwd, exists, gen } = project({ "src/w.ts": long, "toolgen.config.json": { tokenBudget: 100 } });
  const [finding, ...others] = errors(await gen());
  expect(finding).toMatchObject({ rule: "token-budget", file: "toolgen.config.json", line: 2, column: 3 });
  expect([finding.hint, others, exists("tools.json")]).toEqual([expect.stringContaining("(wordy, alpha)"), [], false]);
  const cost = Number(/tools.json cost an estimated (\d+) tokens, over the budget of 100/.exec(finding.message)[1]);
  writeFiles(cwd, { "toolgen.config.json": { tokenBudget: cost, outputs: [{ file: "a.json" }, { file: "b.json" }] } });
  expect((await gen()).ok).toBe(true);
});

it("limits an output to its groups, and judges only those tools for its target", async () => {
  const source = `
    /** Find a record. @tool @group records */ export function find() {}
    /** Ping a host. @tool net.ping @group network */ export function ping() {}`;
  const outputs = (...groups) => ({
    outputs: [{ file: "all.json" }, { file: "some.json", target: "anthropic", groups }],
  });
  const { cwd, gen } = project({ "src/g.ts": source, "toolgen.config.json": outputs("records") });
  const namesIn = (file) => JSON.parse(fs.readFileSync(path.join(cwd, file), "utf8")).map(({ name }) => name);
  expect(errors(await gen())).toEqual([]);
  expect([namesIn("all.json"), namesIn("some.json")]).toEqual([["alpha", "find", "net.ping"], ["find"]]);
  writeFiles(cwd, { "toolgen.config.json": outputs("network", "record") });
  expect(errors(await gen())).toMatchObject([
    { rule: "invalid-tool-name", tool: "net.ping", line: 3 },
    { rule: "no-tools-found", hint: 'write "records"', file: "toolgen.config.json", line: 11 },
  ]);
});

it("ends on a default that its own pattern never finishes with, in strict mode too", async () => {
  shortenPatternDeadline();
  const source = `/** Look a code up. @tool */ export function find(/** The code. @pattern ^(a+)+$ */ code = "${"a".repeat(40)}!") {}`;
  const { ok, findings } = await generate({
    cwd: makeProject({ "a.ts": source }),
    target: "openai-chat",
    strict: true,
  });
  expect(ok).toBe(false);
  expect(findings.filter(({ severity }) => severity === "error")).toMatchObject([{ rule: "invalid-default" }]);
});

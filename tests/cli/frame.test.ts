import fs from "node:fs";
import { Option } from "commander";
import { describe, expect, it } from "vitest";
import { FLAGS } from "../../src/cli/flags.js";
import { readFileArgument } from "../../src/cli/input.js";
import { parseCommandLine } from "../../src/cli/program.js";
import { COMMANDS } from "../../src/cli/table.js";
import { bin, makeProject, repository, run, toolgen } from "../support/project.js";

const parse = (line) => parseCommandLine(line.split(" "));

describe("parsing", () => {
  it("reads flags in either spelling and on either side of the command", () => {
    expect(
      parse(
        "--cwd app --out lint gen a.ts --target=anthropic b --no-cache --max-warnings 0 --module=-m.ts -- --odd -h",
      ),
    ).toEqual({
      spec: COMMANDS[0],
      positionals: ["a.ts", "b", "--odd", "-h"],
      flags: { cwd: "app", out: "lint", module: "-m.ts", target: "anthropic", cache: false, maxWarnings: 0 },
    });
  });

  it("lets the last of a repeated flag win, and takes - as a file", () => {
    expect(parse("lint - --format json --format github")).toMatchObject({
      positionals: ["-"],
      flags: { format: "github" },
    });
  });

  it.each([
    ["gne", 'unknown command "gne". Did you mean "gen"?'],
    ["generate", 'Did you mean "gen"?'],
    ["constructor", "Use one of: gen, lint, convert"],
    ["--strict", "no command given"],
    ["gen --stict", 'unknown flag --stict. Did you mean "--strict"?'],
    ["gen -strict", 'unknown flag -strict. Did you mean "--strict"?'],
    ["gen --output x", 'Did you mean "--out"?'],
    ["gen --maxWarnings 1", 'Did you mean "--max-warnings"?'],
    ["gen --fix", "gen has no --fix; it is a flag of lint"],
    ["gen --target antropic", 'Did you mean "anthropic"?'],
    ["gen --target openai", 'Did you mean "openai-chat" or "openai-responses"?'],
    ["gen --format markdown", "Use one of: text, json, github."],
    ["gen --out", "'--out <FILE>' argument missing"],
    ["gen --out -", "--out needs a file's name"],
    ["gen --out=", "--out needs a value"],
    ["gen --out --check", "--out needs a value"],
    ["gen --strict=false", "--strict takes no value"],
    ["gen --max-warnings -1", 'needs a whole number, 0 or more, not "-1"'],
    ["gen --max-warnings 1.5", "needs a whole number"],
    ["serve --http 65536", "from 0 to 65535"],
    ["lint", "missing required argument 'SOURCE'"],
    ["convert a.json", "convert needs --target <T>. One of mcp"],
    ["convert a.json --taget mcp", 'Did you mean "--target"?'],
    ["gen -verbose", 'Did you mean "--verbose"?'],
    ["help gne", 'Did you mean "gen"?'],
    ["diff a b c", "too many arguments for 'diff'"],
    ["init now", "too many arguments for 'init'"],
  ])("refuses %s", (line, message) => {
    expect(() => parse(line)).toThrow(message);
  });

  it("stores each flag's value under the name that the type Flags gives it", () => {
    const names = Object.values(FLAGS).map(({ usage }) => new Option(usage).attributeName());
    expect(names).toEqual(Object.keys(FLAGS));
  });

  it("gives help even beside a mistake", () => {
    expect(parse("lint --nonsense --target none -h").text).toMatch(/^Usage: toolgen lint /);
    expect(parse("help diff").text).toMatch(/^Usage: toolgen diff /);
    expect(parseCommandLine([]).text).toMatch(/Commands:.*Exit codes/s);
    expect(parse("help")).toEqual(parseCommandLine([]));
    expect(parse("gen -v")).toEqual(parse("--version"));
  });
});

describe.each(COMMANDS.map((command) => [command.usage.split(" ")[0], command]))("the command %s", (name, command) => {
  it("has its flags in its help and in the manual", () => {
    const usage = new RegExp(`^toolgen ${name}\\b.*(\\n +\\[.*)*`, "m");
    const manual = usage.exec(fs.readFileSync(`${repository}/docs/cli.md`, "utf8"))[0];
    expect(manual.match(/--[a-z-]+/g) ?? []).toEqual(command.flags.map((flag) => flag.usage.split(" ")[0]));
    for (const flag of command.flags) expect(parse(`help ${name}`).text).toContain(`  ${flag.usage} `);
  });

  it("has examples that parse", () => {
    for (const example of command.examples) {
      expect(parseCommandLine(example.match(/'[^']*'|\S+/g))).toMatchObject({ spec: command });
    }
  });
});

describe("the process", () => {
  it("prints its version", async () => {
    const { version } = JSON.parse(fs.readFileSync(`${repository}/package.json`, "utf8"));
    expect(await toolgen(["--version"])).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
  });

  it("exits with 2, on stderr alone and with the user's text escaped, when it cannot run", async () => {
    expect(await toolgen(["gen", "--cwd", "/no\x1b[2Jwhere"])).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(/^toolgen: --cwd: .*no\\u001b\[2Jwhere does not exist\n$/),
    });
  });

  describe.skipIf(process.platform === "win32")("with long output", () => {
    const tools = Array.from({ length: 1500 }, (_, at) => ({ name: `tool_${at}`, inputSchema: { type: "object" } }));
    // Without this one, the finding would be shared by all and given once.
    tools.push({ name: "fire", description: "Heat the kiln.", inputSchema: { type: "object" } });
    const pipeline = (rest) => {
      const cwd = makeProject({ "tools.json": tools });
      const script = `"$0" "$1" lint tools.json --format json ${rest}; exit \${PIPESTATUS[0]}`;
      return run("bash", ["-c", script, process.execPath, bin], { cwd });
    };

    it("waits for a slow reader", async () => {
      const { code, stdout } = await pipeline("| (sleep 1; cat)");
      expect(JSON.parse(stdout).filter(({ rule }) => rule === "missing-tool-description")).toHaveLength(1500);
      expect(code).toBe(1);
    });

    it("keeps its exit code and its silence when the reader leaves", async () => {
      expect(await pipeline("| head -c 1")).toEqual({ code: 1, stdout: "[", stderr: "" });
    });

    it.runIf(fs.existsSync("/dev/full"))("fails when its output cannot be written", async () => {
      const { code, stderr } = await pipeline("> /dev/full");
      expect(stderr).toMatch(/^toolgen: cannot write to standard output \(ENOSPC.*\n$/);
      expect(code).toBe(2);
    });
  });
});

describe("reading FILE", () => {
  it("names the cause", async () => {
    const cwd = makeProject({ "big.json": "" });
    fs.truncateSync(`${cwd}/big.json`, 64 * 1024 * 1024 + 1);
    await expect(readFileArgument("none.json", cwd)).rejects.toThrow("cannot read none.json: there is no such file");
    await expect(readFileArgument("node_modules", cwd)).rejects.toThrow("it is a folder");
    await expect(readFileArgument("big.json", cwd)).rejects.toThrow("larger than 64 MiB");
  });
});

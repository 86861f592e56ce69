import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { installCopy, TSCONFIG, toolSource } from "../support/install-copy.js";
import { makeProject, run, writeFiles } from "../support/project.js";

const installed = installCopy();

describe("on a cached project", () => {
  const cwd = makeProject({
    "tsconfig.json": TSCONFIG,
    "toolgen.config.json": { outputs: [{ file: "out/a.json" }, { file: "out/b.json", target: "anthropic" }] },
    "src/a.ts": toolSource("alpha", { type: "unknown" }),
  });
  const out = path.join(cwd, "out");
  const gen = (...args) => installed.toolgen(["gen", ...args], { cwd, env: { GITHUB_WORKSPACE: "" } });
  const outputs = () =>
    Object.fromEntries(fs.readdirSync(out).map((name) => [name, fs.readFileSync(path.join(out, name), "utf8")]));
  const old = { "a.json": "[]", "b.json": "[]" };
  let first = {};
  let fresh = {};

  beforeAll(async () => {
    first = await gen();
    fresh = outputs();
  });

  beforeEach(() => {
    fs.rmSync(out, { recursive: true });
    writeFiles(out, old);
  });

  it("prints warnings and what it wrote, the same from the cache", async () => {
    expect(first).toMatchObject({ code: 0, stderr: "" });
    expect(first.stdout).toMatch(/^src\/a.ts:6:\d+ warning .*\[untyped-value\]\n {2}6 \| export function alpha/);
    expect(first.stdout).toMatch(/\n1 tool: wrote out\/a.json, out\/b.json.\n$/);
    expect(await gen()).toEqual(first);
  });

  async function loadedBy(...args) {
    const coverage = path.join(makeProject(), "coverage");
    await installed.toolgen(args, { cwd, env: { GITHUB_WORKSPACE: "", NODE_V8_COVERAGE: coverage } });
    const { result } = JSON.parse(fs.readFileSync(path.join(coverage, fs.readdirSync(coverage)[0]), "utf8"));
    // A chunk of the build names the source files in it.
    const sourcesIn = (url) => fs.readFileSync(new URL(url), "utf8").match(/(?<=^\/\/ )src\/\S+$/gm) ?? [url];
    return result.flatMap(({ url }) =>
      url.startsWith(`${pathToFileURL(installed.folder)}/dist/`) ? sourcesIn(url) : url,
    );
  }

  it("loads neither the compiler nor the rules nor the targets", async () => {
    const loaded = await loadedBy("gen");
    expect(loaded).toContainEqual(expect.stringContaining("src/project/cache.ts"));
    const isHeavy = (url) => /ts-morph|ajv(?!-formats)|string-width|src\/(lint|runtime|targets\/(?!names))/.test(url);
    expect(loaded.filter(isHeavy)).toEqual([]);
    expect(await loadedBy("gen", "--no-cache")).toContainEqual(expect.stringContaining("ts-morph"));
  });

  it("repeats a run with nothing to write, for --check too, until anything changes", async () => {
    await gen();
    const upToDate = { ...first, stdout: first.stdout.replace(/wrote (.*)\./, "$1 are up to date.") };
    expect([await gen(), await gen("--check")]).toEqual([upToDate, upToDate]);
    expect(await gen("--max-warnings", "0")).toMatchObject({ code: 1 });
    for (const file of ["toolgen.config.json", "out/b.json"]) {
      const text = fs.readFileSync(path.join(cwd, file), "utf8");
      writeFiles(cwd, { [file]: text.replace('"anthropic"', '"bedrock"').replace("alpha", "omega") });
      expect(await gen("--check")).toMatchObject({ code: 1, stdout: expect.stringContaining("out/b.json is stale") });
      writeFiles(cwd, { [file]: text });
    }
  });

  it("reports stale and missing files in all three formats", async () => {
    fs.rmSync(path.join(out, "b.json"));
    const [text, json, github] = await Promise.all(
      ["text", "json", "github"].map((format) => gen("--check", "--format", format)),
    );
    for (const { code, stdout } of [text, json, github]) {
      expect(stdout).toMatch(/out\/a.json is stale: added alpha.*run `npx --no toolgen gen`.*out\/b.json is missing/s);
      expect(code).toBe(1);
    }
    expect(JSON.parse(json.stdout).at(-1)).toMatchObject({
      rule: "stale-output",
      file: "out/b.json",
      line: 1,
      column: 1,
    });
    expect(github.stdout).toMatch(/^(::(error|warning|notice) file=.*\n)+$/);
    expect(outputs()).toEqual({ "a.json": "[]" });
  });

  it("keeps standard output for the findings under json, and fails on too many warnings", async () => {
    const { code, stdout, stderr } = await gen("--format", "json", "--max-warnings", "0");
    expect(JSON.parse(stdout).map(({ rule }) => rule)).toContain("untyped-value");
    expect([code, stderr, outputs()]).toEqual([1, "1 warning (the limit is 0)\nNothing was written.\n", old]);
  });

  it("gives whole files when several runs write at once", async () => {
    const runs = await Promise.all([gen(), gen(), gen(), gen()]);
    expect([runs.map(({ code }) => code), outputs()]).toEqual([[0, 0, 0, 0], fresh]);
  });

  it.each([
    ["fsyncSync", old],
    ["renameSync", { ...old, "a.json": "fresh" }],
  ])("leaves whole files when killed at its second %s, and the next run cleans up", async (step, expected) => {
    const killer = `import fs from "node:fs"; const real = fs.${step}; let calls = 0;
      fs.${step} = (...args) => (++calls === 2 ? process.kill(process.pid, "SIGKILL") : real(...args));`;
    await run(
      process.execPath,
      ["--import", `data:text/javascript,${encodeURIComponent(killer)}`, installed.bin, "gen"],
      { cwd },
    );
    const { "a.json": a, "b.json": b, ...leftovers } = outputs();
    expect({ "a.json": a === fresh["a.json"] ? "fresh" : a, "b.json": b }).toEqual(expected);
    expect(leftovers).not.toEqual({});
    expect([(await gen()).code, outputs()]).toEqual([0, fresh]);
  });

  const canMount = process.env.CI || spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", cwd]).status === 0;

  /** Runs gen with `out` on a small file system that only this process sees. Gives what is in it afterwards. */
  async function onOwnDisk(prepare) {
    const script = `mount -t tmpfs -o size=64k none out && cd out && printf '[]' | tee a.json > b.json && ${prepare}
      "$0" "$1" gen --cwd .. > /dev/null; code=$?; ls -A; cat a.json b.json; exit $code`;
    return run("unshare", ["-rm", "sh", "-c", script, process.execPath, installed.bin], { cwd });
  }

  it.runIf(canMount)("changes nothing when the disk fills up after the first file", async () => {
    expect(await onOwnDisk("echo > spare; cat /dev/zero > filler 2> /dev/null; rm spare")).toEqual({
      code: 2,
      stdout: "a.json\nb.json\nfiller\n[][]",
      stderr: "toolgen: cannot write out/b.json: the disk is full. No file was changed.\n",
    });
  });

  it.runIf(canMount)("changes nothing on a read-only file system", async () => {
    expect(await onOwnDisk('mount -o remount,ro,bind "$PWD"')).toEqual({
      code: 2,
      stdout: "a.json\nb.json\n[][]",
      stderr: "toolgen: cannot write out/a.json: the file system is read-only. No file was changed.\n",
    });
  });

  // Root ignores permissions, until it gives up that right.
  const asUser = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : ["env"];
  const canDrop =
    process.platform !== "win32" && (process.env.CI || spawnSync(asUser[0], [...asUser.slice(1), "true"]).status === 0);

  it.runIf(canDrop)("changes nothing in a read-only folder", async () => {
    fs.chmodSync(out, 0o555);
    onTestFinished(() => fs.chmodSync(out, 0o755));
    const { code, stderr } = await run(asUser[0], [...asUser.slice(1), process.execPath, installed.bin, "gen"], {
      cwd,
    });
    expect(stderr).toBe("toolgen: cannot write out/a.json: permission is denied. No file was changed.\n");
    expect([code, outputs()]).toEqual([2, old]);
  });
});

it.skipIf(process.platform === "win32")("gen --watch follows changes and survives every kind of failure", async () => {
  const cwd = makeProject({ "tsconfig.json": TSCONFIG, "src/a.ts": toolSource("alpha"), "tools.json": "mine" });
  const child = spawn(process.execPath, [installed.bin, "gen", "--watch"], { cwd });
  onTestFinished(() => child.kill("SIGKILL"));
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log += text));
  const soon = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });
  const says = (text) => soon(() => expect(log).toContain(text));
  const names = () => JSON.parse(fs.readFileSync(path.join(cwd, "tools.json"), "utf8")).map(({ name }) => name);
  const holds = (...expected) => soon(() => expect(names()).toEqual(expected));

  await says("will not overwrite tools.json");
  fs.rmSync(path.join(cwd, "tools.json"));
  await holds("alpha");
  writeFiles(cwd, { "src/deep/b.ts": toolSource("betaTwo", { type: "symbol" }) });
  await says("[unsupported-type]");
  expect(names()).toEqual(["alpha"]);
  writeFiles(cwd, { "src/deep/b.ts": toolSource("betaTwo") });
  await holds("alpha", "betaTwo");
  writeFiles(cwd, { "toolgen.config.json": { namng: "snake_case" } });
  await says("did you mean naming?");
  writeFiles(cwd, { "toolgen.config.json": { naming: "snake_case" } });
  await holds("alpha", "beta_two");
  fs.rmSync(path.join(cwd, "src/a.ts"));
  await holds("beta_two");
  writeFiles(cwd, { "tools.json": "[]" });
  await holds("beta_two");

  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([0, null]);
  expect(log).not.toContain("internal error");
});

import fs from "node:fs";
import path from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { Disk, inputsUnchanged } from "../../src/disk/disk.js";
import { listingsAfter, runPlan } from "../../src/generate/run.js";
import { Analyser } from "../../src/project/analyse.js";
import { planForUse, planForWriting } from "../../src/project/plan.js";
import { TSCONFIG, toolSource } from "../support/install-copy.js";
import { makeProject, writeFiles } from "../support/project.js";

// One analyser, as in watch mode, so these tests also show that a rebuild equals a cached and a fresh run.
const analyser = new Analyser();

function project(files = {}) {
  const cwd = makeProject({
    "base.json": TSCONFIG,
    "tsconfig.json": { extends: "./base.json" },
    "src/a.ts": `import type { Code } from "codes";\n${toolSource("alpha", { type: "Code" })}`,
    "src/b.ts": toolSource("beta", { type: "unknown" }),
    "extra/c.ts": toolSource("extra"),
    "node_modules/codes/index.d.ts": 'export type Code = "a" | "b";',
    ...files,
  });
  const at = (name) => path.join(cwd, name);
  const gen = async (options = {}, using = analyser) => {
    const { result, analysis } = await runPlan(planForWriting({ cwd, ...options }), options, using);
    return { cached: analysis.cached, findings: result.findings, text: fs.readFileSync(at("tools.json"), "utf8") };
  };
  return { cwd, at, gen };
}

afterEach(() => vi.unstubAllEnvs());

it("repeats the output and the warnings, restores an edited output, and serves other commands", async () => {
  const { cwd, gen } = project();
  const first = await gen();
  expect(first).toMatchObject({
    cached: false,
    findings: expect.arrayContaining([expect.objectContaining({ rule: "untyped-value" })]),
  });
  writeFiles(cwd, { "tools.json": "[]" });
  expect(await gen()).toEqual({ ...first, cached: true });
  const forUse = await new Analyser().analyse(planForUse({ cwd }));
  expect([forUse.cached, forUse.tools.map(({ name }) => name)]).toEqual([true, ["alpha", "beta"]]);
  expect((await gen({ cache: false }, new Analyser())).cached).toBe(false);
});

describe("it notices", () => {
  const { cwd, at, gen } = project();
  const edit = (files) => () => writeFiles(cwd, files);
  const keepingSizeAndTime = () => {
    const { atime, mtime } = fs.statSync(at("src/b.ts"));
    writeFiles(cwd, { "src/b.ts": toolSource("zeta", { type: "unknown" }) });
    fs.utimesSync(at("src/b.ts"), atime, mtime);
  };

  it.each([
    ["an edit that keeps size and time stamp", keepingSizeAndTime],
    ["a new file in a new folder", edit({ "src/new/n.ts": toolSource("fresh") })],
    ["a renamed file", () => fs.renameSync(at("src/b.ts"), at("src/renamed.ts"))],
    ["a deleted file", () => fs.rmSync(at("src/new/n.ts"))],
    ["a dependency's types", edit({ "node_modules/codes/index.d.ts": 'export type Code = "a" | "c";' })],
    ["what the tsconfig extends", edit({ "base.json": { ...TSCONFIG, include: ["src", "extra"] } })],
    ["the tsconfig", edit({ "tsconfig.json": { extends: "./base.json", exclude: ["extra"] } })],
    ["a rule's severity", edit({ "toolgen.config.json": { rules: { "untyped-value": "off" } } })],
    ["strict mode", edit({ "toolgen.config.json": { strict: true } })],
  ])("%s", async (_name, change) => {
    const before = { ...(await gen()), cached: true };
    change();
    const after = { ...(await gen()), cached: true };
    expect(after).not.toEqual(before);
    expect(await gen()).toEqual(after);
    expect(await gen({ cache: false }, new Analyser())).toEqual({ ...after, cached: false });
  });
});

it("is not put off by the module that it wrote, and still sees a new file beside it", async () => {
  const { cwd, gen } = project({ "toolgen.config.json": { module: "src/generated/tools.ts" } });
  await gen();
  expect((await gen()).cached).toBe(true);
  writeFiles(cwd, { "src/generated/g.ts": toolSource("beside") });
  expect((await gen()).text).toContain("beside");
  expect((await gen()).cached).toBe(true);
});

it("does not take a file that appears during a write for its own", () => {
  const cwd = makeProject();
  const disk = new Disk();
  disk.list(cwd);
  const write = () => writeFiles(cwd, { "ours.ts": "", "theirs.ts": "" });
  const listings = listingsAfter(write, [path.join(cwd, "ours.ts")], disk.inputs);
  expect(inputsUnchanged({ ...disk.inputs, listings })).toBe(false);
});

it("ignores a damaged or unwritable cache", async () => {
  const { at, gen } = project();
  const first = await gen();
  const folder = at("node_modules/.cache/toolgen");
  const entry = path.join(folder, fs.readdirSync(folder)[0]);
  fs.writeFileSync(entry, fs.readFileSync(entry, "utf8").replaceAll("alpha", "omega"));
  expect(await gen({}, new Analyser())).toEqual(first);
  fs.rmSync(folder, { recursive: true });
  fs.writeFileSync(folder, "in the way");
  expect(await gen({}, new Analyser())).toEqual(first);
});

it("stays out of a project without node_modules, and drops its oldest entries", async () => {
  const old = Array.from({ length: 60 }, (_, at) => [`toolgen/${String(at).padStart(40, "0")}`, ""]);
  const home = makeProject(Object.fromEntries(old));
  vi.stubEnv("XDG_CACHE_HOME", home);
  const { cwd, at, gen } = project({ "src/a.ts": toolSource("alpha") });
  fs.rmSync(at("node_modules"), { recursive: true });
  const before = fs.readdirSync(cwd);
  await gen();
  expect((await gen()).cached).toBe(true);
  expect(fs.readdirSync(cwd).sort()).toEqual([...before, "tools.json"].sort());
  expect(fs.readdirSync(path.join(home, "toolgen"))).toHaveLength(48);
});

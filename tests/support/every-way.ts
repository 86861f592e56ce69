import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { runPlan } from "../../src/generate/run.js";
import { Analyser } from "../../src/project/analyse.js";
import { planForWriting } from "../../src/project/plan.js";
import { projectsRead } from "./read.js";

// As in `gen --watch`, one analyser keeps its parsed files and its earlier reads from run to run.
const analyser = new Analyser();

/** Links lead to this checkout and its packages, which must not be edited. */
function sourcesBelow(folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return sourcesBelow(file);
    return entry.isFile() && /\.[cm]?[jt]sx?$/.test(file) ? [file] : [];
  });
}

/**
 * Insists that the narrow load, the whole program, a cached run and a rebuild give the same bytes and findings. For the
 * rebuilds, each source file in turn is emptied and put back, and then has its tools' comments edited.
 */
async function expectSameEveryWay(folder, options, label) {
  const run = async (full) => {
    const read = { root: folder, ...options, full };
    const base = planForWriting({ cwd: folder });
    // Most fixtures describe nothing, and with an error there would be no bytes to compare.
    const config = { ...base.config, rules: { "missing-tool-description": "warning" } };
    const plan = { ...base, config, read, module: path.join(folder, "tools.gen.ts"), cache: !full };
    const { cached, isTransient, files, findings, tools } = (await runPlan(plan, { check: true }, analyser)).analysis;
    // A project with an error gets no files, so the tools themselves are compared too.
    return { cached, isTransient, files, findings, tools: JSON.stringify(tools, null, 1) };
  };
  const whole = await run(true);
  expect(await run(false), `${label}: narrow`).toEqual(whole);
  // A schema that failed to load is tried again on every run.
  expect(await run(false), `${label}: cached`).toEqual({ ...whole, cached: !whole.isTransient });
  for (const file of sourcesBelow(folder)) {
    const name = path.relative(folder, file);
    const bytes = fs.readFileSync(file);
    const anyCache = { cached: expect.any(Boolean) };
    fs.writeFileSync(file, "");
    expect(await run(false), `${label}: rebuilt with ${name} empty`).toEqual({ ...(await run(true)), ...anyCache });
    fs.writeFileSync(file, bytes);
    expect(await run(false), `${label}: rebuilt with ${name} back`).toEqual({ ...whole, ...anyCache });
    const text = bytes.toString();
    const edited = text.replace(/\/\*\*(?=(?:[^*]|\*(?!\/))*@tool)/g, "/** Edited.\n");
    if (edited === text) continue;
    fs.writeFileSync(file, edited);
    expect(await run(false), `${label}: rebuilt with ${name} edited`).toEqual({ ...(await run(true)), ...anyCache });
    fs.writeFileSync(file, bytes);
    await run(false);
  }
}

/** A test of the projects that `read` has been given since the last such test. */
export async function sweepProjects() {
  // One in SWEEP, by its place in the test file, so that each run sweeps the same ones.
  const projects = [...projectsRead.values()].filter((_, at) => at % Number(process.env.SWEEP ?? 10) === 0);
  projectsRead.clear();
  for (const { folder, options, label } of projects) await expectSameEveryWay(folder, options, label);
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { expect, it } from "vitest";
import { makeProject, repository } from "../support/project.js";

// The line is drawn by a worker thread, which needs plain JavaScript files.
const built = makeProject();
const entryPoints = ["progress", "progress-worker"].map((name) => `${repository}/src/cli/${name}.ts`);
buildSync({ entryPoints, outdir: `${built}/cli`, bundle: true, format: "esm", platform: "node" });

/** Gives what a run prints whose one step blocks its thread until the line shows, or else until `patience` is over. */
async function blockedRun(isTTY, patience) {
  const script = `import fs from "node:fs";
    import { ProgressLine } from "${pathToFileURL(`${built}/cli/progress.js`)}";
    process.stderr.isTTY = ${isTTY};
    const progress = new ProgressLine();
    progress.startedAt = Date.now();
    progress.step("reading");
    fs.readFileSync(0);
    await progress.clear();
    process.stderr.write("done");
    setTimeout(() => {}, 250);`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script], {
    env: { ...process.env, TERM: "xterm" },
  });
  const timer = setTimeout(() => child.stdin.end(), patience);
  let text = "";
  child.stderr.on("data", (chunk) => {
    text += chunk;
    child.stdin.end();
  });
  await once(child, "close");
  clearTimeout(timer);
  return text.replaceAll("\x1b", "ESC");
}

it.concurrent("shows a step that outlasts the first second, and wipes it for good", async () => {
  expect(await blockedRun(true, 60_000)).toMatch(
    /^(\rESC\[KESC\[\?7ltoolgen: reading\.\.\. [1-9]\d*\.\d sESC\[\?7h)+\rESC\[Kdone$/,
  );
});

it.concurrent("shows nothing off a terminal", async () => {
  expect(await blockedRun(false, 1800)).toBe("done");
});

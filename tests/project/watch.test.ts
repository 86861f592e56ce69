import fs from "node:fs";
import path from "node:path";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { Disk } from "../../src/disk/disk.js";
import { Watcher } from "../../src/project/watch.js";
import { makeProject, writeFiles } from "../support/project.js";

const soon = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 });

/** Watches a build that joins the files of src/, and fails on the word "bad". */
async function watching(afterReading = () => {}) {
  const cwd = makeProject({ "src/a.ts": "1" });
  const seen = [];
  const rebuild = async () => {
    const disk = new Disk();
    const src = path.join(cwd, "src");
    const text = disk
      .list(src)
      .files.map((name) => disk.read(path.join(src, name)))
      .join("");
    afterReading(cwd, text);
    if (text.includes("bad")) throw new Error("failed");
    seen.push(text);
    return [disk.inputs];
  };
  const watcher = new Watcher({ cwd, rebuild, onError: (error) => seen.push(error.message) });
  onTestFinished(() => watcher.close());
  await watcher.start();
  const after = async (files, expected) => {
    writeFiles(cwd, files);
    await soon(() => expect(seen.at(-1)).toBe(expected));
  };
  return { cwd, seen, after };
}

afterEach(() => vi.restoreAllMocks());

it("follows edits, new files, a failure, and a folder that is made again", async () => {
  const { cwd, after } = await watching();
  await after({ "src/a.ts": "2" }, "2");
  await after({ "src/b.ts": "3" }, "23");
  await after({ "src/b.ts": "bad" }, "failed");
  await after({ "src/b.ts": "4" }, "24");
  fs.rmSync(path.join(cwd, "src"), { recursive: true });
  await after({ "src/c.ts": "5" }, "5");
  await after({ "src/c.ts": "6" }, "6");
});

it("runs for a new configuration, and not for other files or an identical save", async () => {
  const { cwd, seen, after } = await watching();
  writeFiles(cwd, { "src/notes.txt": "x", "src/a.ts": "1" });
  await new Promise((resolve) => setTimeout(resolve, 100));
  expect(seen).toEqual(["1"]);
  writeFiles(cwd, { "toolgen.config.json": {} });
  await soon(() => expect(seen).toEqual(["1", "1"]));
  await after({ "src/a.ts": "2" }, "2");
});

it("does not lose a save made during a run", async () => {
  const { after } = await watching((cwd, text) => text === "1" && writeFiles(cwd, { "src/a.ts": "2" }));
  await after({}, "2");
});

it("polls where the system gives no file events", async () => {
  vi.spyOn(fs, "watch").mockImplementation(() => {
    throw new Error("ENOSPC: System limit for number of file watchers reached");
  });
  const { after } = await watching();
  await new Promise((resolve) => setTimeout(resolve, 20));
  await after({ "src/a.ts": "2" }, "2");
});

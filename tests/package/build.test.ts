import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { makeProject, repository, run } from "../support/project.js";

const dist = path.join(repository, "dist");
const ENTRIES = ["toolgen", "toolgen/runtime", "toolgen/mcp", "toolgen/compiler"];

test("outside the page, dist holds only our own source, so users get each package's fixes", () => {
  const code = fs.readdirSync(dist, { recursive: true }).filter((file) => /^(?!ui\b).*\.js$/.test(file));
  // esbuild heads the code of each file that it takes in with that file's path.
  const sources = code.flatMap(
    (file) => fs.readFileSync(path.join(dist, file), "utf8").match(/^\/\/ \S+\.\w+$/gm) ?? [],
  );
  expect(sources).toContain("// src/validate/validator.ts");
  expect(sources.filter((line) => !/^\/\/ (src\/|config\.schema\.json$)/.test(line))).toEqual([]);
});

test("the page is at most 1 MB, and has the licence of every package in it", () => {
  const page = path.join(dist, "ui");
  const sizes = fs.readdirSync(page).map((file) => fs.statSync(path.join(page, file)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(1_000_000);
  const licences = fs.readFileSync(path.join(page, "licenses.txt"), "utf8").split(/^-{80}$/m);
  expect(licences.map((text) => text.trim().split(" ")[0])).toEqual(
    expect.arrayContaining(["preact", "@preact/signals-core", "@codemirror/view", "@lezer/common", "style-mod"]),
  );
  expect(licences.filter((text) => !/Permission is hereby granted/.test(text))).toEqual([]);
});

test("the require entries have the exports of the import entries, where require cannot load an ES module", async () => {
  const cwd = makeProject({
    "both.cjs": `const names = (entry) => Object.keys(entry).sort();
      Promise.all(${JSON.stringify(ENTRIES)}.map(async (name) => [names(require(name)), names(await import(name))]))
        .then((pairs) => console.log(JSON.stringify(pairs)));`,
  });
  const { stdout, stderr } = await run(process.execPath, ["--no-experimental-require-module", "both.cjs"], { cwd });
  expect(stderr).toBe("");
  const pairs = JSON.parse(stdout);
  expect(pairs.map(([required]) => required)).toEqual(pairs.map(([, imported]) => imported));
  expect(pairs.flat(2)).toEqual(expect.arrayContaining(["tool", "createToolset", "serveStdio", "generate"]));
});

import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { makeProject, repository, run } from "../support/project.js";

const dist = path.join(repository, "dist");
const ENTRIES = ["toolgen", "toolgen/runtime", "toolgen/mcp", "toolgen/compiler"];

test("dist holds our own source and nothing else, so users get each package's fixes", () => {
  const code = fs.readdirSync(dist, { recursive: true }).filter((file) => file.endsWith(".js"));
  // esbuild heads the code of each file that it takes in with that file's path.
  const sources = code.flatMap(
    (file) => fs.readFileSync(path.join(dist, file), "utf8").match(/^\/\/ \S+\.\w+$/gm) ?? [],
  );
  expect(sources).toContain("// src/validate/validator.ts");
  expect(sources.filter((line) => !/^\/\/ (src\/|config\.schema\.json$)/.test(line))).toEqual([]);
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

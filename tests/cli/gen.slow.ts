import fs from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { installCopy, TSCONFIG, toolSource } from "../support/install-copy.js";
import { makeProject, writeFiles } from "../support/project.js";

it("distrusts the cache of another version or build of toolgen", async () => {
  const installed = installCopy();
  const cwd = makeProject({ "tsconfig.json": TSCONFIG, "src/a.ts": toolSource("alpha") });
  const compiles = async () => {
    const { code, stderr } = await installed.toolgen(["gen"], { cwd, env: { NODE_DEBUG: "esm" } });
    expect(code).toBe(0);
    return stderr.includes("dist/chunks/reader-");
  };
  expect([await compiles(), await compiles()]).toEqual([true, false]);
  const manifest = JSON.parse(fs.readFileSync(path.join(installed.folder, "package.json"), "utf8"));
  writeFiles(installed.folder, { "package.json": { ...manifest, version: "99.0.0" } });
  expect([await compiles(), await compiles()]).toEqual([true, false]);
  fs.appendFileSync(path.join(installed.folder, "dist/compiler.js"), "\n");
  expect(await compiles()).toBe(true);
});

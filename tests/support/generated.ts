import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { generate } from "../../src/generate/generate.js";
import { makeProject, tsc } from "./project.js";

const compilerOptions = {
  strict: true,
  module: "nodenext",
  target: "es2023",
  lib: ["es2023", "dom"],
  types: [],
  skipLibCheck: true,
  experimentalDecorators: true,
  useDefineForClassFields: false,
  rootDir: ".",
  outDir: "dist",
};

/** Generates a project's module, compiles the project with the real compiler, and imports what that wrote. */
export async function generated(files, packages) {
  const cwd = makeProject({ "tsconfig.json": { compilerOptions }, ...files }, { packages });
  const { ok, findings } = await generate({ cwd, module: "tools.gen.ts", out: "tools.json" });
  expect(ok, JSON.stringify(findings.filter(({ severity }) => severity === "error"))).toBe(true);
  expect(await tsc(7, [], { cwd })).toMatchObject({ stdout: "", code: 0 });
  const load = (name) => import(pathToFileURL(path.join(cwd, "dist", `${name}.js`)).href);
  const definitions = JSON.parse(fs.readFileSync(path.join(cwd, "tools.json"), "utf8"));
  return {
    cwd,
    load,
    findings,
    createTools: (await load("tools.gen")).createTools,
    definition: Object.fromEntries(definitions.map((one) => [one.name, one])),
  };
}

export type Generated = Awaited<ReturnType<typeof generated>>;

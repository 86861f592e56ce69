import fs from "node:fs";
import path from "node:path";
import { Project } from "ts-morph";
import { expect, test } from "vitest";
import { BASIC_LIB, BASIC_NAMES } from "../../src/read/load/basic-lib.js";
import { repository } from "../support/project.js";

test("the build holds no copy of the compiler or its library", () => {
  const dist = path.join(repository, "dist");
  const files = fs.readdirSync(dist, { recursive: true }).filter((file) => /\.[cm]?[jt]s$/.test(file));
  const isCopy = (file) =>
    /Cannot find name '\{0\}'|interface ReadonlyArray</.test(fs.readFileSync(path.join(dist, file), "utf8"));
  expect(files.length).toBeGreaterThan(10);
  expect(files.filter(isCopy)).toEqual([]);
});

test("the basic library declares every name that it is trusted with", () => {
  const project = new Project({ useInMemoryFileSystem: true, compilerOptions: { lib: [BASIC_LIB] } });
  project.createSourceFile("empty.ts", "");
  const libraries = project.getProgram().compilerObject.getSourceFiles();
  const declared = new Set(libraries.flatMap((file) => file.statements.map(({ name }) => name?.text)));
  const keywords = ["undefined", "arguments", "const", "intrinsic", "this"];
  expect([...BASIC_NAMES].filter((name) => !declared.has(name))).toEqual(keywords);
});

import fs from "node:fs";
import path from "node:path";
import { Project } from "ts-morph";
import { expect, test } from "vitest";
import { BASIC_NAMES, readBasicLib } from "../../src/read/load/basic-lib.js";
import { repository } from "../support/project.js";

test("the build holds no copy of the compiler or its library", () => {
  const dist = path.join(repository, "dist");
  const files = fs.readdirSync(dist, { recursive: true }).filter((file) => /\.[cm]?[jt]s$/.test(file));
  const isCopy = (file) =>
    /Cannot find name '\{0\}'|interface ReadonlyArray</.test(fs.readFileSync(path.join(dist, file), "utf8"));
  expect(files.length).toBeGreaterThan(10);
  expect(files.filter(isCopy)).toEqual([]);
});

test("the basic library is sound by itself, and declares every name that it is trusted with", () => {
  const project = new Project({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    compilerOptions: { noLib: true },
  });
  const keywords = ["undefined", "arguments", "const", "intrinsic", "this"];
  const file = project.createSourceFile("basic.d.ts", readBasicLib());
  const isDeclared = (name) => file.getInterface(name) ?? file.getTypeAlias(name);
  expect([...BASIC_NAMES, "Float32Array"].filter((name) => !isDeclared(name))).toEqual([...keywords, "Float32Array"]);
  expect(project.getPreEmitDiagnostics().map((fault) => fault.getMessageText())).toEqual([]);
});

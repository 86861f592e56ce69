import fs from "node:fs";
import path from "node:path";
import { Project, ts } from "ts-morph";
import { expect, test } from "vitest";
import { BASIC_LIB, BASIC_NAMES } from "../../src/read/load/basic-lib.js";
import { LIB_FOLDER, readLibFile, ts as shipped } from "../../src/read/typescript.js";
import { repository } from "../support/project.js";

const original = new Project({ useInMemoryFileSystem: true }).getModuleResolutionHost();
const libs = [...new Set(["lib.d.ts", ...ts.libMap.values()])].map((name) => `${LIB_FOLDER}/${name}`);

function withoutComments(text) {
  const file = ts.createSourceFile("lib.d.ts", text, ts.ScriptTarget.ESNext);
  const references = file.libReferenceDirectives.map(({ fileName }) => fileName);
  return `${references}\n${ts.createPrinter({ removeComments: true }).printFile(file)}`;
}

test("the reader's tests run on the compiler that ships, which has no language service", () => {
  expect([shipped.createProgram, shipped.createLanguageService]).toEqual([expect.any(Function), undefined]);
});

test("the library that ships differs from ts-morph's in its comments alone", () => {
  expect(libs.length).toBeGreaterThan(90);
  const differing = libs.filter(
    (file) => withoutComments(readLibFile(file)) !== withoutComments(original.readFile(file)),
  );
  expect(differing).toEqual([]);
});

test("the basic library is sound by itself, and declares every name that it is trusted with", () => {
  const project = new Project({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    compilerOptions: { noLib: true },
  });
  const keywords = ["undefined", "arguments", "const", "intrinsic", "this"];
  const file = project.createSourceFile("basic.d.ts", readLibFile(`${LIB_FOLDER}/${BASIC_LIB}`));
  const isDeclared = (name) => file.getInterface(name) ?? file.getTypeAlias(name);
  expect([...BASIC_NAMES].filter((name) => !isDeclared(name))).toEqual(keywords);
  expect(project.getPreEmitDiagnostics().map((fault) => fault.getMessageText())).toEqual([]);
});

test("the compiler's licence ships with it", () => {
  const notices = fs.readFileSync(path.join(repository, "dist/LICENSES.md"), "utf8");
  expect(notices).toContain(`## TypeScript ${ts.version}`);
  expect(notices).toContain("Apache License");
});

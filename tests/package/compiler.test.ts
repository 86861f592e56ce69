import fs from "node:fs";
import path from "node:path";
import { Project } from "ts-morph";
import { expect, test } from "vitest";
import { NamedLibraries } from "../../src/read/load/libraries.js";
import { repository } from "../support/project.js";

test("the build holds no copy of the compiler or its library", () => {
  const dist = path.join(repository, "dist");
  const files = fs.readdirSync(dist, { recursive: true }).filter((file) => /\.[cm]?[jt]s$/.test(file));
  const isCopy = (file) =>
    /Cannot find name '\{0\}'|interface ReadonlyArray</.test(fs.readFileSync(path.join(dist, file), "utf8"));
  expect(files.length).toBeGreaterThan(10);
  expect(files.filter(isCopy)).toEqual([]);
});

test.each([[[]], [["RequestInit", "Blob", "Intl", "Float32Array"]]])(
  "the libraries' declarations for %j are sound by themselves, and a small part of the whole",
  (names) => {
    const libraries = new NamedLibraries("lib.esnext.d.ts", () => ["lib.dom.d.ts"]);
    for (const name of names) libraries.addUsed(name, "type");
    const compilerOptions = { noLib: true, target: 99 };
    const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true, compilerOptions });
    const texts = libraries.texts().map(([name, text]) => project.createSourceFile(name, text).getFullText());
    for (const name of names) expect(texts.join("\n")).toMatch(new RegExp(`(interface|namespace) ${name}\\b`));
    expect(texts.join("")).not.toContain("interface HTMLElement");
    expect(project.getPreEmitDiagnostics().map((fault) => fault.getMessageText())).toEqual([]);
  },
);

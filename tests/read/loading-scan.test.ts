// The scanner is held to the parser, and to what the compiler itself takes for an import.
import fs from "node:fs";
import path from "node:path";
import { ts } from "ts-morph";
import { expect, test } from "vitest";
import { libDeclares } from "../../src/read/load/ambient.js";
import { declarationsIn } from "../../src/read/load/declarations.js";
import { isModuleText, scanDeclaredNames, scanImports } from "../../src/read/project/scan.js";
import { LIB_FOLDER, readLibFile } from "../../src/read/typescript.js";
import { repository } from "../support/project.js";
import { read, taking } from "../support/read.js";

test.each([
  ['import a, { b } from /* c */ "x"; export * as d from "y"; import "z"', ["x", "y", "z"]],
  ['// import "no"\nconst a = `import "no" ${await import("./x")} from "no"`;', ["./x"]],
  ['import type a = require("x"); const b = require("no"); c.import("./no"); Array.from("no")', ["x"]],
  ['import "x"; const half = 1 / 2;', ["x"]],
  ['const quote = /"/; import "x";', undefined],
])("the imports of %s", (text, specifiers) => {
  expect(scanImports(text, "a.ts")?.map(({ specifier }) => specifier)).toEqual(specifiers);
});

test("in real declarations, the scanner finds every name that the parser does, and tells modules from scripts", () => {
  const folder = path.join(repository, "node_modules/@types/node");
  const files = fs.readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".d.ts"));
  expect(files.length).toBeGreaterThan(50);
  for (const name of files) {
    const text = fs.readFileSync(path.join(folder, name), "utf8");
    const file = ts.createSourceFile(name, text, {
      languageVersion: ts.ScriptTarget.ESNext,
      jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
    });
    const { specifiers, namespaces, others } = scanDeclaredNames(text, name);
    const missed = [];
    const visit = (node) => {
      const declares =
        (ts.isStatement(node) || ts.isVariableDeclaration(node)) &&
        node.name &&
        !(node.flags & ts.NodeFlags.GlobalAugmentation);
      if (declares && ![specifiers, namespaces, others].some((names) => names.has(node.name.text)))
        missed.push(node.name.text);
      node.forEachChild(visit);
    };
    visit(file);
    expect([missed, isModuleText(text, name)], name).toEqual([[], ts.isExternalModule(file)]);
  }
});

test.each([
  ["an import alias", "d.ts", "declare namespace Geo { type Id = 1 }\nimport Id = Geo.Id;\ninterface Order { b: Id }"],
  [
    "an unindented export in a namespace",
    "d.ts",
    "declare module Geo {\nexport type Id = 1;\n}\ninterface Order { b: Geo.Id }",
  ],
  [
    "comments between its keywords",
    "ts",
    "export {}; declare /* a */ global /* b */ { interface /* c */ Order { b: 1 } }",
  ],
  ["a regular expression", "ts", "export const tick = /`/; declare global { interface Order { b: 1 } } // `"],
  ["JSX", "tsx", "export const p = <p>`</p>; declare global { interface Order { b: 1 } } // `"],
  [
    "a second variable",
    "d.ts",
    "declare var a: 0, second: { b: 1 };\ntype Second = typeof second;\ninterface Order extends Second {}",
  ],
])("a global is found in a file with %s", (_, extension, text) => {
  const { tools, reports, loaded } = read({
    "tools.ts": taking("Order"),
    "a.d.ts": "interface Order { a: 1 }",
    [`b.${extension}`]: text,
  });
  expect([reports, tools[0].input.required.toSorted(), loaded]).toEqual([[], ["a", "b"], "narrow"]);
});

test.each(["dom", "webworker", "webworker.importscripts", "scripthost"])(
  "each global of lib.%s is known to need it",
  (lib) => {
    const file = ts.createSourceFile("lib.d.ts", readLibFile(`${LIB_FOLDER}/lib.${lib}.d.ts`), ts.ScriptTarget.ESNext);
    const names = file.statements.flatMap(declarationsIn).map(([name]) => name);
    expect(names.length).toBeGreaterThan(0);
    expect(names.filter((name) => !libDeclares(`lib.${lib}.d.ts`, name))).toEqual([]);
  },
);

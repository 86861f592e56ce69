// The scanner is held to the parser, and to what the compiler itself takes for an import.
import fs from "node:fs";
import path from "node:path";
import { Project, ts } from "ts-morph";
import { expect, test } from "vitest";
import { declarationsIn } from "../../src/read/load/declarations.js";
import { libraryOf, NamedLibraries } from "../../src/read/load/libraries.js";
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

test("in real declarations, the scanner finds every name that needs no import, and tells modules from scripts", () => {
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
      const isImported = ts.isModuleDeclaration(node) && ts.isStringLiteral(node.name) && !ts.isExternalModule(file);
      if (!isImported) node.forEachChild(visit);
      else node.body?.statements.filter((inner) => inner.flags & ts.NodeFlags.GlobalAugmentation).forEach(visit);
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

const libraries = (lib) => [lib, ...libraryOf(lib).references.flatMap(libraries)];

test("each library is cut where the parser ends its statements", () => {
  const hosts = ["dom", "webworker", "webworker.importscripts", "scripthost"].map((name) => `lib.${name}.d.ts`);
  for (const lib of new Set([...libraries("lib.esnext.d.ts"), ...hosts])) {
    const file = ts.createSourceFile(lib, readLibFile(`${LIB_FOLDER}/${lib}`), ts.ScriptTarget.ESNext);
    if (ts.isExternalModule(file)) continue;
    const { statements, declared } = libraryOf(lib);
    const names = file.statements.flatMap(declarationsIn).map(([name]) => name);
    const missed = names.filter((name) => !declared.has(`type ${name}`) && !declared.has(`value ${name}`));
    expect([statements.length, missed], lib).toEqual([file.statements.length, []]);
  }
});

test.each([
  ["Map", 0],
  ["RequestInit", 100_000],
  ["Temporal", 0],
  ["HTMLElement", 2e6],
])("the part of the libraries for %s compiles alone", (name, mostOfDom) => {
  const named = new NamedLibraries("lib.esnext.d.ts", () => ["lib.dom.d.ts"]);
  named.addUsed(name, "type");
  const project = new Project({
    useInMemoryFileSystem: true,
    compilerOptions: { noLib: true, target: ts.ScriptTarget.ESNext },
  });
  for (const [lib, text] of named.texts()) project.createSourceFile(lib, text);
  expect(project.getPreEmitDiagnostics().map((one) => one.getMessageText())).toEqual([]);
  expect(named.texts().some(([, text]) => text.includes(name))).toBe(true);
  expect(new Map(named.texts()).get("lib.dom.d.ts")?.length ?? 0).toBeLessThanOrEqual(mostOfDom);
});

import fs from "node:fs";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { Analyser } from "../../src/project/analyse.js";
import { planForUse } from "../../src/project/plan.js";
import { ProjectReader } from "../../src/read/read-project.js";
import { TSCONFIG, toolSource } from "../support/install-copy.js";
import { makeProject, writeFiles } from "../support/project.js";

const OTHER = 'import { helper } from "./helper.js";\nexport const total = helper + 1;\n';
const FILES = {
  "tsconfig.json": TSCONFIG,
  "src/a.ts": `import type { Code } from "./code.js";\n${toolSource("alpha", { type: "Code" })}`,
  "src/b.ts": toolSource("beta", { type: "Shelf", about: "Look up a record. Then call {@link alpha}." }),
  "src/c.ts": toolSource("gamma"),
  "src/code.ts": 'export type Code = "a" | "b";',
  "src/globals.d.ts": "interface Shelf { /** The row. */ row: number }",
  "src/other.ts": OTHER,
  "src/helper.ts": "export const helper = 1;",
  "node_modules/more/index.d.ts": "export {};\ndeclare global { interface Shelf { /** The bay. */ bay: string } }",
};
const wider = "declare global { interface Shelf { /** The bin. */ bin: string } }";

afterEach(() => vi.restoreAllMocks());

test.each([
  ["a comment in an unrelated file", { "src/other.ts": `// Sums.\n${OTHER}` }, undefined],
  ["code in an unrelated file", { "src/other.ts": `${OTHER}export function more() { return 2; }` }, undefined],
  ["a new import in an unrelated file", { "src/other.ts": `import "./code.js";\n${OTHER}` }, []],
  ["a new unrelated file", { "src/new.ts": OTHER }, []],
  ["one tool", { "src/c.ts": toolSource("gamma", { type: "number" }) }, ["c.ts"]],
  ["a type of one tool", { "src/code.ts": 'export type Code = "a" | "c";' }, ["a.ts"]],
  ["a first mark", { "src/other.ts": OTHER + toolSource("delta") }, ["b.ts", "other.ts"]],
  [
    "the name of a tool that another links to",
    { "src/a.ts": FILES["src/a.ts"].replace("@tool", "@tool first") },
    ["a.ts", "b.ts"],
  ],
  ["a first global", { "src/other.ts": OTHER + wider }, ["a.ts", "b.ts", "c.ts"]],
  [
    "a late import of a package with globals",
    { "src/other.ts": `${OTHER}import /* types */ "more";` },
    ["a.ts", "b.ts", "c.ts"],
  ],
  [
    "a module that becomes a script",
    { "src/helper.ts": "interface Shelf { /** The bin. */ bin: string }" },
    ["a.ts", "b.ts", "c.ts"],
  ],
])("after %s, a new process reads only what the edit can reach", async (_name, edit, expected) => {
  const cwd = makeProject(FILES);
  const analyse = (options = {}) => new Analyser().analyse({ ...planForUse({ cwd }), ...options });
  await analyse();
  expect(fs.readdirSync(path.join(cwd, "node_modules/.cache/toolgen"))).toHaveLength(1);
  writeFiles(cwd, edit);
  const read = vi.spyOn(ProjectReader.prototype, "read");
  const after = await analyse();
  const files = read.mock.contexts.flatMap(({ files }) => files.map(({ file }) => path.basename(file)));
  expect(after.cached ? undefined : files).toEqual(expected);
  const cold = await analyse({ cache: false });
  expect([after.tools, after.findings]).toEqual(JSON.parse(JSON.stringify([cold.tools, cold.findings])));
});

const LIBRARY = {
  "tsconfig.json": TSCONFIG,
  "src/a.ts": `export const seen = {};
${toolSource("alpha")}export interface Row { /** Its number. */ id: number }
export class Client { find(): Row { throw 0; } }`,
  "src/method.ts": `import type { Client } from "./a.js";
interface Session { client(): Client }
interface Page { /** Its size. */ size: number; next(): Session }
${toolSource("method").replace("): string", "): Page")}`,
  "src/row.ts": `import type { Row } from "./a.js";\n${toolSource("row", { type: "Row" })}`,
  "src/same.ts": `import type { alpha } from "./a.js";\n${toolSource("same", { type: "Parameters<typeof alpha>[0]" })}`,
  "src/seen.ts":
    'import { seen } from "./a.js";\n/** Tell what was seen. @tool */\nexport function look() { return seen; }',
};

test.each([
  ["comment", "on the label.", "on the label.\n * @maxLength 9", ["a.ts", "row.ts", "same.ts", "seen.ts"]],
  ["body", "return String", "Object.assign(seen, { a: 1 });\nreturn String", ["a.ts", "row.ts", "same.ts", "seen.ts"]],
  ["signature", "code: string", "code: number", ["a.ts", "method.ts", "row.ts", "same.ts", "seen.ts"]],
  ["body that breaks it", "String(code)", "String(code", ["a.ts", "method.ts", "row.ts", "same.ts", "seen.ts"]],
])("an edit to a tool's %s reaches the files that can show it, and no others", async (_name, from, to, expected) => {
  const cwd = makeProject(LIBRARY);
  const analyse = (options = {}) => new Analyser().analyse({ ...planForUse({ cwd }), ...options });
  await analyse();
  writeFiles(cwd, { "src/a.ts": LIBRARY["src/a.ts"].replace(from, to) });
  const read = vi.spyOn(ProjectReader.prototype, "read");
  const after = await analyse();
  expect(read.mock.contexts.flatMap(({ files }) => files.map(({ file }) => path.basename(file)))).toEqual(expected);
  const cold = await analyse({ cache: false });
  expect([after.tools, after.findings]).toEqual(JSON.parse(JSON.stringify([cold.tools, cold.findings])));
});

const DECORATED = {
  "tsconfig.json": { ...TSCONFIG, compilerOptions: { ...TSCONFIG.compilerOptions, experimentalDecorators: true } },
  "src/limits.ts": "export const MAX = 10;",
  "src/rules.ts": `import { MaxLength } from "class-validator";
import { MAX } from "./limits.js";
import { beta } from "./b.js";
export function Short(): PropertyDecorator { return MaxLength(MAX); }
export function Checked(): PropertyDecorator { return () => { beta(null as never); }; }`,
  "src/a.ts": `import { Checked, Short } from "./rules.js";
export class Mail { /** Where to. */ @Short() to!: string }
export class Reply { /** Who from. */ @Checked() from!: string }
${toolSource("alpha", { type: "Mail" })}${toolSource("answer", { type: "Reply" })}`,
  "src/b.ts": `import { isEmail, MaxLength } from "class-validator";
import { MAX } from "./limits.js";
export class Other { /** Its name. */ @MaxLength(MAX) name!: string }
${toolSource("beta", { type: "Other" })}`,
};

test.each([
  ["src/limits.ts", "10", "20"],
  ["src/b.ts", "String(code)", "String(isEmail(code))"],
])("an edit to %s reaches a tool through the body of its decorator", async (file, from, to) => {
  const cwd = makeProject(DECORATED, { packages: ["class-validator"] });
  const analyse = async (options = {}) => {
    const { tools, loads } = await new Analyser().analyse({ ...planForUse({ cwd }), ...options });
    expect(loads[0].kind).toBe("narrow");
    return JSON.stringify(tools.slice(0, 2));
  };
  const before = await analyse();
  writeFiles(cwd, { [file]: DECORATED[file].replace(from, to) });
  expect(await analyse()).not.toBe(before);
  expect(await analyse()).toBe(await analyse({ cache: false }));
});

test("a file that needs the whole program is read again only after an edit to what it imports", async () => {
  const loose = `import { table } from "./table.js";
/**
 * Look up a row.
 * @tool
 * @param key - Its key.
 */
export function find(key: string) { return { row: table[key], size: table.size }; }`;
  const table = 'import { helper } from "./helper.js";\nexport const table = { size: helper };';
  const cwd = makeProject({ ...FILES, "src/loose.ts": loose, "src/table.ts": table });
  const analyse = () => new Analyser().analyse(planForUse({ cwd }));
  expect((await analyse()).loads[0].kind).toBe("whole");
  writeFiles(cwd, { "src/other.ts": `${OTHER}export const more = 2;` });
  expect((await analyse()).cached).toBe(true);
  writeFiles(cwd, { "src/c.ts": toolSource("gamma", { type: "number" }) });
  expect((await analyse()).loads[0].kind).toBe("narrow");
  writeFiles(cwd, { "src/helper.ts": 'export const helper = "large";' });
  expect((await analyse()).tools.find(({ name }) => name === "find").output.properties.size.type).toBe("string");
});

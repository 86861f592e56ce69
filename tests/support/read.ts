import path from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { expect } from "vitest";
import { Reader } from "../../src/read/reader.js";
import { makeProject } from "./project.js";

const reader = new Reader();
const ajv = addFormats(new Ajv2020({ ownProperties: true, strictTuples: false, allowMatchingProperties: true }));
ajv.addVocabulary([
  "x-toolgen-native",
  "x-toolgen-omit",
  "x-toolgen-open",
  "x-toolgen-strip",
  "x-toolgen-schema-default",
  "x-toolgen-computed-default",
  "x-toolgen-enforces",
  "x-toolgen-class",
]);

const withoutVerdictMarks = (key, value) => (/^x-toolgen-(?:enforces|class)$/.test(key) ? undefined : value);

/** Each project that has been read. `every-way.ts` takes them from here. */
export const projectsRead = new Map();

export const TSCONFIG = { compilerOptions: { strict: true, module: "nodenext", lib: ["es2023", "dom"], types: [] } };

/** The source of one tool, `f`, whose lone parameter has the type. */
export const taking = (type, head = "") => `${head}\n/** @tool */ export function f(args: ${type}) {}`;

/** A check of values against a schema, by an independent validator. */
export function validator(schema) {
  return ajv.compile(schema);
}

/**
 * Reads a folder both narrowly and as a whole program, and insists that the two agree and that every schema compiles.
 * `loaded` says whether the narrow read had to fall back on the whole program.
 */
export function readFolder(folder, options = {}, earlier = undefined) {
  const result = reader.read({ root: folder, ...options }, earlier);
  const whole = reader.read({ root: folder, ...options, full: true });
  expect(JSON.stringify(result.tools, null, 1)).toBe(JSON.stringify(whole.tools, null, 1));
  expect(result.reports).toEqual(whole.reports);
  projectsRead.set(JSON.stringify([folder, options]), {
    folder,
    options,
    label: expect.getState().currentTestName ?? folder,
  });
  for (const { input, output } of result.tools) for (const schema of [input, output ?? {}]) ajv.compile(schema);
  // Which keywords a library judges is tested by running calls.
  const shown = (tool) =>
    tool.handler.schemas ? { ...tool, input: JSON.parse(JSON.stringify(tool.input, withoutVerdictMarks)) } : tool;
  return {
    ...result,
    runnable: result.tools,
    tools: result.tools.map(shown),
    folder,
    loaded: result.loads.some(({ kind }) => kind === "whole") ? "whole" : "narrow",
    rules: result.reports.map(({ rule }) => rule),
    places: result.reports.map(
      ({ rule, file, line, column }) => `${rule} ${path.relative(folder, file)}:${line}:${column}`,
    ),
    tool: Object.fromEntries(result.tools.map((tool) => [tool.name, shown(tool)])),
  };
}

/** Reads a project made of `files`, or of one `tools.ts` with the given text. */
export function read(files, { packages, ...options } = {}) {
  const all = { "tsconfig.json": TSCONFIG, ...(typeof files === "string" ? { "tools.ts": files } : files) };
  const present = Object.fromEntries(Object.entries(all).filter(([, content]) => content !== undefined));
  return readFolder(makeProject(present, { packages }), options);
}

/** The one tool of a project that must give no report. */
export function readOne(files, options) {
  const { tools, reports } = read(files, options);
  expect(reports).toEqual([]);
  expect(tools).toHaveLength(1);
  return tools[0];
}

/** Reads each type as the parameter `value` of a tool of its own, all in one program. */
export function readTypes(types, declarations = "", options = {}) {
  const tools = types.map((type, index) => `/** @tool */\nexport function t${index}(value: ${type}, other: 0) {}`);
  const result = read(`import type { Int } from "toolgen";\n${declarations}\n${tools.join("\n")}`, options);
  return types.map((_, index) => ({
    schema: result.tool[`t${index}`].input.properties.value,
    input: result.tool[`t${index}`].input,
    reports: result.reports.filter(({ tool }) => tool === `t${index}`),
  }));
}

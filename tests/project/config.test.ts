import fs from "node:fs";
import path from "node:path";
import { Ajv } from "ajv";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { rules } from "../../src/model/rules.js";
import { hasStrictMode } from "../../src/model/target-names.js";
import { loadConfig } from "../../src/project/config.js";
import { checkConfig } from "../../src/project/config-check.js";
import { parseSettings } from "../../src/syntax/jsonc.js";
import { targetNames, targets } from "../../src/targets/index.js";
import { makeProject, repository } from "../support/project.js";

const load = (content) => loadConfig({ cwd: makeProject({ "toolgen.config.json": content }) });

describe("finding the configuration", () => {
  const root = makeProject({
    "toolgen.config.json": { include: ["src\\tools"], outputs: [{ file: "out/a.json" }], module: "./m.ts" },
    "src/deep/a.ts": "",
    "packages/a/package.json": {},
    "vendor/repo/.git/HEAD": "",
    "other/c.json": { project: "tsconfig.x.json" },
  });

  it("goes up from the working folder, and resolves paths from the file", () => {
    expect(loadConfig({ cwd: path.join(root, "src/deep") })).toMatchObject({
      root,
      include: [path.join(root, "src/tools")],
      outputs: [{ file: path.join(root, "out/a.json") }],
      module: path.join(root, "m.ts"),
    });
  });

  it.each(["packages/a", "vendor/repo"])("stops at the root of %s", (folder) => {
    const cwd = path.join(root, folder);
    expect(loadConfig({ cwd })).toEqual({ root: cwd });
  });

  it("takes --config, which must exist", () => {
    expect(loadConfig({ cwd: root, config: "other/c.json" }).project).toBe(path.join(root, "other/tsconfig.x.json"));
    expect(() => loadConfig({ cwd: root, config: "no.json" })).toThrow("cannot read no.json: there is no such file");
  });
});

describe("reading it", () => {
  const text = '{\r\n  // Größe\r\n  "$schema": "x", /* b */ "maxWarnings": 3,\r\n}\r\n';

  it.each([
    ["comments and trailing commas", text],
    ["a BOM", `\uFEFF${text}`],
    ["UTF-16 LE", Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["UTF-16 BE", Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
    ["UTF-16 without a BOM", Buffer.from(text, "utf16le")],
  ])("tolerates %s", (_name, content) => {
    expect(load(content).maxWarnings).toBe(3);
  });

  it("takes an empty file as no settings", () => {
    expect(Object.keys(load("// later\n"))).toEqual(["source", "root"]);
  });

  it.each([
    ['{\n  "stict": true\n}', "toolgen.config.json:2:3: stict: unknown; did you mean strict?"],
    ['{"output": []}', "did you mean outputs?"],
    ['{"target": "mcp"}', 'write "outputs": [{ "file"'],
    ['{"tsconfig": "a"}', "did you mean project?"],
    ['{"outputs": [{"file": "a", "taget": "mcp"}]}', "1:28: outputs[0].taget: unknown; did you mean target?"],
    ['{"outputs": [{"file": "a", "target": "gemni"}]}', 'did you mean "gemini"?'],
    ['{"outputs": [{"file": "a"}, {}]}', "1:29: outputs[1].file: missing; use a path"],
    ['{"out": 1, "outputs": [], "a b": 1}', '1:27: ["a b"]: unknown'],
    ['{"include": "src"}', 'include: got "src"; use an array'],
    ['{"include": []}', "include: got 0 items; use at least 1"],
    ['{"strict": "true"}', 'strict: got "true"; use true or false'],
    ['{"rules": {"untyped-valeu": "off"}}', "1:12: rules.untyped-valeu: unknown; did you mean untyped-value?"],
    ['{"rules": {"untyped-value": "warn"}}', 'use "error", "warning", "info" or "off"'],
    ['{"rules": {"unresolved-type": "off"}}', "unresolved-type is always an error"],
    ['{"__proto__": {"strict": true}}', "__proto__: unknown"],
    ['{"strict": true,\n "strict": false}', '2:2: the key "strict" is repeated'],
    ["{}\n{}", "2:1: a second value follows the first"],
    [Buffer.from("// Größe\n{}", "latin1"), "cannot read toolgen.config.json: its text is neither UTF-8 nor UTF-16"],
    ["null", "the configuration: got null; use an object"],
    ['{"strict": true\n "module": "a.ts"}', "toolgen.config.json:2:2: not valid JSON: a comma is missing"],
    ["{'strict': true}", "1:2: not valid JSON: JSON has no single quotes"],
    ['{"module": "src\\gen.ts"}', "write a backslash as \\\\, or in a path as /"],
    ['{"module": "src\\tools.ts"}', 'got "src\\tools.ts"; use a path, with / between its folders'],
    ["[".repeat(100_000), "nested more than 256 levels"],
  ])("explains mistake %#", (content, message) => {
    expect(() => load(content)).toThrow(message);
  });

  it("reports every mistake at once", () => {
    expect(() => load({ a: 1, tokenBudget: 0 })).toThrow(/a: unknown.*\n.*tokenBudget: got 0; use at least 1/);
  });
});

describe("config.schema.json", () => {
  const schema = JSON.parse(fs.readFileSync(path.join(repository, "config.schema.json"), "utf8"));
  const validate = new Ajv().compile(schema);
  const agree = (config) =>
    expect(checkConfig(parseSettings(JSON.stringify(config), "c")).length === 0, JSON.stringify(config)).toBe(
      validate(config),
    );
  const scalars = [
    true,
    false,
    null,
    0,
    1,
    -1,
    1.5,
    "",
    "a",
    "a\tb",
    "snake_case",
    "off",
    "error",
    "warning",
    "info",
    ...targetNames,
  ];

  it("names every rule and target, and lets no fixed rule be lowered", () => {
    const kinds = Object.entries(rules).map(([name, { fixed }]) => [
      name,
      { $ref: `#/definitions/${fixed ? "fixed" : "severity"}` },
    ]);
    expect(schema.properties.rules.properties).toEqual(Object.fromEntries(kinds));
    expect(schema.properties.outputs.items.properties.target.enum).toEqual(Object.keys(targets));
  });

  it("is read by the loader as by Ajv, on each key and rule", () => {
    for (const value of scalars) {
      for (const key of Object.keys(schema.properties))
        for (const form of [value, [value], [], {}]) agree({ [key]: form });
      for (const rule of [...Object.keys(rules), "other"]) agree({ rules: { [rule]: value } });
    }
  });

  it("is read by the loader as by Ajv, on random outputs", () => {
    const value = fc.constantFrom(...scalars);
    const output = fc.record({ file: value, target: value, strict: value }, { requiredKeys: [] });
    fc.assert(
      fc.property(fc.array(output, { maxLength: 2 }), (outputs) => void agree({ outputs })),
      { seed: 1, numRuns: 1000 },
    );
    agree({ outputs: [{ file: "a", other: 1 }] });
  });
});

it("knows the targets and their strict modes without loading them", () => {
  expect(targetNames.map((name) => [name, hasStrictMode(name)])).toEqual(
    Object.entries(targets).map(([name, target]) => [name, target.strict !== undefined]),
  );
});

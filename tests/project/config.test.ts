import fs from "node:fs";
import path from "node:path";
import { Ajv } from "ajv";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { rules } from "../../src/model/rules.js";
import { loadConfig } from "../../src/project/config.js";
import { checkConfig } from "../../src/project/config-check.js";
import { hasStrictMode } from "../../src/project/plan.js";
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
    ['{\n  "stict": true\n}', 'toolgen.config.json:2:3: unknown key "stict". Did you mean "strict"?'],
    ['{"output": []}', 'Did you mean "outputs"?'],
    ['{"target": "mcp"}', 'Write "outputs": [{ "file"'],
    ['{"outputs": [{"file": "a", "taget": "mcp"}]}', '1:28: unknown key "outputs[0].taget". Did you mean "target"?'],
    ['{"outputs": [{"file": "a", "target": "gemni"}]}', 'Did you mean "gemini"?'],
    ['{"outputs": [{}]}', '"outputs[0]" needs a "file"'],
    ['{"include": "src"}', '"include" must be a list such as ["src/tools"], not "src"'],
    ['{"strict": "true"}', '"strict" must be true or false, not "true"'],
    ['{"rules": {"untyped-valeu": "off"}}', 'unknown rule "untyped-valeu". Did you mean "untyped-value"?'],
    ['{"rules": {"untyped-value": "warn"}}', 'Did you mean "warning"?'],
    ['{"rules": {"unresolved-type": "off"}}', '"unresolved-type" is always an error'],
    ['{"__proto__": {"strict": true}}', 'unknown key "__proto__"'],
    ['// c\n{"__proto__": {"strict": true}}', 'unknown key "__proto__"'],
    ['{"strict": true,\n "strict": false}', '2:2: the key "strict" is repeated'],
    [Buffer.from("// Größe\n{}", "latin1"), "cannot read toolgen.config.json: its text is neither UTF-8 nor UTF-16"],
    ["null", "the configuration must be an object"],
    ['{"strict": true\n "module": "a.ts"}', "toolgen.config.json:2:2: a comma is missing"],
    ["{'strict': true}", "1:2: this is not JSON; keys and text need straight double quotes"],
    ['{"module": "src\\gen.ts"}', "a backslash must be doubled"],
    ['{"module": "src\\tools.ts"}', "a backslash must be doubled"],
    ["[".repeat(100_000), "nested too deeply"],
  ])("explains mistake %#", (content, message) => {
    expect(() => load(content)).toThrow(message);
  });

  it("reports every mistake at once", () => {
    expect(() => load({ a: 1, tokenBudget: 0 })).toThrow(/unknown key "a".*\n.*"tokenBudget" must be/);
  });
});

describe("config.schema.json", () => {
  const schema = JSON.parse(fs.readFileSync(path.join(repository, "config.schema.json"), "utf8"));
  const validate = new Ajv().compile(schema);
  const agree = (config) => expect(checkConfig(config).length === 0, JSON.stringify(config)).toBe(validate(config));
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

  it("names the loader's keys, rules and targets", () => {
    const [{ message }] = checkConfig({ zzzzzz: 1 });
    expect(message).toContain(`Use one of: ${Object.keys(schema.properties).join(", ")}.`);
    expect(Object.keys(schema.properties.rules.properties).sort()).toEqual(Object.keys(rules).sort());
    expect(schema.properties.outputs.items.properties.target.enum).toEqual(Object.keys(targets));
  });

  it("agrees with the loader on each key and rule", () => {
    for (const value of scalars) {
      for (const key of Object.keys(schema.properties))
        for (const form of [value, [value], [], {}]) agree({ [key]: form });
      for (const rule of [...Object.keys(rules), "other"]) agree({ rules: { [rule]: value } });
    }
  });

  it("agrees with the loader on random outputs", () => {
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

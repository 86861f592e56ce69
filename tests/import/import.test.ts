import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { diff } from "../../src/diff/diff.js";
import { importDefinitions } from "../../src/import/import.js";
import { makeProject, toolgen, tsc } from "../support/project.js";

const TSCONFIG = {
  compilerOptions: { strict: true, module: "nodenext", lib: ["es2022"], types: [], skipLibCheck: true },
};
const closed = (properties, required = []) => ({ type: "object", properties, required, additionalProperties: false });
const tool = (name, inputSchema, more) => ({ name, description: "Fire the kiln.", inputSchema, ...more });
const lost = ({ findings }) => findings.filter(({ rule }) => rule === "lost-on-import");

/** Imports, compiles with the real compiler, runs gen, and compares. */
async function roundTrip(tools) {
  const imported = await importDefinitions(JSON.stringify(tools), "<stdin>");
  const cwd = makeProject({
    "tools.ts": imported.source,
    "tsconfig.json": TSCONFIG,
    "toolgen.config.json": imported.needsStrip ? { unknownKeys: "strip" } : {},
  });
  expect(await tsc(7, ["--noEmit"], { cwd })).toMatchObject({ code: 0, stdout: "" });
  const { code, stdout, stderr } = await toolgen(["gen"], { cwd });
  expect(code, stdout + stderr).toBe(0);
  const generated = fs.readFileSync(path.join(cwd, "tools.json"), "utf8");
  return { ...imported, generated: JSON.parse(generated), changes: diff(JSON.stringify(tools), generated).changes };
}

test("the code has named types, tags and a body that throws, and a shape that recurs has one name", async () => {
  const address = closed({ street: { type: "string" }, city: { type: "string" } }, ["city"]);
  const cone = { type: "integer", description: "How hot.", minimum: 1, maximum: 10, default: 6 };
  const { source, changes, needsStrip } = await roundTrip([
    tool("kiln-fire", closed({ cone, mode: { type: "string", enum: ["fast", "slow"] }, address }, ["mode"]), {
      annotations: { destructiveHint: true },
      outputSchema: { type: "object", properties: { hours: { type: "number" } }, required: ["hours"] },
    }),
    tool("ship", closed({ address }, ["address"])),
  ]);
  expect({ changes, needsStrip }).toEqual({ changes: [], needsStrip: false });
  for (const part of ["@tool kiln-fire", "@destructive", "@minimum 1", "@default 6", '"fast" | "slow"', "throw new"])
    expect(source).toContain(part);
  expect(source).toContain("function kilnFire(args: KilnFireArgs): Promise<KilnFireResult>");
  expect(source.match(/street/g)).toHaveLength(1);
});

test("any name or text survives", async () => {
  const texts = ["a */ b", "@tool x", "see {@link y}\n@default 3", "back\\slash \\@", "`${x}`", "= 1", "a \u202e b"];
  const names = ["default", "2fa", "a.b", "Promise", "Int", "constructor", "a-b"];
  const tools = names.map((name, at) => ({
    ...tool(name, closed({ [name]: { type: "string", description: texts[at] }, "*/": { const: texts[at] } })),
    description: texts[at],
    title: texts[at],
  }));
  const { changes, generated } = await roundTrip(tools);
  expect(changes).toEqual([]);
  for (const { name, title, description } of tools)
    expect(generated.find((one) => one.name === name)).toMatchObject({ title, description });
});

test("what TypeScript cannot say is named at its place, and in the code", async () => {
  const result = await roundTrip([tool("fire", closed({ cone: { type: "integer", not: { const: 13 } } }))]);
  expect(lost(result)).toMatchObject([{ tool: "fire", path: "cone" }]);
  expect(result.source).toContain("// Differs from the original at cone");
});

test("random schemas come back from gen with no change", async () => {
  const text = fc.constantFrom("Plain.", "a */ b", "@min 1", "Two\nlines.", "- one\n- two", "émoji 😀");
  const name = fc.constantFrom("a", "b", "default", "two words", "0", "type", "a/b");
  const leaf = fc.constantFrom(
    { type: "string" },
    { type: "string", minLength: 1, maxLength: 9 },
    { type: "string", pattern: "^[a-z*/]+ @x$" },
    { type: "string", format: "date-time" },
    { type: "string", enum: ["a", "b c"], default: "a" },
    { type: "integer", minimum: 0, default: 3 },
    { type: "number", exclusiveMaximum: 1.5, multipleOf: 0.5 },
    { type: "boolean", default: false },
    { type: ["string", "null"] },
    { enum: [1, "a", null] },
    { const: 7 },
  );
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      leaf,
      tie("object"),
      tie("value").map(({ default: _, ...items }) => ({ type: "array", items, minItems: 1 })),
      tie("value").map(({ default: _, ...values }) => ({ type: "object", additionalProperties: values })),
      tie("object").map((one) => ({ anyOf: [one, { type: "string", maxLength: 3 }, { type: "null" }] })),
    ),
    object: fc
      .uniqueArray(fc.tuple(name, tie("value"), fc.boolean(), fc.option(text)), {
        minLength: 1,
        maxLength: 3,
        selector: ([key]) => key,
      })
      .map((members) =>
        closed(
          Object.fromEntries(
            members.map(([key, of, , description]) => [key, { ...of, ...(description && { description }) }]),
          ),
          members.filter(([, of, isRequired]) => isRequired && of.default === undefined).map(([key]) => key),
        ),
      ),
  }));
  const result = await roundTrip(
    fc.sample(object, { seed: 24, numRuns: 150 }).map((input, at) => tool(`t${at}`, input)),
  );
  expect(result.changes).toEqual([]);
  expect(lost(result)).toEqual([]);
});

test("the command says when to strip unknown keys, and overwrites nothing", async () => {
  const cwd = makeProject({ "old.json": [tool("fire", { type: "object", properties: { cone: { type: "number" } } })] });
  const run = () => toolgen(["import", "old.json", "--out", "src/tools.ts"], { cwd });
  expect(await run()).toMatchObject({ code: 0, stderr: expect.stringContaining('set "unknownKeys": "strip"') });
  fs.writeFileSync(path.join(cwd, "src/tools.ts"), "mine");
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining("overwrites nothing") });
  expect(fs.readFileSync(path.join(cwd, "src/tools.ts"), "utf8")).toBe("mine");
});

test("in a project that strips unknown keys, a closed definition is named as changed", async () => {
  const text = JSON.stringify([tool("fire", closed({ cone: { type: "number" } }))]);
  expect(lost(await importDefinitions(text, "<stdin>", true))).toMatchObject([{ tool: "fire" }]);
});

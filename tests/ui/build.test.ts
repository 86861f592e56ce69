import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { generate } from "../../src/generate/generate.js";
import { hasStrictMode, targetNames } from "../../src/model/target-names.js";
import { buildDraft } from "../../src/ui/build.js";
import { ITEM_TYPES, PARAMETER_TYPES } from "../../src/ui/draft.js";
import { makeProject, tsc } from "../support/project.js";
import { TSCONFIG } from "../support/read.js";

const MCP = { target: "mcp", strict: false };
const DIALECTS = targetNames.flatMap((target) =>
  (hasStrictMode(target) ? [false, true] : [false]).map((strict) => ({ target, strict })),
);

// Whatever means something in a comment, in a string or in Markdown.
const PIECES = [
  ...["Find the parcel.", "word", "é", "😀", " ", " ", "  ", "\n", "\n\n", "\r\n", "\t", "\u2028", "\u00a0", ",", "-"],
  ...[
    "*/",
    "/*",
    "*",
    "/",
    "\\",
    "@",
    "@param x",
    "@tool",
    "@default 1",
    "a@b.c",
    "{@link Date}",
    "{@code x}",
    "{",
    "}",
  ],
  ...["`", "```", "~~~", '"', "'", "<b>", "&amp;", "#", "- item", "1. ", "|", "$&", "${", "Returns:"],
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 7 }).map((pieces) => pieces.join(""));
const NAMES = [
  "city",
  "user-id",
  "class",
  "args",
  "1",
  "0",
  "two words",
  "é",
  'a"b',
  "a/b~",
  "constructor",
  "$ref",
  "@type",
];
const numbers = fc.array(fc.constantFrom("0", "1", "-3", "20", "2.5", "1e3", "1e21", "-0", "x"), { maxLength: 4 });
const parameter = fc.record({
  name: fc.constantFrom(...NAMES, "type", "signal", "length", ""),
  type: fc.constantFrom(...PARAMETER_TYPES),
  itemType: fc.constantFrom(...ITEM_TYPES),
  required: fc.boolean(),
  description: text,
  values: fc.oneof(
    fc.constant(""),
    numbers.map((values) => values.join(", ")),
    fc.array(text, { maxLength: 3 }).map((values) => values.join(",")),
  ),
});
const anyDraft = fc.record({
  name: fc.constantFrom("find_parcel", "findParcel", "Find-Parcel", "_", "delete", "x"),
  description: text,
  parameters: fc.array(parameter, { maxLength: 4 }),
});

const row = (name, more = {}) => ({
  ...{ name, type: "string", itemType: "string", required: true, description: "Where the parcel goes.", values: "" },
  ...more,
});
const draftOf = (...parameters) => ({ name: "send", description: "Post a parcel. Returns its code.", parameters });
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === "error");

/** The rules about a whole list. */
const ONLY_IN_GEN = /^(similar|duplicate|too-many)-/;

const rulesOf = (findings) => findings.flatMap(({ rule, path }) => (ONLY_IN_GEN.test(rule) ? [] : `${rule} ${path}`));

/** Runs gen on the functions, each in a file of its own, and gives each definition as a list of one would hold it. */
async function generateFrom(sources, dialect) {
  const files = Object.fromEntries(sources.map((source, at) => [`f${at}.ts`, source]));
  const cwd = makeProject({ "tsconfig.json": TSCONFIG, ...files });
  const { findings } = await generate({ cwd, cache: false, ...dialect });
  const faults = errorsOf({ findings }).map(({ file, message }) => `${message}\n${files[file]}`);
  expect(faults).toEqual([]);
  const definitions = JSON.parse(fs.readFileSync(path.join(cwd, "tools.json"), "utf8")).flatMap(
    (entry) => entry.functionDeclarations?.map((one) => ({ functionDeclarations: [one] })) ?? entry,
  );
  return { findings, texts: definitions.map((definition) => JSON.stringify(definition, null, 2)) };
}

test.each(DIALECTS.map((dialect, seed) => [dialect, seed]))(
  "the function that Build writes generates the definition and the findings that it shows: %j",
  async (dialect, seed) => {
    const built = fc
      .sample(anyDraft, { seed, numRuns: 120 })
      .map((draft, at) => ({ ...draft, name: `${draft.name}${1000 + at}` }))
      .map((draft) => ({ draft, ...buildDraft(draft, dialect) }))
      .filter((one) => errorsOf(one).length === 0);
    expect(built.length).toBeGreaterThan(20);
    // Claude takes only a few strict tools in one request.
    const size = dialect.strict && /anthropic|bedrock/.test(dialect.target) ? 6 : built.length;
    for (let from = 0; from < built.length; from += size) {
      const batch = built.slice(from, from + size);
      const { findings, texts } = await generateFrom(
        batch.map(({ source }) => source),
        dialect,
      );
      for (const { draft, source, definition, findings: shown } of batch) {
        expect(definition.json, source).toBe(texts.find((json) => json.includes(`"name": "${draft.name}"`)));
        const own = findings.filter(({ tool }) => tool === draft.name);
        expect(rulesOf(shown).sort(), source).toEqual(rulesOf(own).sort());
      }
    }
  },
);

test("the function compiles, whatever the names", async () => {
  const drafts = ["delete", "Error", "2fa", "a.b", "", "Int", "Promise"].map((name) => ({
    ...draftOf(...NAMES.map((key) => row(key, { type: "integer" }))),
    name,
  }));
  const files = Object.fromEntries(drafts.map((draft, at) => [`f${at}.ts`, buildDraft(draft, MCP).source]));
  const cwd = makeProject({ "tsconfig.json": TSCONFIG, ...files });
  expect(await tsc(7, ["--noEmit"], { cwd })).toMatchObject({ code: 0, stdout: "" });
});

test.each([
  ...['["a","b"],', '["a", "b"', "('a', 'b')", "[a, b]", "“a”, “b”", "`a` | `b`"].map((typed) => [typed, ["a", "b"]]),
  ["[a], [b]", ["[a]", "[b]"]],
  ["(none), 5'", ["(none)", "5'"]],
])("the allowed values %s are %j", (values, expected) => {
  const { definition } = buildDraft(draftOf(row("to", { values })), MCP);
  expect(JSON.parse(definition.json).inputSchema.properties.to.enum).toEqual(expected);
});

test("a stray quote among the allowed values is marked on its row", () => {
  const { marks } = buildDraft(draftOf(row("to", { values: 'a, b, "c' })), MCP);
  expect(marks.rows[0]).toMatchObject([{ severity: "error", message: expect.stringContaining("stray quote") }]);
});

test("allowed values are split at commas, unless they are quoted", () => {
  const { definition } = buildDraft(draftOf(row("to", { values: 'Leeds, "Hull, East", 7,, Leeds' })), MCP);
  expect(JSON.parse(definition.json).inputSchema.properties.to.enum).toEqual(["Leeds", "Hull, East", "7"]);
});

test("what the form holds and no function could declare is an error", () => {
  const draft = draftOf(row("to"), row("to"), row("weight", { type: "integer", values: "1, 2.5, 9007199254740993" }));
  expect(errorsOf(buildDraft(draft, MCP)).map(({ message }) => message)).toEqual([
    'two parameters are named "to"',
    'the value "2.5" is no integer',
    'the value "9007199254740993" is no integer that JSON holds exactly',
  ]);
});

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readDefinitions } from "../../src/definitions/read-definitions.js";
import { lint } from "../../src/lint/lint.js";
import { CouldNotRun } from "../../src/support/could-not-run.js";
import { parseJsonc } from "../../src/syntax/jsonc.js";
import { exportTools, targetNames } from "../../src/targets/index.js";
import { findingsOf, mcpTool, only } from "../support/lint.js";

const read = (value) => readDefinitions(JSON.stringify(value), "<stdin>");
const schema = { type: "object", properties: { row: { type: "integer" } }, required: ["row"] };
const tool = mcpTool(schema.properties);
const flat = { name: "book_seat", description: "Reserve a place.", parameters: schema };
const chat = { type: "function", function: flat };

describe("containers", () => {
  test.each([
    ["one definition", tool, "mcp"],
    ["an array", [tool], "mcp"],
    ["a tools object", { tools: [tool] }, "mcp"],
    ["a tools/list reply", { jsonrpc: "2.0", id: 1, result: { tools: [tool] } }, "mcp"],
    ["a chat request", { model: "m", messages: [], tools: [chat] }, "openai-chat"],
    ["a request with functions", { model: "m", functions: [flat] }, "openai-chat"],
    ["a batch line", { custom_id: "a", body: { tools: [chat] } }, "openai-chat"],
    ["a namespace", [{ type: "namespace", name: "n", tools: [{ type: "function", ...flat }] }], "openai-responses"],
    ["a Gemini request", { config: { tools: [{ functionDeclarations: [flat] }] } }, "gemini"],
    ["Gemini in snake case", { tools: [{ function_declarations: [flat] }] }, "gemini"],
    [
      "a Converse request",
      { toolConfig: { tools: [{ toolSpec: { name: "book_seat", inputSchema: { json: schema } } }] } },
      "bedrock",
    ],
  ])("%s", (_, value, target) => {
    const { tools, entries, reports } = read(value);
    expect(tools).toMatchObject([{ name: "book_seat", input: { properties: schema.properties } }]);
    expect(entries[0].target).toBe(target);
    expect(reports).toEqual([]);
  });

  test.each(targetNames)("what is exported for %s reads back and has no error", (target) => {
    for (const strict of [false, true]) {
      const { definitions } = exportTools(read(tool).tools, target, { strict });
      expect(read(definitions).entries.map((entry) => entry.target)).toEqual([target]);
      expect(findingsOf(definitions, { strict }).filter((finding) => finding.severity === "error")).toEqual([]);
    }
  });

  test("JSON Lines of definitions are one set, and of requests one set each", () => {
    const duplicates = (value) =>
      lint(`${JSON.stringify(value)}\n\n${JSON.stringify(value)}\n`).findings.filter(
        ({ rule }) => rule === "duplicate-tool",
      );
    expect(duplicates(tool)).toMatchObject([{ line: 3, column: 2, message: expect.stringContaining("<stdin>:1:2") }]);
    expect(duplicates({ tools: [tool] })).toEqual([]);
  });

  test("a bare schema needs no name or description", () => {
    expect(findingsOf(schema)).toMatchObject([{ rule: "missing-parameter-description", path: "row" }]);
  });

  test("built-in tools are skipped, and anything else is named", () => {
    const { builtIns, reports, tools } = read([
      { type: "bash_20250124", name: "bash" },
      { googleSearch: {} },
      7,
      { a: 1 },
      tool,
    ]);
    expect([builtIns.length, tools.length]).toEqual([2, 1]);
    expect(reports.map(({ rule }) => rule)).toEqual(["unknown-shape", "unknown-shape"]);
  });

  test("a list of arguments is read as a schema, each at its own line", () => {
    const listed = {
      name: "book_seat",
      arguments: [
        { name: "row", type: "integer", desc: "From the front." },
        { name: "meal", type: "string", optional: true },
        { name: "row" },
      ],
    };
    expect(read(listed).tools[0].input).toEqual({
      type: "object",
      properties: { row: { type: "integer", description: "From the front." }, meal: { type: "string" } },
      required: ["row"],
    });
    expect(only("missing-parameter-description", listed)).toMatchObject([{ path: "meal", line: 9 }]);
    expect(only("duplicate-parameter", listed)).toMatchObject([{ line: 14 }]);
  });

  test("Gemini's own schema form is read as JSON Schema", () => {
    const rows = {
      type: "ARRAY",
      nullable: true,
      minItems: "1",
      items: { type: "INTEGER", enum: ["1", "2"] },
      description: "Where.",
    };
    const declaration = { ...flat, parameters: { type: "OBJECT", properties: { rows } } };
    expect(read(declaration).tools[0].input.properties.rows).toEqual({
      type: ["array", "null"],
      minItems: 1,
      items: { type: "integer", enum: [1, 2] },
      description: "Where.",
    });
    expect(findingsOf(declaration).filter(({ severity }) => severity !== "info")).toEqual([]);
  });

  test("a definition's own strict flag holds for it alone", () => {
    const value = [{ ...chat, function: { ...flat, name: "a", strict: true } }, chat];
    expect(only("strict-additional-properties", value).map((finding) => finding.tool)).toEqual(["a"]);
    expect(only("strict-additional-properties", value, { strict: true })).toHaveLength(2);
  });

  test("a schema may be left out only where the provider allows it, and never misplaced", () => {
    const { parameters, ...bare } = flat;
    expect(only("missing-input-schema", [chat, { ...bare, name: "b" }])).toEqual([]);
    expect(only("missing-input-schema", bare)).toHaveLength(1);
    expect(only("strict-additional-properties", bare, { strict: true })).toEqual([]);
    const misplaced = { type: "function", function: { ...bare, paramters: parameters } };
    expect(only("missing-input-schema", misplaced)).toMatchObject([{ hint: 'move it to "parameters"' }]);
  });

  test("a part of the wrong kind is reported, and the rest is checked", () => {
    const found = findingsOf({ ...tool, description: ["a"], outputSchema: "{}" }).map(({ rule }) => rule);
    expect(found).toEqual(expect.arrayContaining(["unknown-shape", "invalid-schema", "missing-parameter-description"]));
  });
});

describe("text", () => {
  const clean = JSON.stringify([mcpTool({ café: { type: "list" }, "😀": { type: "string", enum: ["x"] } })], null, 2);
  const utf16 = (text) => Buffer.from(text, "utf16le");

  test.each([
    ["a BOM", Buffer.from(`\uFEFF${clean}`)],
    ["UTF-16LE", utf16(`\uFEFF${clean}`)],
    ["UTF-16BE", utf16(`\uFEFF${clean}`).swap16()],
    ["UTF-16 without a BOM", utf16(clean)],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR", clean.replaceAll("\n", "\r")],
    ["comments", clean.replaceAll("\n", " /* a */ // ``` b\n")],
    ["trailing commas", clean.replace(/(["}\]])\n/g, "$1,\n")],
  ])("%s changes no finding", (_, source) => {
    expect(lint(clean).findings).toHaveLength(4);
    expect(lint(source).findings).toEqual(lint(clean).findings);
  });

  test.each(["```json", "```", "~~~JSONC"])("Markdown with %s keeps the lines of the whole file", (fence) => {
    const markdown = `[Tools](x) {below}\n\`\`\`sh\nls\n\`\`\`\n${fence}\n${clean}\n${fence.slice(0, 3)}\nThat's all.`;
    expect(lint(markdown).findings).toEqual(lint(clean).findings.map((found) => ({ ...found, line: found.line + 5 })));
  });

  test.each([
    ['{\n  "a": 1\n  "b": 2\n}', /3:3: .*comma is missing/],
    [`{"a": 'b'}`, /1:7: .*single quotes/],
    ["{a: 1}", /1:2: .*key a needs double quotes/],
    ['{"a": True}', /1:7: .*write true/],
    ["{“a”: 1}", /1:2: .*typographic/],
    ['{"a":\u00a01}', /1:6: .*U\+00A0/],
    ['{"a": "b\nc"}', /1:7: .*not closed/],
    ['{"a": "\\d"}', /1:7: .*backslash/],
    ['[{"a": 1}', /1:10: .*cut short/],
    ['{"a": [1}', /1:9: .*bracket/],
    ["{},\n{}", /1:3: .*inside \[ and \]/],
    ['{}\n{"a" 1}', /2:6: .*":"/],
    [" // nothing", /empty/],
    [Buffer.from('{\n"caf\xe9": 1}', "latin1"), /cannot read <stdin>: .*save it as UTF-8/],
    [utf16("{}").subarray(0, 3), /neither UTF-8 nor UTF-16/],
    [Buffer.from([0xff, 0xfe, 0, 0, 0x7b, 0, 0, 0]), /UTF-32/],
  ])("broken input %j has its place and cause", (source, message) => {
    expect(() => lint(source)).toThrow(CouldNotRun);
    expect(() => lint(source)).toThrow(message);
  });

  test("limits", () => {
    expect(lint(`${"[".repeat(256)}${"]".repeat(256)}`).findings).toEqual([]);
    expect(() => lint("[".repeat(1_000_000))).toThrow(/1:257: .*256 levels/);
    expect(() => lint(new Uint8Array(64 * 1024 * 1024 + 1))).toThrow(/64 MiB/);
  });

  test("a repeated key is a repeated parameter only under a schema's properties", () => {
    const text = '{"type":"object","properties":{"a":{},\n"a":{},"properties":{"type":"string",\n"type":"string"}}}';
    expect(lint(text).findings.filter(({ rule }) => rule.startsWith("duplicate"))).toMatchObject([
      { rule: "duplicate-parameter", line: 2, column: 1, message: expect.stringContaining("<stdin>:1:32") },
      { rule: "duplicate-key", line: 3, column: 1 },
    ]);
  });

  test("__proto__ is a key like any other", () => {
    const { findings } = lint(
      '{"type":"object","properties":{"__proto__":{"type":"string"}},"required":["constructor"]}',
    );
    expect(findings).toMatchObject([{ path: "__proto__" }, { rule: "unknown-required-property" }]);
  });
});

describe("fuzzing", () => {
  test("the parser agrees with JSON.parse, and each node spans its own text", () => {
    fc.assert(
      fc.property(fc.jsonValue({ stringUnit: "binary" }), fc.nat(2), (value, indent) => {
        const text = JSON.stringify(value, null, indent);
        const check = (node) => {
          expect(node.value).toEqual(JSON.parse(text.slice(node.start, node.end)));
          node.children?.forEach(check);
        };
        const { documents } = parseJsonc(text, "x");
        expect(documents).toMatchObject([{ start: 0, end: text.length }]);
        check(documents[0]);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test("damaged text is read or refused, and nothing else", () => {
    const text = JSON.stringify({ tools: [tool, chat] }, null, 1);
    const piece = fc.constantFrom(
      ..."{}[],:\"'\\\n\r\0 ",
      "/*",
      "*/",
      "//",
      "\n```\n",
      "\uFEFF",
      "\ud800",
      "-",
      "1e",
      "null",
      "",
    );
    fc.assert(
      fc.property(
        fc.array(fc.tuple(fc.nat(text.length), fc.nat(6), piece), { maxLength: 3 }),
        fc.boolean(),
        (cuts, asBytes) => {
          const damaged = cuts.reduce((so, [at, length, put]) => so.slice(0, at) + put + so.slice(at + length), text);
          try {
            lint(asBytes ? Buffer.from(damaged) : damaged, { fix: true, strict: true });
          } catch (error) {
            expect(error).toBeInstanceOf(CouldNotRun);
            expect(() => JSON.parse(damaged)).toThrow();
          }
        },
      ),
      { seed: 2, numRuns: 400 },
    );
  });

  test("any keyword may hold any value, and repairs still settle", () => {
    const key = fc.constantFrom(
      ..."type type properties properties items prefixItems required enum const default examples description $ref $defs anyOf oneOf allOf not if additionalProperties patternProperties pattern minimum maximum nullable name a __proto__ toString".split(
        " ",
      ),
    );
    const leaf = fc.constantFrom(
      null,
      true,
      false,
      0,
      -1.5,
      "",
      "a",
      "object",
      "array",
      "string",
      "dict",
      "list",
      "#",
      "#/$defs/a",
      "#/properties/a",
      "(",
      "One of: a, b (1-5)",
    );
    const { object } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 5, depthIdentifier: "value" },
        leaf,
        tie("object"),
        tie("object"),
        fc.array(tie("value"), { maxLength: 3 }),
      ),
      object: fc.array(fc.tuple(key, tie("value")), { maxLength: 4 }).map(Object.fromEntries),
    }));
    fc.assert(
      fc.property(object, object, fc.constantFrom(...targetNames), (a, b, target) => {
        const input = { type: "object", properties: { a, b } };
        const entries = [
          { name: "a", inputSchema: input, outputSchema: b, annotations: a },
          { name: "b", arguments: [a, b] },
          { functionDeclarations: [{ name: "c", parameters: a }] },
          b,
        ];
        const options = { fix: true, strict: true, target };
        const first = lint(JSON.stringify(entries), options);
        JSON.parse(first.fixed);
        // What a repair changed for the handler is told only by the run that made it.
        const findings = first.findings.filter(({ rule }) => rule !== "dropped-on-convert");
        expect(lint(first.fixed, options)).toEqual({ ...first, findings });
      }),
      { seed: 3, numRuns: 120, examples: [[{ pattern: { toString: null } }, {}, "mcp"]] },
    );
  });
});

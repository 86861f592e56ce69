import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseComment } from "../../src/read/doc/comment.js";
import { toolDoc } from "../../src/read/doc/tool-doc.js";
import { read, readOne } from "../support/read.js";

test("a tool's description is its summary, its remarks and what it returns", () => {
  const tool = readOne(`
    /**
     * Close an issue.
     *
     * - done: finished
     *   and checked
     * @tool close_issue
     * Use it after {@link closeIssue}, like {@link https://example.com | the guide} says. Ask @shop/returns.
     * @returns {object} - The closed
     *   issue.
     * @throws Never shown.
     * @remarks Cannot be undone: see {@link closeIssue | the search} and {@linkcode Other}.
     * @deprecated Use archive.
     * @title Close an issue
     * @idempotent @destructive false @readOnly false
     * @strict false anthropic bedrock
     * @example {"id": 1, "note": "no @default here"}
     * @example
     * \`\`\`json
     * {"id": 2}
     * \`\`\`
     * @example
     * \`\`\`ts
     * @tool
     * closeIssue(3)
     * \`\`\`
     * @example await closeIssue(4)
     */
    export function closeIssue(id: number, note?: string) {}`);
  expect(tool.description).toBe(
    [
      "Close an issue.\n\n- done: finished\n  and checked",
      "Use it after close_issue, like the guide says. Ask @shop/returns.",
      "Cannot be undone: see the search (close_issue) and Other.",
      "Returns: The closed\nissue.",
      "Deprecated: Use archive.",
    ].join("\n\n"),
  );
  expect(tool).toMatchObject({ title: "Close an issue", strictOff: ["anthropic", "bedrock"] });
  expect(tool.annotations).toEqual({ readOnlyHint: false, destructiveHint: false, idempotentHint: true });
  expect(tool.examples).toEqual([{ id: 1, note: "no @default here" }, { id: 2 }]);
});

test("a link names a tool in another file or class by its published name", () => {
  const { tool } = read(
    {
      "a.ts": `/** @tool */ export function findUser() {}\nexport class Shop { /** @tool buy_now */ buy() {} }`,
      "b.ts": `import { findUser as find } from "./a.js";\nfunction buy() {}
        /** After {@link find} or {@link Shop.buy}, not {@link buy}.\n@tool */ export function other() {}`,
    },
    { naming: "snake_case" },
  );
  expect(tool.other.description).toBe("After find_user or buy_now, not buy.");
});

test("tags at the end of a @param text belong to that parameter", () => {
  const { input, examples } = readOne(`
    /**
     * @tool
     * @param size - How many. @minimum 1 @maximum 9 @example 3
     * @param tags Labels,
     *     one each.
     * @minItems 1
     * @uniqueItems
     * @param opts.items[].code - The code. @pattern ^[a-z]+$
     * @param opts.hook - Not for models. @ignore
     * @example {"size": 1}
     */
    export function f(size: number, tags: string[], opts: { items: { code: string }[]; hook?: () => void }) {}`);
  expect(input.properties.size).toEqual({
    type: "number",
    description: "How many.",
    minimum: 1,
    maximum: 9,
    examples: [3],
  });
  expect(input.properties.tags).toMatchObject({ description: "Labels,\none each.", minItems: 1, uniqueItems: true });
  expect(input.properties.opts.properties.items.items.properties.code).toEqual({
    type: "string",
    description: "The code.",
    pattern: "^[a-z]+$",
  });
  expect(Object.keys(input.properties.opts.properties)).toEqual(["items"]);
  expect(examples).toEqual([{ size: 1 }]);
});

describe("a property's tags", () => {
  const table = [
    ["@integer", "number", { type: "integer" }],
    ["@asType integer", "number", { type: "integer" }],
    [
      "@exclusiveMinimum 0 @exclusiveMaximum 1e3 @multipleOf 0.01",
      "number",
      { exclusiveMinimum: 0, exclusiveMaximum: 1000, multipleOf: 0.01 },
    ],
    ["@minimum -5", "number | null", { anyOf: [{ type: "number", minimum: -5 }, { type: "null" }] }],
    ["@minimum 0 @maximum 10", "Percent", { minimum: 5, maximum: 10 }],
    ["@multipleOf 4", "Sixes", { multipleOf: 12 }],
    ["@minLength 1 @maxLength 3 @format email", "string", { minLength: 1, maxLength: 3, format: "email" }],
    ["@pattern /^a\\d+$/", "string", { pattern: "^a\\d+$" }],
    ["@default open", '"open" | "shut"', { default: "open" }],
    ["@example 01234 @example 12345", "string", { examples: ["01234", "12345"] }],
    ["@default true", '"true" | "false"', { default: "true" }],
    [
      "Size.\n * @defaultValue Ten, or the last one used.\n",
      "number",
      { description: "Size.\n\nDefault: Ten, or the last one used." },
    ],
    ["How soon.", "Level", { description: "How soon.\n- 0 = Low\n- 1 = High" }],
    ["@default 'a b'", "string", { default: "a b" }],
    ['@default ["a"]', "string[]", { default: ["a"] }],
    ['@example "a" @example "b"', "string", { examples: ["a", "b"] }],
    ["Old. @deprecated Use new.", "string", { deprecated: true, description: "Old.\n\nDeprecated: Use new." }],
    ["\n * @minimum 1\n * Written below.\n", "number", { minimum: 1, description: "Written below." }],
    [
      'Say `@minimum 1` or 5" or me@minimum.org.',
      "number",
      { description: 'Say `@minimum 1` or 5" or me@minimum.org.' },
    ],
  ];
  const { input } = readOne(`
    /** @minimum 5 @maximum 100 */ type Percent = number;
    enum Level { Low, High }
    /** @multipleOf 6 */ type Sixes = number;
    /** @tool */ export function f(o: { ${table.map(([tags, type], index) => `/** ${tags} */ p${index}?: ${type}`).join("; ")} }) {}`);
  test.each(table.map((row, index) => [...row, input.properties[`p${index}`]]))(
    "%s on %s",
    (_tags, _type, keywords, schema) => {
      expect(schema).toMatchObject(keywords);
    },
  );
});

test("each mistake in a comment is reported at its tag", () => {
  const { places, reports } = read(`/**
 * Does it. Uses @retruns in prose.
 * @tool
 * @minimum 1
 * @readonly
 * @strict false antropic
 * @example {a: 1}
 * @param nmae - Lost.
 * @param name - Kept.
 * @param name - Again.
 * @param o.missing - Lost.
 * @toolgen-ignore no-such-rule
 */
export function f(name: string, o: {
  /** @minimun 1 */ a: number;
  /** @minimum one */ b: number;
  /** @minLength 1 */ c: number;
  /** @maxLength 1 */ d: string[];
  /** @pattern ( */ e: string;
  /** @format emial */ f: string;
  /** @default many */ g: number;
  /** @ignore */ h: number;
  /** @minItems -1 */ i: string[];
  /** @minimum 1 */ j: Date;
}, /** @default 2 */ n = 1) {}`);
  expect(places.toSorted((a, b) => a.split(":")[1] - b.split(":")[1])).toEqual([
    "misspelt-tag tools.ts:2:18",
    "invalid-tag tools.ts:4:4",
    "misspelt-tag tools.ts:5:4",
    "invalid-tag tools.ts:6:4",
    "invalid-tag tools.ts:7:4",
    "unknown-parameter tools.ts:8:4",
    "duplicate-parameter tools.ts:10:4",
    "unknown-parameter tools.ts:11:4",
    "invalid-tag tools.ts:12:4",
    "misspelt-tag tools.ts:15:7",
    ...[16, 17, 18, 19, 20, 21, 22, 23, 24].map((line) => `invalid-tag tools.ts:${line}:7`),
    "invalid-tag tools.ts:25:8",
  ]);
  const hintAt = (line) => reports.find((report) => report.line === line).hint;
  expect([6, 8, 15, 20].map(hintAt)).toEqual([
    "write anthropic",
    "did you mean `name`?",
    expect.stringContaining("write @minimum"),
    "write `@format email`",
  ]);
});

test("an undocumented property takes the comment of its base or of its named type", () => {
  const { input, origins } = readOne(`
    import type { Int } from "toolgen";
    /** An account's id. */ type Id = string;
    /** How soon. */
    enum Urgency { /** Today. */ High = "high", Low = "low", /** Some day. */ Never = "never" }
    interface Base { /** The title. @maxLength 9 */ title: string; /** Set or not. @minimum 1 */ n: number }
    interface Args extends Base {
      title: string;
      from: Id; to?: Id | null;
      urgency: Urgency;
      /** The order. */ order: /** Oldest first. */ "asc" | /** Newest first. */ "desc";
      flags: { [K in keyof Base]: boolean };
      count: Int; /** About count, on its line. */
      at: Date;
    }
    /** @tool */ export function f(args: Args) {}`);
  const described = (schema) =>
    Object.fromEntries(Object.entries(schema.properties).map(([key, { description }]) => [key, description]));
  expect(described(input)).toEqual({
    title: "The title.",
    n: "Set or not.",
    from: "An account's id.",
    to: "An account's id.",
    urgency: 'How soon.\n- "high": Today.\n- "never": Some day.',
    order: 'The order.\n- "asc": Oldest first.\n- "desc": Newest first.',
  });
  expect(input.properties.title.maxLength).toBe(9);
  expect(input.properties.flags.properties.n).toEqual({ type: "boolean" });
  expect(origins["/input/properties/from"].inheritedDescription).toBe(true);
  expect(origins["/input/properties/order"].inheritedDescription).toBeUndefined();
});

test("@toolgen-ignore silences a warning at a property, a type or a tool, and never an error", () => {
  const { reports } = read(`
    /** @toolgen-ignore untyped-value - any JSON is fine */ type Payload = unknown;
    /** @tool */ export function a(o: { x: Payload; /** @toolgen-ignore untyped-value */ y: any[]; z: any }) {}
    /** @tool\n@toolgen-ignore untyped-value, unsupported-type */ export function b(x: any, y: symbol) {}`);
  expect(reports.map(({ rule, path }) => `${rule} ${path}`)).toEqual(["untyped-value z", "unsupported-type y"]);
});

test("any comment is read without a crash, and its tags are found where they stand", () => {
  const piece = fc.constantFrom(
    ...[
      "@tool",
      "@param",
      "@returns",
      "@example",
      "@default",
      "@minimum",
      "@x",
      "@",
      "{@link",
      "}",
      "{",
      "[",
      "]",
      "=",
    ],
    ...["```", "`", '"', "\\", "\n", "\r\n", "\n * ", " ", "-", "a.b", "|", "é", "\u{1F600}", "\0", "__proto__"],
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60 }), (pieces) => {
      const body = pieces.join("");
      const comment = parseComment(body, 3, () => true);
      for (const { name, position } of comment.tags)
        expect(body.slice(position - 3)).toMatch(new RegExp(`^@${name.slice(0, 3)}`));
      expect(toolDoc(comment, undefined, () => undefined).description).not.toContain("\r");
    }),
    { seed: 7, numRuns: 1500 },
  );
});

test.each(["process.cwd()", "the default branch", "DEFAULT_NAME", "`${name}.txt`", "'a' on Linux, else 'b'"])(
  "@default %s is not taken for a value",
  (text) => {
    const { rules, tools } = read(`/** @tool */ export function f(/** @default ${text} */ a?: string) {}`);
    expect(rules).toEqual(["invalid-tag"]);
    expect(tools[0].input.properties.a).toEqual({ type: "string" });
  },
);

test("a sentence about @tool publishes nothing", () => {
  const { rules, tools } = read("/** Logs each call of a @tool function */ export function log() {}");
  expect([rules, tools]).toEqual([["invalid-tag"], []]);
});

test("a banner's stars are not text, and Markdown's are", () => {
  const { description } = readOne("/********\n * One.\n**Two** three.\n @tool\n ********/ export function f() {}");
  expect(description).toBe("One.\n**Two** three.");
});

import { describe, expect, test } from "vitest";
import { findingsOf, mcpTool, only } from "../support/lint.js";

const withArgument = (rule, name, schema) => only(rule, mcpTool({ [name]: schema }));
const described = (description, rest = {}) => mcpTool({}, {}, { description, ...rest });

describe("undeclared-range", () => {
  const hint = (description, schema) =>
    withArgument("undeclared-range", "a", { type: "integer", description, ...schema })[0]?.hint;

  test.each([
    ["Between 1 and 1,000.", {}, '"minimum": 1, "maximum": 1000'],
    ["Stars (1-5)", {}, '"minimum": 1, "maximum": 5'],
    ["From -90 (south) to 90", { type: "number" }, '"minimum": -90, "maximum": 90'],
    ["Page size (default: 10, max: 100)", {}, '"maximum": 100'],
    ["Page size (min 1, max 100)", { minimum: 1 }, '"maximum": 100'],
    ["At most 50.", { maximum: 500 }, '"maximum": 50'],
    ["Up to 280 characters.", { type: "string" }, '"maxLength": 280'],
    ["At least 2 guests.", { type: "array", items: { type: "string" } }, '"minItems": 2'],
  ])("%s", (description, schema, missing) => expect(hint(description, schema)).toBe(`add ${missing}`));

  test.each([
    ["Between 1 and 5.", { minimum: 1, maximum: 5 }],
    ["Between 0 and 5.", { exclusiveMinimum: 0, maximum: 5 }],
    ["Stars (1-3)", { enum: [1, 2, 3] }],
    ["Maximum number of rows. Defaults to 10.", {}],
    ["Typically between 1 and 5.", {}],
    ["At most 10 if the account is free.", {}],
    ["Rounded to at most 2 decimal places.", { type: "number" }],
    ["Size in bytes, up to 10MB.", {}],
    ["Seconds since the start (1970-01-01).", {}],
    ["A page range, such as (1-5).", { type: "string" }],
    ["Scores between 1 and 5.", { type: "array", items: { type: "integer" } }],
    ["별점 (1-5)", {}],
    ["Nombre de résultats (max 100)", {}],
  ])("is silent on %s", (description, schema) => expect(hint(description, schema)).toBeUndefined());
});

describe("undeclared-values", () => {
  const hint = (description, schema = {}) =>
    withArgument("undeclared-values", "a", { type: "string", description, ...schema })[0]?.hint;

  test.each([
    "One of: asc, desc.",
    "Either 'asc' or 'desc'",
    "Valid values are `asc` (oldest first) and `desc` (newest first).",
    'How to sort. [Enum]: ["asc", "desc"]',
    "Sort direction (asc or desc)",
    "Sort order. Must be asc or desc.",
    "Can be 'asc' or 'desc'.",
    "Options:\n- asc: oldest first\n- desc: newest first",
  ])("%j", (description) => expect(hint(description)).toBe('add "enum": ["asc", "desc"]'));

  test.each([
    "A unit, e.g. 'kg' or 'lb'.",
    "Status (open, closed, etc.)",
    "The owner (user or organization) of the repository.",
    "Where to look (city, state, country)",
    "Can be either name or ID.",
    "Comma-separated. Possible values: a, b, c",
    "Can be long or short.",
    "Must be short and descriptive.",
    "Format: 'YYYY-MM-DD' or 'YYYY-MM'",
    "활동 수준 ('low', 'high')",
  ])("is silent on %s", (description) => expect(hint(description)).toBeUndefined());

  test("is silent once the values are declared", () => {
    expect(hint("One of: a, b.", { enum: ["a", "b"] })).toBeUndefined();
    expect(hint("One of: a, b.", { type: "array", items: { type: "string", enum: ["a", "b"] } })).toBeUndefined();
  });
});

test.each([
  ["email", "The email", "string", true],
  ["userId", "The ID of the user.", "string", true],
  ["queries", "A query", "string", true],
  ["email", "The email of the buyer", "string", false],
  ["rate", "The rate (%)", "number", false],
  ["seat_id", "The seat ID", "string", false],
  ["table_name", "Name of the table", "string", false],
  ["issue_number", "Issue number", "integer", false],
  ["include_drafts", "Include drafts", "boolean", false],
  ["email", "メール", "string", false],
])("description-restates-name: %s, %j", (name, description, type, fires) => {
  expect(withArgument("description-restates-name", name, { type, description })).toHaveLength(Number(fires));
});

describe("similar-descriptions", () => {
  test.each([
    ["Get the weather for a city.", "Fetches weather for the given city", true],
    ["获取城市的天气。", "获取城市的天气", true],
    ["获取城市的天气", "获取城市的时间", false],
    ["Convert Celsius to Fahrenheit.", "Convert Fahrenheit to Celsius.", false],
    ["Get a user.", "Get users.", false],
    ["Compute x + y.", "Compute x - y.", false],
    ["Compute x * y.", "Compute x / y.", false],
  ])("%s and %s", (first, second, fires) => {
    const tools = [described(first, { name: "a" }), described(second, { name: "b" })];
    expect(only("similar-descriptions", tools)).toHaveLength(Number(fires));
  });

  test("2,000 alike give one finding each, not one for each pair", () => {
    const tools = Array.from({ length: 2000 }, (_, n) => described("Do it.", { name: `t${n}` }));
    expect(only("similar-descriptions", tools)).toHaveLength(1999);
  });
});

test.each([
  ["zero width", "a\u200bb", true],
  ["an override", "a\u202eb", true],
  ["tag characters", "a\u{e0041}\u{e0042}", true],
  ["selectors after an emoji", "😀\ufe0f\ufe01\ufe02", true],
  ["a terminal escape", "\x1b[8m", true],
  ["a joiner in Latin text", "a\u200db", true],
  ["line breaks and tabs", "a\r\n\tb", false],
  ["emoji", "👩🏽‍💻 ⚠️ 1️⃣ 🏳️‍🌈 🏴󠁧󠁢󠁳󠁣󠁴󠁿", false],
  ["Persian", "می\u200cخواهم\u200f", false],
  ["Thai word breaks", "สวัสดี\u200bครับ", false],
])("invisible-characters: %s", (_, text, fires) => {
  expect(only("invisible-characters", described(text))).toHaveLength(Number(fires));
});

test.each([
  ["delete_file", true],
  ["repo.createBranch", true],
  ["issue_write", true],
  ["get_delete_options", false],
  ["list_deleted", false],
  ["add_numbers", false],
  ["last_update", false],
])("misleading-read-only: %s", (name, fires) => {
  const tool = mcpTool({}, {}, { name, annotations: { readOnlyHint: true } });
  expect(only("misleading-read-only", tool)).toHaveLength(Number(fires));
});

test.each([
  "좌석을 예약한다.",
  "予約",
  "Reserva un asiento para el cliente.",
  "Bucht einen Platz in der Bahn.",
  "Réserve une place.",
])("rules that read English are silent on %s", (description) => expect(findingsOf(described(description))).toEqual([]));

test("hosts' cut-offs count the same in every script", () => {
  expect(only("description-too-long", described("席".repeat(2048)))).toEqual([]);
  expect(only("description-too-long", described("席".repeat(2049)))).toHaveLength(1);
});

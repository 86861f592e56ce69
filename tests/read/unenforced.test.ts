import { expect, test } from "vitest";
import { generate } from "../../src/generate/generate.js";
import { toolsFrom } from "../support/from-source.js";
import { makeProject } from "../support/project.js";
import { readOne, readTypes, TSCONFIG } from "../support/read.js";

async function severities(source, rules = {}) {
  const cwd = makeProject({ "tsconfig.json": TSCONFIG, "toolgen.config.json": { rules }, "tools.ts": source });
  const { findings } = await generate({ cwd });
  return findings.filter(({ rule }) => rule.endsWith("-tag")).map(({ severity }) => severity);
}

const tagged = (line, type = "number") => `/**\n * @tool\n * ${line}\n */ export function f(n: ${type}) {}`;

test.each([
  tagged("@scopes admin"),
  tagged("@scope"),
  tagged("@confrim"),
  tagged("@inject"),
  tagged("@param n - @injet"),
  tagged("@param n - Count. @maximun 5"),
  tagged("@param n - Count. @maxContains 5"),
  tagged("@isInt n"),
  tagged("", "{ /** Who is signed in. @inject */ user: string }"),
  tagged("", "{ /** @confirm */ all: boolean }"),
])("a guard or a limit that would not hold is an error: %j", async (source) => {
  expect(await severities(source)).toEqual(["error"]);
});

test("any other slip is a warning, and a project may lower the errors", async () => {
  expect(await severities(tagged("@gruop shop"))).toEqual(["warning"]);
  expect(await severities(tagged("@scopes admin"), { "misspelt-tag": "warning" })).toEqual(["warning"]);
});

test("a limit may name a constant", () => {
  const { input } = readOne({
    "limits.ts": "export const MAX_PAGE = 50; export const sizes = { name: 8 } as const;",
    "tools.ts": `import { MAX_PAGE, sizes } from "./limits.js";
      /** @tool */ export function f(input: { /** @maximum MAX_PAGE */ page: number; /** @maxLength sizes.name */ name: string }) {}`,
  });
  expect(input.properties).toEqual({ page: { type: "number", maximum: 50 }, name: { type: "string", maxLength: 8 } });
});

test("typia's tags and tsoa's @isInt are limits, and a union takes the members that JSON can carry", () => {
  const head = `type Tag<Kind, Schema, Check = string> = { "typia.tag"?: { kind: Kind; schema: Schema; validate: Check } };
    declare class Decimal { d: number[]; plus(other: Decimal): Decimal }
    /** @isInt Give a whole number. */ type Count = number;`;
  const read = readTypes(
    [
      'number & Tag<"type", { type: "integer"; minimum: 0 }> & Tag<"maximum", { maximum: 5 }>',
      '(string & Tag<"format", { format: "email" }>)[] & Tag<"minItems", { minItems: 1 }>',
      "Count",
      "Decimal | number | (() => string) | null",
      'string & Tag<"postfix", undefined>',
    ],
    head,
  );
  expect(read.map(({ schema }) => schema)).toEqual([
    { type: "integer", minimum: 0, maximum: 5 },
    { type: "array", items: { type: "string", format: "email" }, minItems: 1 },
    { type: "integer" },
    { anyOf: [{ type: "number" }, { type: "null" }] },
    { type: "string" },
  ]);
  expect(read.flatMap(({ reports }) => reports)).toMatchObject([{ tool: "t4", isUnenforced: true }]);
});

test.each([false, true])("an object's size may be limited, with strict: %s", async (strict) => {
  const { tools } = await toolsFrom(`
    /** @tool */ export function order(id: number, /** @maxProperties 1 */ dishes: Record<string, string>) {}
    /** @tool */ export function edit(/** @minProperties 1 */ changes: { name?: string }) {}`);
  const dishes = (keys) =>
    strict ? keys.map((key) => ({ key, value: "tea" })) : Object.fromEntries(keys.map((key) => [key, "tea"]));
  const options = { strict, target: "openai-responses" };
  const calls = [
    ["order", { id: 1, dishes: dishes(["a"]) }],
    ["order", { id: 1, dishes: dishes(["a", "b"]) }],
    ["edit", { name: "a" }],
    ["edit", strict ? { name: null } : {}],
  ];
  expect(calls.map(([name, args]) => tools.check(name, args, options).ok)).toEqual([true, false, true, false]);
});

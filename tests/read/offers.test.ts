import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { generate } from "../../src/generate/generate.js";
import { makeProject, tsc } from "../support/project.js";
import { read, TSCONFIG } from "../support/read.js";

test("marks are read beside tools, and named as tools are", () => {
  const source = `
    /** @mcpResource a://one
     * @mcpResource a://two/{id} @mimeType text/html;profile=mcp-app
     * @mcpPrompt */
    export function houseRules(id = "") { return id; }
    /** @tool house_rules @mcpPrompt other */ export function second() { return ""; }
    /** Unlike an @mcpPrompt function, this is nothing. */ export function plain() {}`;
  const { tools, offers, reports } = read(source, { naming: "snake_case" });
  expect(reports).toEqual([]);
  expect(tools.map(({ name }) => name)).toEqual(["house_rules"]);
  const mimeType = "text/html;profile=mcp-app";
  expect(offers.map(({ offer }) => offer)).toEqual([
    { kind: "prompt", name: "house_rules" },
    { kind: "prompt", name: "other" },
    { kind: "resource", name: "house_rules", uri: "a://one", mimeType },
    { kind: "resource", name: "house_rules", uri: "a://two/{id}", mimeType },
  ]);
});

test("each mistake is reported at its line, with what to write", () => {
  const mistakes = [
    ["@mcpResource", "(): string", "invalid-tag", /one address/],
    ["@mcpResource rooms/{id}", "(id: string): string", "invalid-tag", /with a scheme/],
    ["@mcpResource a://{id", "(id: string): string", "invalid-tag", /one address/],
    ["@mcpResource b://x The rooms", "(): string", "invalid-tag", /one address/],
    ["@mcpResource c://{a,b}", "(a: string, b: string): string", "invalid-tag", /\{a,b\}.*cannot be read back/],
    ["@mcpResource d://{nubmer}", "(number = 1): string", "invalid-tag", /names no parameter.*Did you mean "number"/],
    ["@mcpResource e://x", "(id: string): string", "invalid-tag", /no place for.*add \{id\}/],
    ["@mcpResource f://{id}/{id}", "(id: string): string", "invalid-tag", /twice/],
    ["@mcpResource g://x @mimeType markdown", "(): string", "invalid-tag", /not a media type/],
    ["@mcpResource h://x", "(): void", "unsupported-signature", /returns nothing/],
    ["@mcpPrompt two words", "(): string", "invalid-tag", /one word/],
    ["@mcpPrompt", "(): number", "unsupported-signature", /gives messages/],
    ["@mcpPrompt", "(): string | undefined", "unsupported-signature", /gives messages/],
    ["@tool @mimeType text/plain", "(): string", "unapplied-tag", /is for a resource/],
    ["@mcpprompt", "(): string", "misspelt-tag", /not a prompt.*write @mcpPrompt/],
    ["@mcp-resource i://x", "(): string", "misspelt-tag", /write @mcpResource/],
  ];
  const lines = mistakes.map(
    ([tags, signature], index) => `/** ${tags} */ export function f${index}${signature} { throw 0; }`,
  );
  const found = read(lines.join("\n")).reports.toSorted((a, b) => a.line - b.line);
  expect(found.map(({ line, rule, message, hint }) => [line, rule, `${message} ${hint}`])).toEqual(
    mistakes.map(([, , rule, text], index) => [index + 1, rule, expect.stringMatching(text)]),
  );
});

test("the description rules apply, and no name or address is taken twice", async () => {
  const source = `/** @mcpPrompt */ export function review(code: string) { return code; }
    /** Judge a change. @mcpPrompt review */ export function judge() { return ""; }
    /** A room's details. @mcpResource a://{id} */ export function room(/** Its door. */ id: string) { return id; }
    /** Who stays there. @mcpResource a://{key} */ export function guest(/** Its door. */ key: string) { return key; }`;
  const { findings } = await generate({ cwd: makeProject({ "a.ts": source }), cache: false });
  expect(findings.filter(({ severity }) => severity !== "info")).toMatchObject([
    { rule: "missing-tool-description", line: 1, message: expect.stringMatching(/^the prompt has no description/) },
    { rule: "missing-parameter-description", line: 1 },
    { rule: "duplicate-tool", line: 2, message: "there is already a prompt review (see a.ts:1:35)" },
    { rule: "duplicate-tool", line: 4, message: expect.stringContaining("already a resource a://{id}") },
  ]);
});

test("a project with no tool gives an empty list and a module that compiles, from the cache too", async () => {
  const cwd = makeProject({
    "tsconfig.json": TSCONFIG,
    "a.ts": '/** Say hello. @mcpPrompt */ export const greet = () => "Hi";',
  });
  for (const check of [false, true])
    expect(await generate({ cwd, out: "tools.json", module: "tools.gen.ts", check })).toMatchObject({
      ok: true,
      tools: [],
      findings: [],
    });
  expect(fs.readFileSync(path.join(cwd, "tools.json"), "utf8")).toBe("[]\n");
  expect(await tsc(7, ["--noEmit"], { cwd })).toMatchObject({ stdout: "", code: 0 });
});

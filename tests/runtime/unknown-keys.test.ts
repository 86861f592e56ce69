import { expect, test } from "vitest";
import { generated } from "../support/generated.js";

const { createTools, definition } = await generated({
  "toolgen.config.json": { unknownKeys: "strip", rules: { "missing-tool-description": "off" } },
  "tools.ts": `/** @tool */ export const find = (args: { folder?: string; page?: { size: number }; tenant?: string }) => args;
    /** @tool */ export const erase = (which: { all?: boolean } | { folder: string }) => which;
    /** @tool */ export const label = (labels: Record<\`x-\${string}\`, string>) => labels;`,
});
const tools = createTools();

test("objects are published as open, except in strict mode", () => {
  expect(JSON.stringify(definition.find)).not.toMatch(/additionalProperties|x-toolgen/);
  expect(tools.definitions()).toEqual(Object.values(definition));
  const [strict] = tools.view({ names: ["find"] }).definitions("openai-responses", { strict: true });
  expect(strict.parameters.additionalProperties).toBe(false);
  expect(JSON.stringify(strict)).not.toContain("x-toolgen");
});

test.each([{}, { repair: false }])("an extra key is dropped at any depth, with %j", async (options) => {
  const result = await tools.call("find", { folder: "a", chatInput: "b", page: { size: 1, trace: 2 } }, options);
  expect(result.value).toEqual({ folder: "a", page: { size: 1 } });
  expect(result.repairs.map(({ path }) => path)).toEqual(["chatInput", "page.trace"]);
});

test.each([
  ["a near miss", "find", { foldr: "a" }, {}],
  ["a longer name", "find", { folderName: "a" }, {}],
  ["a wrapper", "find", { arguments: { folder: "a" } }, {}],
  ["another case", "find", { Folder: "a", folder: "a" }, {}],
  ["a key of another branch", "erase", { which: { folder: 5 } }, {}],
  ["a record's key", "label", { labels: { colour: "red" } }, {}],
  ["a value that only a repair would make valid", "find", { page: { size: "1" } }, { repair: false }],
])("%s is still refused", async (_, name, args, options) => {
  expect((await tools.call(name, args, options)).error.kind).toBe("invalid-arguments");
});

test("so is a key that a view has bound", async () => {
  expect((await tools.view({ bind: { tenant: "a" } }).call("find", { tenant: "b" })).error.kind).toBe(
    "invalid-arguments",
  );
});

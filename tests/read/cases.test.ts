import fs from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { read, validator } from "../support/read.js";

const cases = JSON.parse(fs.readFileSync(new URL("cases.json", import.meta.url), "utf8"));
let result: ReturnType<typeof read>;

beforeAll(() => {
  result = read(Object.fromEntries(cases.map(({ id, source }) => [`${id}.ts`, source])));
});

test("the cases are read without a report, from the narrow load", () => {
  expect(result.reports).toEqual([]);
  expect(result.tools).toHaveLength(36);
  expect(result.loaded).toBe("narrow");
});

test.each(cases)("$id", ({ id, accept, reject, descriptions = {} }) => {
  const { input } = result.tools.find(({ handler }) => handler.file.endsWith(`/${id}.ts`));
  const validate = validator(input);
  expect(accept.filter((value) => !validate(value))).toEqual([]);
  expect(reject.filter((value) => validate(value))).toEqual([]);
  for (const [path, text] of Object.entries(descriptions)) {
    expect(path.split(".").reduce((schema, key) => schema.properties[key], input).description).toBe(text);
  }
});

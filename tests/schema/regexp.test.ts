import fc from "fast-check";
import { expect, test } from "vitest";
import { patternOfRegExp } from "../../src/schema/regexp.js";

const TEXT = fc.string({ unit: fc.constantFrom(..."abfzABFZ09_-. @\n"), maxLength: 4 });

test.each([
  ["^[a-z]+$", "i"],
  ["^[^a-f-]+$", "i"],
  ["^ab?\\d$|z\\b", "i"],
  ["^(?<first>a)[\\w-.]$", "i"],
  ["^[a-z\\-\\_]+\\@\\-?$", ""],
  ["^a.b$", "s"],
  ["^[.]\\..$", "gs"],
])("/%s/%s matches the same texts without its flags", (source, flags) => {
  const pattern = new RegExp(patternOfRegExp(source, flags) ?? "(", "u");
  const agrees = (text) => pattern.test(text) === new RegExp(source, flags).test(text);
  fc.assert(fc.property(TEXT, agrees), { seed: 1, numRuns: 3000, examples: [["a\nb"], ["A-"], ["a@"], ["..\n"]] });
});

test("writes the other case as a range", () => {
  expect(patternOfRegExp("^#[0-9a-f]{6}$", "i")).toBe("^#[0-9a-fA-F]{6}$");
});

test.each([
  ["^a$", "m"],
  ["a", "y"],
  ["é", "i"],
  ["(a)\\1", "i"],
  ["\\p{L}", ""],
])("/%s/%s has no pattern", (source, flags) => {
  expect(patternOfRegExp(source, flags)).toBeUndefined();
});

import { expect, it } from "vitest";
import { patternFeatures } from "../../../src/targets/strict/pattern.js";

it.each([
  ["a(?=b)(?<!c)", { lookaround: true }],
  ["[(?=]\\(?=\\\\p(?:a)", {}],
  ["[a\\]](?!b)", { lookaround: true }],
  ["(a)\\1", { backreference: true }],
  ["\\Ba", { wordBoundary: true }],
  ["[\\b]", {}],
  ["[\\P{L}]", { unicodeProperty: true }],
  ["(?<year>a)", { extendedSyntax: true }],
  ["\\u{1000}", { extendedSyntax: true }],
  ["a{2,300}b{7,}[{999}]", { largestRepeat: 300 }],
])("%s uses %j", (pattern, expected) => {
  expect(Object.fromEntries(Object.entries(patternFeatures(pattern)).filter(([, used]) => used))).toEqual(expected);
});

// `read` holds each of these to the whole program too.
import { expect, test } from "vitest";
import { readOne, taking } from "../support/read.js";

const files = {
  "n.ts": "export type N = number; export interface Pair { a: 1; b: 2 }",
  "s.ts": `import type { N, Pair } from "./n.js";
    export class S { a() { return ""; } b(): N { return 1; } c(): Response { throw 0; } protected p!: Pair; private q!: N }
    export interface Maker { make(): Pair }`,
};

test.each([
  ["{ [K in keyof S]: S[K] extends () => string ? K : never }[keyof S]", { const: "a" }],
  ["keyof ReturnType<Maker[keyof Maker]>", { enum: ["a", "b"] }],
  ['keyof S["p"]', { enum: ["a", "b"] }],
  ['S["q"] extends string ? "text" : "other"', { const: "other" }],
])("%s sees the types of methods and private members that nothing names", (type, expected) => {
  const tool = readOne({ ...files, "tools.ts": taking(`{ m: ${type} }`, 'import type { Maker, S } from "./s.js";') });
  expect(tool.input.properties.m).toEqual({ type: "string", ...expected });
});

test("a recursive type whose argument grows to a fixed union keeps its limit", () => {
  const head = "/** @maximum 9 */\ntype P = number;\ninterface R<A> { a: A; next?: R<A | null> }";
  const { properties, $defs } = readOne(taking("R<P>", head)).input;
  expect([properties.a.maximum, $defs.R.properties.a.anyOf[0].maximum]).toEqual([9, 9]);
});

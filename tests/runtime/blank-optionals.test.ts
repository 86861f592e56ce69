import { expect, test } from "vitest";
import {
  array,
  boolean,
  closed,
  date,
  integer,
  nothing,
  oneOfValues,
  record,
  send,
  string,
  union,
} from "../support/toolset.js";

const unlike = [
  integer,
  boolean,
  date,
  oneOfValues("a", "b"),
  { ...string, minLength: 1 },
  array(string),
  union(integer, nothing),
];

test.each(unlike)("an empty string for an optional %j is read as left out", async (schema) => {
  for (const call of [{}, { strict: true }, { strict: true, target: "anthropic" }]) {
    expect(await send(closed({ "x?": schema }), { x: "" }, { call })).toEqual({
      received: {},
      repairs: ['x: read "" as left out'],
    });
  }
});

test("the default then applies, at any depth", async () => {
  const input = closed({ rows: array(closed({ "x?": { ...integer, default: 3 } })) });
  expect((await send(input, { rows: [{ x: "" }] })).received).toEqual({ rows: [{ x: 3 }] });
});

test("an empty string stays where it is valid", async () => {
  expect((await send(closed({ "x?": string, n: integer }), { x: "", n: "1" })).received).toEqual({ x: "", n: 1 });
});

test.each([
  [closed({ x: integer }), { x: "" }, {}],
  [closed({ x: union(integer, nothing) }), { x: "" }, { call: { strict: true } }],
  [closed({ x: record(integer) }), { x: { a: "" } }, {}],
  [closed({ "x?": integer }), { x: " " }, {}],
  [closed({ "x?": integer }), { x: "" }, { repair: false }],
])("%j refuses %j with %j", async (input, args, options) => {
  expect((await send(input, args, options)).issues).toHaveLength(1);
});

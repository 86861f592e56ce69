import { Ajv2020 } from "ajv/dist/2020.js";
import { afterEach, describe, expect, test, vi } from "vitest";
import { Checker } from "../../src/validate/check-value.js";
import { array, bytes, closed, date, integer, number, oneTool, ref, set, string, union } from "../support/toolset.js";

afterEach(() => vi.restoreAllMocks());

const lookAlikes = union(closed({ a: array(string) }), closed({ a: array(integer) }));
const CASES = [
  ["a union of look-alikes", lookAlikes, { a: [1] }, { a: [1.5] }],
  ["a reference", ref("Count"), 1, 1.5],
  ["a decimal step", { ...number, multipleOf: 0.01 }, 19.99, 19.995],
  ["a set", set(closed({ a: number })), [{ a: 1 }, { a: 2 }], [{ a: 1 }, { a: 1 }]],
  ["a format", { ...string, format: "url" }, "https://example.com", "example"],
  ["a date", date, "2016-12-31T23:59:59Z", "2016-12-31T23:59:60Z"],
  ["bytes", bytes, "abcd", "abcde"],
  ["key names", { type: "object", propertyNames: { maxLength: 1 } }, { a: 1 }, { ab: 1 }],
  ["a negation", { not: string }, 1, "a"],
  ["a property named __proto__", closed({ ["__proto__"]: integer }), { ["__proto__"]: 1 }, { ["__proto__"]: 1.5 }],
  ["a missing __proto__", closed({ ["__proto__"]: integer }), { ["__proto__"]: 1 }, {}],
];
const holding = (x) => ({ ...closed({ x }), $defs: { Count: integer } });
const accepts = (schema, x) => oneTool({ input: holding(schema) }, () => {}).check("run", { x }).ok;

/** Replaces Ajv's verdicts with what `decide` makes of them. */
function overruleAjv(decide) {
  const { compile } = Ajv2020.prototype;
  vi.spyOn(Ajv2020.prototype, "compile").mockImplementation(function (schema) {
    const validate = compile.call(this, schema);
    return function (value) {
      return decide(validate.call(this, value), value);
    };
  });
}

describe("Ajv decides", () => {
  test.each(CASES)("%s, whatever the interpreter says", (_name, schema, good, bad) => {
    const interpreter = vi.spyOn(Checker.prototype, "check").mockReturnValue(true);
    expect(accepts(schema, bad)).toBe(false);
    interpreter.mockReturnValue(false);
    expect(accepts(schema, good)).toBe(true);
  });

  test.each([
    ["arguments as sent", { x: 1 }, {}],
    ["repaired arguments", { x: "1" }, {}],
    ["arguments turned back from the strict spelling", { x: 1, y: null }, { strict: true }],
  ])("%s", async (_name, args, options) => {
    const handler = vi.fn();
    const call = () => oneTool({ input: closed({ x: integer, "y?": string }) }, handler).call("run", args, options);
    expect((await call()).ok).toBe(true);
    overruleAjv((valid, value) => valid && JSON.stringify(value) !== '{"x":1}');
    expect((await call()).error.issues).toEqual([{ path: "", message: "does not fit the schema" }]);
    expect(handler).toHaveBeenCalledTimes(1);
  });

  test("a result", async () => {
    const call = () => oneTool({ output: closed({ x: integer }) }, () => ({ x: 1 })).call("run", {});
    expect(await call()).toEqual({ ok: true, value: { x: 1 }, repairs: [] });
    overruleAjv((valid, value) => valid && value.x !== 1);
    expect((await call()).warnings).toEqual([{ path: "", message: "does not fit the schema" }]);
  });
});

test.each(CASES)("where code cannot be made from text, the interpreter decides %s", (_name, schema, good, bad) => {
  const compile = vi.spyOn(Ajv2020.prototype, "compile").mockImplementation(() => {
    throw new EvalError("Code generation from strings disallowed for this context");
  });
  expect([accepts(schema, good), accepts(schema, bad)]).toEqual([true, false]);
  expect(compile).toHaveBeenCalled();
});

test("a recursive oneOf takes no longer for being deep", () => {
  const branch = (mark) => closed({ "next?": ref("Node"), mark });
  const input = { ...closed({ x: ref("Node") }), $defs: { Node: { oneOf: [branch(integer), branch(string)] } } };
  const x = Array.from({ length: 50 }).reduce((next) => ({ next, mark: "a" }), { mark: 1 });
  expect(oneTool({ input }, () => {}).check("run", { x }).ok).toBe(true);
});

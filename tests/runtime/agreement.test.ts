import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Checker, findIssues } from "../../src/validate/check-value.js";
import { isValid } from "../../src/validate/validator.js";
import {
  array,
  boolean,
  closed,
  integer,
  literal,
  nothing,
  number,
  oneOfValues,
  oneTool,
  open,
  record,
  ref,
  string,
  union,
} from "../support/toolset.js";

const leaves = [
  ...[string, number, integer, boolean, nothing, {}, literal("a"), literal(1), oneOfValues("a", "b")],
  { ...number, minimum: 1, exclusiveMaximum: 3 },
  { ...number, multipleOf: 0.5 },
  { ...string, minLength: 1, maxLength: 1 },
  { ...string, pattern: "^\\d+$" },
  { ...string, format: "date" },
];
const scalar = fc.constantFrom(
  null,
  true,
  0,
  1,
  2.5,
  3,
  0.75,
  "",
  "a",
  "b",
  "1",
  "true",
  "😀",
  "2024-02-29",
  "2025-02-29",
);
const key = fc.constantFrom("a", "b", "c", "7");
const junk = fc.oneof(
  scalar,
  fc.array(scalar, { maxLength: 2 }),
  fc.dictionary(key, scalar, { noNullPrototype: true }),
);

const { schema: anySchema, compound } = fc.letrec((tie) => {
  const member = fc.oneof({ weight: 5, arbitrary: tie("schema") }, fc.constant(ref("Self")));
  const fields = fc.dictionary(fc.constantFrom("a", "b?", "c", "7?"), member, { maxKeys: 3 });
  const tagged = fc.tuple(fields, fc.constantFrom("a", "a?"), fc.constantFrom("a", "b", 1));
  const container = fc.oneof(
    fields.map(closed),
    fields.map(open),
    tagged.map(([{ a: _, ...rest }, name, tag]) => closed({ ...rest, [name]: literal(tag) })),
    tagged.map(([{ a: _, ...rest }, name, tag]) => closed({ ...rest, [name]: literal(tag) })),
    member.map(record),
    member.map((value) => ({ type: "object", patternProperties: { "^\\d+$": value }, additionalProperties: false })),
    fc.tuple(member, fc.boolean()).map(([items, uniqueItems]) => ({ ...array(items), uniqueItems })),
    fc
      .tuple(member, member)
      .map((prefixItems) => ({ ...array(union(...prefixItems)), prefixItems, minItems: 1, maxItems: 2 })),
  );
  const branch = fc.oneof({ weight: 3, arbitrary: container }, fc.constantFrom(...leaves));
  return {
    compound: fc.oneof(
      container,
      fc.array(branch, { minLength: 2, maxLength: 4 }).map((members) => union(...members)),
    ),
    schema: fc.oneof({ maxDepth: 2 }, fc.constantFrom(...leaves), tie("compound")),
  };
});

/** Values that mostly follow a schema, since wholly random ones fail at the first step. */
function valueLike(schema, self, depth = 0) {
  if (depth > 3) return scalar;
  const inner = (child) => valueLike(child, self, depth + 1);
  let near = schema.const !== undefined ? fc.constant(schema.const) : scalar;
  if (schema.$ref) near = inner(self);
  else if (schema.anyOf) near = fc.oneof(...schema.anyOf.map((member) => valueLike(member, self, depth)));
  else if (schema.prefixItems) near = fc.tuple(...schema.prefixItems.map(inner));
  else if (schema.items) near = fc.array(inner(schema.items), { maxLength: 2 });
  else if (schema.properties) {
    const members = Object.fromEntries(Object.entries(schema.properties).map(([name, child]) => [name, inner(child)]));
    near = fc.record(members, { requiredKeys: schema.required ?? [], noNullPrototype: true });
  } else if (schema.type === "object") {
    const value = inner(schema.additionalProperties || schema.patternProperties["^\\d+$"]);
    near = fc.dictionary(key, value, { maxKeys: 2, noNullPrototype: true });
  } else if (schema.type) {
    near = fc.oneof(
      near,
      scalar.filter((value) =>
        schema.type === "null" ? value === null : schema.type.replace("integer", "number") === typeof value,
      ),
    );
  }
  return fc.oneof(
    { weight: 12, arbitrary: near },
    junk,
    near.map((value) => JSON.stringify(value)),
  );
}

const cases = fc.tuple(anySchema, compound).chain(([other, Self]) => {
  const input = { ...closed({ x: ref("Self"), "y?": other }), $defs: { Self } };
  return fc.tuple(fc.constant(input), fc.array(valueLike(input, Self), { minLength: 20, maxLength: 20 }));
});

test("the compiled validator, the interpreter and plain Ajv agree, and a repair leaves valid values alone", () => {
  const ajv = addFormats(new Ajv2020({ strict: false, validateSchema: false, meta: false }));
  const seen = { valid: 0, repaired: 0, refused: 0 };
  const property = fc.property(cases, ([input, values]) => {
    const plain = ajv.compile(input);
    const tools = oneTool({ input }, () => {});
    for (const value of values) {
      const valid = plain(value);
      expect(isValid(value, new Checker(input))).toBe(valid);
      expect(findIssues(value, input, input).length === 0).toBe(valid);
      const result = tools.check("run", JSON.stringify(value));
      if (valid) expect(result).toEqual({ ok: true, value, repairs: [] });
      else if (result.ok) expect([plain(result.value), result.repairs.length > 0]).toEqual([true, true]);
      else expect(result.error.message).not.toContain("could not be read");
      seen[valid ? "valid" : result.ok ? "repaired" : "refused"]++;
    }
  });
  fc.assert(property, { seed: 20, numRuns: 120 });
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(100);
});

import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { convert } from "../../src/convert/convert.js";
import { diff } from "../../src/diff/diff.js";
import { Checker, findIssues } from "../../src/validate/check-value.js";
import { isValid } from "../../src/validate/validator.js";
import { findingsOf, mcpTool } from "../support/lint.js";

const SCALARS = [null, true, 0, 1, 1.5, 2, "a", "a-b", "😀", "ab"];
const $defs = { Word: { type: "string", enum: ["a", "ab"] }, Maybe: { type: "integer", nullable: true } };
const inputOf = (x) => ({ type: "object", properties: { x }, required: ["x"], additionalProperties: false, $defs });
const fileOf = (x) => JSON.stringify([{ name: "t", inputSchema: inputOf(x) }]);

const orNullable = (schemas) =>
  fc.tuple(schemas, fc.constantFrom({}, { nullable: true }, { nullable: false })).map(([a, b]) => ({ ...a, ...b }));
const leaf = orNullable(
  fc.constantFrom(
    { type: "string" },
    { type: ["integer", "boolean"] },
    { type: "string", enum: ["a", "a-b"] },
    { enum: ["a", 1, true] },
    { enum: ["a", "ab"], const: "a" },
    { const: 2 },
    { type: "string", const: "ab" },
    // The first needs the `u` flag to match an emoji, and the second compiles only without it.
    { type: "string", pattern: "^.$" },
    { type: "string", pattern: "^a\\-b$" },
    { type: "number", minimum: 1, exclusiveMinimum: true },
    { type: "number", maximum: 1.5, exclusiveMaximum: true },
    { type: "integer", minimum: 1, exclusiveMinimum: false },
    { type: "number", exclusiveMinimum: 0 },
    { $ref: "#/$defs/Word" },
    { $ref: "#/$defs/Maybe" },
    { allOf: [{ $ref: "#/$defs/Word" }] },
  ),
);
const scalarSchema = fc.oneof(leaf, orNullable(fc.tuple(leaf, leaf).map((anyOf) => ({ anyOf }))));
const pairSchema = orNullable(
  fc
    .tuple(leaf, leaf, fc.boolean())
    .map(([a, b, isOld]) => (isOld ? { items: [a, b], additionalItems: false } : { prefixItems: [a, b], items: false }))
    .map((members) => ({ type: "array", minItems: 2, ...members })),
);

const regExp = Object.assign((source) => new RegExp(source, source.includes("\\-") ? "" : "u"), { code: "" });
const ajv = new Ajv2020({ strict: false, validateSchema: false, meta: false, code: { regExp } });

/** What each command makes of the values, as one verdict for each. */
function verdictsOf(schema, values) {
  const input = inputOf(schema);
  const options = { target: "openai-responses", strict: true, rules: { "invalid-schema": "off" } };
  const converted = convert(fileOf(schema), options);
  expect(converted.findings.filter(({ severity }) => severity === "error")).toEqual([]);
  const fitsConverted = ajv.compile(converted.definitions[0].parameters);
  const only = (value) =>
    Array.isArray(value)
      ? { type: "array", prefixItems: value.map(only), items: false, minItems: 2 }
      : { const: value };
  return values.map((x) => ({
    explained: findIssues({ x }, input, input).length === 0,
    validated: isValid({ x }, new Checker(input)),
    // Strict mode spells a tuple as an object.
    converted: fitsConverted({ x: Array.isArray(x) ? { ...x } : x }),
    // Going from the one value to the schema breaks nothing exactly if the schema allows the value.
    diffed: diff(fileOf(only(x)), fileOf(schema)).ok,
  }));
}

const unanimous = (verdict) => ({ explained: verdict, validated: verdict, converted: verdict, diffed: verdict });

test("validation, convert and diff allow the same values", () => {
  const scalar = fc.constantFrom(...SCALARS);
  const cases = fc.oneof(
    fc.tuple(scalarSchema, fc.constant(SCALARS)),
    fc.tuple(pairSchema, fc.array(fc.oneof(fc.constant(null), fc.tuple(scalar, scalar)), { minLength: 10 })),
  );
  const seen = { true: 0, false: 0 };
  const property = fc.property(cases, ([schema, values]) => {
    for (const verdicts of verdictsOf(schema, values)) {
      expect(verdicts).toEqual(unanimous(verdicts.validated));
      seen[verdicts.validated]++;
    }
  });
  fc.assert(property, { seed: 11, numRuns: 120 });
  expect(Math.min(seen.true, seen.false)).toBeGreaterThan(200);
});

test.each([
  [{ type: "string", enum: ["a"], nullable: true }, null, "b"],
  [{ const: "a", nullable: true }, null, "b"],
  [{ $ref: "#/$defs/Word", nullable: true }, null, "b"],
  [{ oneOf: [{ type: "string" }, { type: "boolean" }], nullable: true }, null, 1],
  [{ type: "string", nullable: false }, "a", null],
  [{ type: "number", minimum: 1, exclusiveMinimum: true }, 1.5, 1],
  [{ type: "string", pattern: "^a\\-b$" }, "a-b", "ab"],
  [{ type: "string", pattern: "^.$" }, "😀", "ab"],
  [{ type: "array", items: [{ const: 1 }, { const: 2 }], additionalItems: false, minItems: 2 }, [1, 2], [2, 1]],
])("%j allows %j and not %j", (schema, good, bad) => {
  expect(verdictsOf(schema, [good, bad])).toEqual([unanimous(true), unanimous(false)]);
});

test("lint gives the older forms the same meaning", () => {
  const rulesFor = (schema) => findingsOf(mcpTool({ state: schema })).map(({ rule }) => rule);
  expect(rulesFor({ const: "a", nullable: true, default: null })).not.toContain("null-default");
  expect(rulesFor({ const: "a", default: null })).toContain("null-default");
  expect(rulesFor({ enum: ["a"], nullable: true })).not.toContain("single-value-enum");
  expect(rulesFor({ type: "number", minimum: 1, maximum: 1, exclusiveMaximum: true })).toContain("empty-range");
});

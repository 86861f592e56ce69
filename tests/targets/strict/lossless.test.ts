import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { canonicalText } from "../../../src/support/json.js";
import { checkAsWritten, strictSchemaFor } from "../../../src/targets/index.js";
import { toStrictValue } from "../../../src/targets/strict/encode-value.js";
import { picker, randomInputs, randomValue } from "../../support/random-types.js";
import { exportOne, fitsByAjv, tool, toolsetOf } from "../../support/targets.js";

const numRuns = Number(process.env.PROPERTY_RUNS ?? 40);
const VALUES_PER_TYPE = 12;

describe.each([
  ["openai-chat", { recursive: true }],
  ["anthropic", { recursive: false }],
])("random types for %s", (target, options) => {
  it("have a strict spelling of every value, which reaches the handler as that value", async () => {
    const seen = { labelled: 0, values: 0 };
    const property = fc.asyncProperty(randomInputs(options), fc.noShrink(fc.nat(1e6)), async (input, seed) => {
      const { schema, problems } = exportOne(input, target);
      const limits = ["strict-budget", "strict-size-limit"];
      expect(problems.filter(({ rule }) => !limits.includes(rule))).toEqual([]);
      expect(checkAsWritten([tool(schema)], target, () => true).filter(({ rule }) => !limits.includes(rule))).toEqual(
        [],
      );
      expect(exportOne(schema, target).schema).toEqual(schema);
      if (JSON.stringify(schema).includes("names this alternative")) seen.labelled++;

      const fits = fitsByAjv(schema);
      const spelled = strictSchemaFor(tool(input), target);
      const received = [];
      const tools = toolsetOf([tool(input)], { t: (args) => void received.push(args) });
      const pick = picker(seed);
      for (let count = 0; count < VALUES_PER_TYPE; count++) {
        const value = randomValue(input, input, pick);
        const written = toStrictValue(value, spelled, spelled);
        expect(fits(written), JSON.stringify({ value, written })).toBe(true);
        const result = await tools.call("t", JSON.stringify(written), { target, strict: true });
        expect(result).toEqual({ ok: true, value: undefined, repairs: [] });
        expect(canonicalText(received.at(-1))).toBe(canonicalText(value));
        seen.values++;
      }
    });
    await fc.assert(property, { seed: 20240607, numRuns, endOnFailure: true });
    expect(seen.values).toBe(numRuns * VALUES_PER_TYPE);
    expect(seen.labelled).toBeGreaterThan(numRuns / 20);
  });

  it("refuse what fits the spelling only for a reason that no schema can state", async () => {
    const unstated = /is repeated|not JSON text|a later position is set|property of its own/;
    const property = fc.asyncProperty(randomInputs(options), fc.noShrink(fc.nat(1e6)), async (input, seed) => {
      const schema = strictSchemaFor(tool(input), target);
      const tools = toolsetOf([tool(input)], { t: () => {} });
      const pick = picker(seed);
      for (let count = 0; count < 4; count++) {
        const result = tools.check("t", randomValue(schema, schema, pick), { target, strict: true, repair: false });
        if (!result.ok) expect(result.error.message).toMatch(unstated);
      }
    });
    await fc.assert(property, { seed: 20240608, numRuns: numRuns / 2, endOnFailure: true });
  });
});

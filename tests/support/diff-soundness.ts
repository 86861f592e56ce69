import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { diff } from "../../src/diff/diff.js";
import { edited, sampleOf, schemaSource, seededRandom } from "./schema-edits.js";

const ajv = new Ajv2020({ strict: false, validateSchema: false, ownProperties: true, code: { optimize: false } });

/** Ajv is the judge: a value that fits `narrow` and not `wide` disproves a verdict of "no break". */
function check(run, side, options, narrowAndWide) {
  const tally = { passed: 0, changed: 0, values: 0 };
  const property = fc.property(fc.noBias(fc.noShrink(fc.integer())), (seed) => {
    const random = seededRandom(seed);
    const source = schemaSource(random, options);
    const before = source.root();
    const after = edited(before, random, source);
    const file = (schema) => JSON.stringify([{ name: "t", inputSchema: {}, [`${side}Schema`]: schema }]);
    const { ok, changes } = diff(file(before), file(after));
    if (!ok) return;
    const [narrow, wide] = narrowAndWide(before, after);
    const [fitsNarrow, fitsWide] = [narrow.map((schema) => ajv.compile(schema)), ajv.compile(wide)];
    tally.passed++;
    if (changes.length > 0) tally.changed++;
    for (let tries = 0; tries < 150; tries++) {
      const value = sampleOf(narrow[0], random);
      if (!fitsNarrow.every((fits) => fits(value))) continue;
      tally.values++;
      if (!fitsWide(value)) throw new Error(JSON.stringify({ before, after, value, changes }));
    }
  });
  fc.assert(property, run);
  // Calling everything breaking would be sound too.
  expect(tally.passed).toBeGreaterThan(run.numRuns / 4);
  expect(tally.changed).toBeGreaterThan(run.numRuns / 10);
  expect(tally.values).toBeGreaterThan(run.numRuns * 10);
}

const rewrite = (schema, change) =>
  JSON.parse(JSON.stringify(schema), (_, node) => (node?.type === "object" ? change(node) : node));

/** `run` holds fast-check's `seed` and `numRuns`. */
export function testSoundness(run) {
  test("with no break, arguments that were valid stay valid", () => {
    check(run, "input", { others: [false, false, true, "schema"], logic: true }, (before, after) => [[before], after]);
  });

  test("for objects that are silent on other keys, that holds for arguments that use only declared keys", () => {
    const closed = (schema) => rewrite(schema, (node) => ({ additionalProperties: false, ...node }));
    check(run, "input", { others: [undefined, undefined, false, true] }, (before, after) => [
      [before, closed(before)],
      after,
    ]);
  });

  test("with no break, a result of the new version fits the old schema, apart from added fields", () => {
    const opened = (schema) =>
      rewrite(schema, ({ additionalProperties: others, ...node }) => ({
        ...node,
        ...(others && { additionalProperties: others }),
      }));
    check(run, "output", { others: [undefined, false, "schema"] }, (before, after) => [[after], opened(before)]);
  });
}

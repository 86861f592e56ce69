// Random types, each with values inside and outside it. The compiler itself says which is which.
import fc from "fast-check";
import { Project, ts } from "ts-morph";
import { expect, test } from "vitest";
import { readTypes, validator } from "../support/read.js";

const SEED = 20_260_101;
const KEYS = ["a", "b", "type", "x-y"];
const scalars = fc.constantFrom("", "on", "off", "id-1", "id-", 0, 1, -2.5, true, false, null);
const key = fc.constantFrom(...KEYS);
const literal = (value) => ({ text: JSON.stringify(value), values: fc.constant(value) });
const quote = JSON.stringify;

const { type: randomType } = fc.letrec((tie) => {
  const inner = tie("type");
  const fields = fc.uniqueArray(fc.record({ key, optional: fc.boolean(), type: inner }), {
    selector: (field) => field.key,
    minLength: 1,
    maxLength: 3,
  });
  const objectText = (list) =>
    `{ ${list.map(({ key, optional, type }) => `${quote(key)}${optional ? "?" : ""}: ${type.text}`).join("; ")} }`;
  const objectValues = (list) =>
    fc.record(Object.fromEntries(list.map(({ key, type }) => [key, type.values])), {
      requiredKeys: list.filter(({ optional }) => !optional).map(({ key }) => key),
    });
  const object = (text, change = (list) => list) =>
    fields.map((list) => ({ text: text(list), values: objectValues(change(list)) }));
  return {
    type: fc.oneof(
      { maxDepth: 3, depthSize: "large" },
      fc.oneof(
        scalars.map(literal),
        fc.constantFrom(
          { text: "string", values: fc.constantFrom("", "on", "x") },
          { text: "number", values: fc.constantFrom(0, 1, 7.5) },
          { text: "boolean", values: fc.boolean() },
          { text: "`id-${number}`", values: fc.constantFrom("id-1", "id--2.5") },
        ),
      ),
      inner.map(({ text, values }) => ({ text: `Array<${text}>`, values: fc.array(values, { maxLength: 2 }) })),
      inner.map(({ text, values }) => ({
        text: `Record<string, ${text}>`,
        values: fc.dictionary(key, values, { maxKeys: 2 }),
      })),
      inner.map(({ text, values }) => ({ text: `Box<${text}>`, values: fc.record({ a: values }) })),
      inner.map(({ text, values }) => ({
        text: `Tree<${text}>`,
        values: fc.record({ a: values, b: fc.array(fc.record({ a: values, b: fc.constant([]) }), { maxLength: 2 }) }),
      })),
      inner.map(({ text, values }) => ({ text: `Unbox<Box<${text}>>`, values })),
      fc
        .tuple(inner, inner)
        .map(([a, b]) => ({ text: `(${a.text} | ${b.text})`, values: fc.oneof(a.values, b.values) })),
      fc.tuple(inner, inner).map(([a, b]) => ({
        text: `[${a.text}, (${b.text})?]`,
        values: fc.oneof(fc.tuple(a.values), fc.tuple(a.values, b.values)),
      })),
      fc.tuple(inner, inner).map(([a, b]) => ({
        text: `[${a.text}, ...Array<${b.text}>]`,
        values: fc.oneof(fc.tuple(a.values), fc.tuple(a.values, b.values, b.values)),
      })),
      object(objectText),
      object((list) => `(${list.map((field) => objectText([field])).join(" & ")})`),
      object(
        (list) => `Partial<${objectText(list)}>`,
        (list) => list.map((field) => ({ ...field, optional: true })),
      ),
      object(
        (list) => `Required<${objectText(list)}>`,
        (list) => list.map((field) => ({ ...field, optional: false })),
      ),
      object(
        (list) => `Pick<${objectText(list)}, ${quote(list[0].key)}>`,
        (list) => list.slice(0, 1),
      ),
    ),
  };
});

const DECLARATIONS = `interface Box<T> { a: T }
interface Tree<T> { a: T; b: Tree<T>[] }
type Unbox<T> = T extends { a: infer V } ? V : never;`;

/** Values one step away from `value`: a part replaced, removed or added. */
function neighbours(value, other) {
  if (typeof value !== "object" || value === null) return [other];
  const rebuild = (entries) => (Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries));
  const entries = Object.entries(value);
  const changed = entries.flatMap(([name, item], at) =>
    neighbours(item, other).map((next) => rebuild(entries.with(at, [name, next]))),
  );
  return [
    other,
    ...entries.map((_, at) => rebuild(entries.toSpliced(at, 1))),
    rebuild([...entries, ["extra", other]]),
    ...changed,
  ];
}

function keysIn(value, path = "") {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => [`${path}/${name}`, ...keysIn(item, `${path}/${name}`)]);
}

test("schemas agree with the compiler on values inside and outside random types", () => {
  const types = fc.sample(randomType, { seed: SEED, numRuns: 150 });
  const results = readTypes(
    types.map(({ text }) => text),
    DECLARATIONS,
  );
  const trials = types.flatMap(({ text, values }, index) => {
    const inside = fc.sample(values, { seed: SEED + index, numRuns: 4 });
    const others = fc.sample(scalars, { seed: SEED + index, numRuns: 4 });
    const near = inside.flatMap((value, at) => neighbours(value, others[at]).slice(-6));
    const validate = validator(results[index].input);
    const trial = (isBuiltInside) => (value) => ({
      text,
      value,
      isBuiltInside,
      accepted: validate({ value, other: 0 }),
    });
    return [...inside.map(trial(true)), ...near.map(trial(false))];
  });
  const lines = trials.map(({ text, value }, index) => `const v${index}: ${text} = ${JSON.stringify(value)};`);
  const project = new Project({
    useInMemoryFileSystem: true,
    compilerOptions: { strict: true, lib: ["lib.es5.d.ts"], target: ts.ScriptTarget.ES2020 },
  });
  project.createSourceFile("declarations.ts", DECLARATIONS);
  const refused = new Set(
    project
      .createSourceFile("values.ts", lines.join("\n"))
      .getPreEmitDiagnostics()
      .map((found) => found.getLineNumber() - 1),
  );

  expect(results.flatMap(({ reports }) => reports)).toEqual([]);
  expect(trials.filter(({ isBuiltInside, accepted }) => isBuiltInside && !accepted)).toEqual([]);
  expect(trials.filter(({ accepted }, index) => accepted && refused.has(index))).toEqual([]);
  // In a union the compiler lets one member's keys stray into another, which a closed object does not.
  const mayStray = ({ text, value }) => text.includes(" | ") && keysIn(value).length > 0;
  expect(trials.filter((trial, index) => !trial.accepted && !refused.has(index) && !mayStray(trial))).toEqual([]);
  expect(refused.size).toBeGreaterThan(500);
});

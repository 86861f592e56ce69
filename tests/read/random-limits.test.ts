// Plants limits in random compositions of type operators. Each is `@multipleOf` a prime of its own, so the product in
// the schema says exactly which arrived. The operators below say which should, without any help from the reader.
import fc from "fast-check";
import { expect, test } from "vitest";
import { read } from "../support/read.js";

const PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43];
const HELPERS = `interface Box<T> { item: T }
type Deep<T> = Box<Box<Box<Box<Box<Box<T>>>>>>;
type Unbox<T> = T extends { item: infer V } ? V : never;
type Simplify<T> = { [K in keyof T]: T[K] } & {};
type Override<T, U> = Omit<T, keyof U> & U;
type Prefixed<T> = { [K in keyof T & string as \`x_\${K}\`]: T[K] };
type Unwrapped<T extends Record<string, Box<unknown>>> = { [K in keyof T & string]: T[K]["item"] };
type Last<T> = T extends [...unknown[], infer V] ? V : never;
declare function same<T>(value: T): T;
declare function either<T>(a: T, b: T): T;`;

/** One type under construction. `path` leads through its schema to the one number that the limits are for. */
class Case {
  lines = [];
  type = "number";
  path = [];
  planted = 0;
  /** The primes that must hold. */
  live = [];
  /** The primes of other values in the type, which are reported too if the reader cannot follow it. */
  elsewhere = [];
  /** It passed through something that the reader is not expected to follow. */
  isOpaque = false;

  constructor(id) {
    this.id = id;
  }

  prime() {
    return PRIMES[this.planted++];
  }

  /** A comment with a limit for the current type, if that is the number itself. */
  limit() {
    if (this.path.length > 0) return "";
    this.live.push(this.prime());
    return `/** @multipleOf ${this.live.at(-1)} */ `;
  }

  declare(write) {
    const name = `D${this.id}_${this.lines.length}`;
    this.lines.push(write(name));
    return name;
  }

  /** An interface that holds the current type as `a`, beside a limit that must never reach it. */
  holder() {
    const decoy = `/** @multipleOf ${this.prime()} */ b: number`;
    return this.declare((name) => `interface ${name} { ${this.limit()}a: ${this.type}; ${decoy} }`);
  }

  otherNumber() {
    this.elsewhere.push(this.prime());
    return this.declare((name) => `/** @multipleOf ${this.elsewhere.at(-1)} */ type ${name} = number;`);
  }

  become(type, ...steps) {
    this.type = type;
    this.path.unshift(...steps);
  }

  replace(type, ...path) {
    Object.assign(this, { type, path, live: [], isOpaque: false });
  }
}

const property = (key) => ["properties", key];
const OPERATORS = [
  (c) => c.become(c.declare((name) => `${c.limit()}type ${name} = ${c.type};`)),
  (c) => c.become(`${c.holder()}["a"]`),
  (c) => c.become(`Required<Partial<${c.holder()}>>["a"]`),
  (c) => c.become(`Simplify<${c.holder()} & { c: 1 }>["a"]`),
  (c) => c.become(`Prefixed<${c.holder()}>["x_a"]`),
  (c) => c.become(`Pick<${c.holder()}, "a">`, ...property("a")),
  (c) => c.become(`Readonly<Omit<${c.holder()}, "b">>`, ...property("a")),
  (c) => c.become(`Simplify<Prefixed<Pick<${c.holder()}, "a">>>`, ...property("x_a")),
  (c) => c.become(`typeof ${c.declare((name) => `${c.limit()}declare const ${name}: ${c.type};`)}`),
  (c) => {
    const value = c.declare((name) => `declare const ${name}: ${c.type};`);
    c.become(`typeof ${c.declare((name) => `const ${name} = { ${c.limit()}a: same(${value}) };`)}.a`);
  },
  (c) => {
    const columns = c.declare((name) => `interface ${name} { ${c.limit()}a: Box<${c.type}> }`);
    c.become(`Unwrapped<Simplify<${columns}>>`, ...property("a"));
  },
  (c) => c.become(`ReturnType<typeof ${c.declare((name) => `declare function ${name}(): ${c.type};`)}>`),
  (c) => {
    const taker = c.declare((name) => `declare function ${name}(first: 1, ${c.limit()}second: ${c.type}): void;`);
    c.become(`Parameters<typeof ${taker}>[1]`);
  },
  (c) => c.become(`Unbox<Box<${c.type}>>`),
  (c) => c.become(`Awaited<Promise<${c.type}>>`),
  (c) => c.become(`NonNullable<(${c.type}) | null>`),
  (c) => c.become(`Array<${c.type}>[number]`),
  (c) => c.become(`Array<${c.type}>`, "items"),
  (c) => c.become(`(Array<{ a: ${c.type} }> & Array<{ c: 1 }>)`, "items", ...property("a")),
  (c) => c.become(`Partial<Record<string, ${c.type}>>`, "additionalProperties"),
  // To the checker, the outer and the inner use of the recursive type are one.
  (c) => {
    const other = c.otherNumber();
    const chain = c.declare((name) => `interface ${name}<T> { a: T; next?: ${name}<${other}> }`);
    c.become(`${chain}<${c.type}>`, ...property("a"));
  },
  (c) => {
    const chain = c.declare((name) => `interface ${name}<T> { a: T; next?: ${name}<${c.type}> }`);
    const first = c.path.length === 0 ? c.otherNumber() : "0";
    c.become(`${chain}<${first}>`, ...property("next"), ...property("a"));
  },
  (c) =>
    c.become(
      `{ plain: Deep<number>; a: Deep<${c.type}> }`,
      ...property("a"),
      ...Array(6).fill(property("item")).flat(),
    ),
  (c) => c.replace(`{ [K in keyof Pick<${c.holder()}, "a">]: number }`, ...property("a")),
  (c) => c.replace(`Override<${c.holder()}, { a: number }>["a"]`),
  (c) => {
    const only = c.declare((name) => `interface ${name} { ${c.limit()}a: ${c.type} }`);
    Object.assign(c, { type: `${only}[keyof ${only}]`, isOpaque: true });
  },
  (c) => Object.assign(c, { type: `Last<[1, ${c.type}]>`, isOpaque: true }),
  (c) => {
    const value = c.declare((name) => `declare const ${name}: ${c.type};`);
    const chosen = c.declare((name) => `const ${name} = either(${value}, ${value});`);
    Object.assign(c, { type: `typeof ${chosen}`, isOpaque: true });
  },
];

test("each planted limit is in the schema, was replaced, or is reported, and nothing else is reported", () => {
  const choices = fc.array(fc.nat(OPERATORS.length - 1), { minLength: 2, maxLength: 5 });
  const cases = fc.sample(choices, { seed: 20_260_214, numRuns: 400, unbiased: true }).map((picks, id) => {
    const built = new Case(id);
    for (const pick of [0, ...picks]) OPERATORS[pick](built);
    return built;
  });
  const sources = cases.flatMap(({ id, lines, type }) => [
    ...lines,
    `/** @tool */ export function t${id}(value: ${type}, other: 0) {}`,
  ]);
  const lines = [...HELPERS.split("\n"), ...sources];
  const { tool, reports } = read(lines.join("\n"));
  expect(reports.filter(({ rule }) => rule !== "unapplied-tag")).toEqual([]);

  const outcomes = cases.map(({ id, type, lines: declarations, path, live, elsewhere, isOpaque }) => {
    const { input } = tool[`t${id}`];
    const followed = (schema) => (schema?.$ref ? { ...input.$defs[schema.$ref.split("/").at(-1)], ...schema } : schema);
    const number = path.reduce((schema, step) => followed(schema?.[step]), followed(input.properties.value));
    const applied = PRIMES.filter((prime) => (number?.multipleOf ?? 1) % prime === 0);
    const reported = reports
      .filter((report) => report.tool === `t${id}`)
      .map(({ line, column }) => Number(/^@multipleOf (\d+)/.exec(lines[line - 1].slice(column - 1))[1]));
    const faults = [
      ...(number?.type === "number" ? [] : ["no number"]),
      ...live.filter((prime) => !applied.includes(prime) && !reported.includes(prime)).map((prime) => `lost ${prime}`),
      ...applied.filter((prime) => !live.includes(prime)).map((prime) => `stray ${prime}`),
      ...reported
        .filter((prime) => !isOpaque || ![...live, ...elsewhere].includes(prime) || applied.includes(prime))
        .map((prime) => `false warning ${prime}`),
    ];
    return { source: `${declarations.join("\n")}\n${type}`, faults, applied, reported };
  });
  const wrong = outcomes.filter(({ faults }) => faults.length > 0).sort((a, b) => a.source.length - b.source.length);
  expect(wrong.slice(0, 12).map(({ source, faults }) => `${source}\n${faults} of ${wrong.length}`)).toEqual([]);
  expect(outcomes.filter(({ applied }) => applied.length > 1).length).toBeGreaterThan(100);
  expect(outcomes.filter(({ reported }) => reported.length > 0).length).toBeGreaterThan(30);
});

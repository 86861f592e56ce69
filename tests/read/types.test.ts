import { describe, expect, test } from "vitest";
import { read, readOne, readTypes, validator } from "../support/read.js";

const string = { type: "string" };
const number = { type: "number" };
const integer = { type: "integer" };
const nothing = { type: "null" };
const port = { type: "number", description: "A port.", minimum: 1 };
const date = { type: "string", format: "date-time", "x-toolgen-native": "Date" };
const list = (items, more = {}) => ({ type: "array", items, ...more });
const words = (...values) => ({ type: "string", enum: values });
const closed = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  ...(required.length > 0 && { required }),
  additionalProperties: false,
});

const declarations = `
/** A port. @minimum 1 */ type Port = number;
/** @format email */ type Email = string;
/** @pattern ^\\+\\d+$ */ type Phone = string;
/** @minItems 1 */ type NonEmpty<T> = T[];
/** Makes anything nullable. */ type Maybe<T> = T | null;
type DeepPartial<T> = T extends object ? { [K in keyof T]?: DeepPartial<T[K]> } : T;
type Wire<T> = T extends Date ? string : T;
type Element<T> = T extends readonly (infer E)[] ? E : never;
interface Box<T> { item: T }
interface Page<T> { items: T[] }
type Split<T extends { a: 1; b?: 1 }> = Pick<T, "a"> & Pick<T, "b">;
interface Server { host: string; port: Port }
interface Named { name: string }
interface Pet extends Named { age: Int }
interface Tags extends Array<string> {}
interface Boxed extends Box<Port> {}
declare const brand: unique symbol;
type Brand<T, Name> = T & { readonly [brand]: Name };
const SIZES = ["small", "medium", "large"] as const;
const LEVEL = { warn: "w", error: "e", debug: "d" } as const;
enum Colour { Red = "red", Green = "green", Blue = "blue" }
enum Flag { None = 0, Write = 1 << 1, Read = 1 }
class Point { x = 0; y?: number = 5; static origin = 1; constructor(public label: string) {} }
`;

const expected = [
  ["boolean", { type: "boolean" }],
  ["true", { type: "boolean", const: true }],
  ["Int", integer],
  ["Box<Int[]>", closed({ item: list(integer) })],
  ["Int | null", { anyOf: [integer, nothing] }],
  ["null | string | number", { anyOf: [string, number, nothing] }],
  ['"z" | "a" | "m"', words("z", "a", "m")],
  ['"m" | "z" | "a"', words("m", "z", "a")],
  ['3 | "b" | 1 | "a"', { anyOf: [{ type: "number", enum: [3, 1] }, words("b", "a")] }],
  ["(typeof SIZES)[number]", words("small", "medium", "large")],
  ["keyof typeof LEVEL", words("warn", "error", "debug")],
  ["(typeof LEVEL)[keyof typeof LEVEL]", words("w", "e", "d")],
  ['`${"y" | "x"}${2 | 1}`', words("x1", "x2", "y1", "y2")],
  ["Colour", words("red", "green", "blue")],
  ["Exclude<Colour, Colour.Green>", words("red", "blue")],
  ['Exclude<"z" | "m" | "a", "m">', words("z", "a")],
  ["Flag", { type: "number", enum: [0, 2, 1] }],
  ["Brand<string, 'Id'>", string],
  ["Brand<Port, 'Safe'>", port],
  ["Brand<Named, 'Checked'>", closed({ name: string })],
  ["Brand<string[], 'Sorted'>", list(string)],
  ["Port", port],
  ["Port & Int", { ...port, type: "integer" }],
  ["Port[]", list(port)],
  ["ReadonlyArray<Port>", list(port)],
  ["Readonly<Port[]>", list(port)],
  ["Box<Port>", closed({ item: port })],
  ["Boxed", closed({ item: port })],
  ["{ a: Box<Port>; b: Box<number> }", closed({ a: closed({ item: port }), b: closed({ item: number }) })],
  ['Server["port"]', port],
  ['Pick<Server, "port">', closed({ port })],
  ["Partial<Server>", closed({ host: string, port }, [])],
  ["DeepPartial<{ server: Server }>", closed({ server: closed({ host: string, port }, []) }, [])],
  ["DeepPartial<{ n: Int; at: Date }>", closed({ n: integer, at: date }, [])],
  ["{ [K in keyof Server]: number }", closed({ host: number, port: number })],
  ["NonNullable<Port | null>", port],
  ["Maybe<Port>", { description: "A port.", anyOf: [{ type: "number", minimum: 1 }, nothing] }],
  ["Wire<Email>", { type: "string", format: "email" }],
  ["Wire<Date>", string],
  ["DeepPartial<Page<Port>>", closed({ items: list(port) }, [])],
  ["Split<{ b?: 1; a: 1 }>", closed({ b: { type: "number", const: 1 }, a: { type: "number", const: 1 } }, ["a"])],
  ["Element<Port[]>", port],
  ["NonEmpty<Email>", list({ type: "string", format: "email" }, { minItems: 1 })],
  [
    "Email | Phone",
    {
      anyOf: [
        { type: "string", format: "email" },
        { type: "string", pattern: "^\\+\\d+$" },
      ],
    },
  ],
  [
    'Email | "none"',
    {
      anyOf: [
        { type: "string", format: "email" },
        { type: "string", const: "none" },
      ],
    },
  ],
  ['string | "none"', string],
  ["Record<string, Port>", { type: "object", additionalProperties: port }],
  ['Record<"z" | "a", Port>', closed({ z: port, a: port })],
  ["Record<Colour, number>", closed({ red: number, green: number, blue: number })],
  [
    "Record<Email, Int>",
    { type: "object", propertyNames: { type: "string", format: "email" }, additionalProperties: integer },
  ],
  [
    "Record<`x-${string}`, string>",
    { type: "object", patternProperties: { "^x-": string }, additionalProperties: false },
  ],
  ["Record<string, never>", closed({})],
  ["Pet", closed({ name: string, age: integer })],
  ['Omit<Pet & Server, "host">', closed({ name: string, age: integer, port })],
  ['({ k: "a" } | { k: "b"; n: number }) & { k: "b" }', closed({ k: { type: "string", const: "b" }, n: number })],
  ["Tags", list(string)],
  ["[number, number]", list(number, { minItems: 2, maxItems: 2 })],
  ["[string, ...string[]]", list(string, { minItems: 1 })],
  ["[string, ...Int[]]", { type: "array", prefixItems: [string], items: integer, minItems: 1 }],
  [
    "[lat: number, lon: number]",
    list(number, {
      prefixItems: [
        { ...number, title: "lat" },
        { ...number, title: "lon" },
      ],
      minItems: 2,
      maxItems: 2,
    }),
  ],
  ["[]", list({}, { maxItems: 0 })],
  ["Date", date],
  ["Readonly<Date>", date],
  ["URL", { type: "string", format: "uri", "x-toolgen-native": "URL" }],
  ["bigint", { type: "string", pattern: "^-?\\d+$", "x-toolgen-native": "bigint" }],
  ["Uint8Array", { type: "string", contentEncoding: "base64", "x-toolgen-native": "Uint8Array" }],
  ["ReadonlySet<Port>", list(port, { uniqueItems: true, "x-toolgen-native": "Set" })],
  ["Map<string, Date>", { type: "object", additionalProperties: date, "x-toolgen-native": "Map" }],
  ['Map<"b" | "a", Int>', { ...closed({ b: integer, a: integer }, []), "x-toolgen-native": "Map" }],
  ["Point", closed({ x: number, y: { type: "number", default: 5 }, label: string }, ["x", "label"])],
  ["{ a: string | undefined; b?: never }", closed({ a: string }, [])],
];

describe("each kind of type", () => {
  const results = readTypes(
    expected.map(([type]) => type),
    declarations,
  );
  test.each(expected.map(([type, schema], index) => ({ type, schema, ...results[index], wanted: schema })))(
    "$type",
    ({ schema, wanted, reports }) => {
      expect(reports).toEqual([]);
      expect(schema).toEqual(wanted);
      expect(Object.keys(schema.properties ?? {})).toEqual(Object.keys(wanted.properties ?? {}));
    },
  );
});

describe("patterns and keys", () => {
  const table = [
    ["`v${number}.${Int}`", ["v1.5.2", "v-1.0"], ["v1.x", "1.2", "v1x2"]],
    ["`${string}@${string}`", ["a@b", "@", "a@b@c"], ["ab"]],
    ["`(${string})`", ["()", "(a\nb)"], ["(a", "a)"]],
    ["Uppercase<string>", ["AB-1", ""], ["Ab", "é"]],
    ["`a${string}` & `${string}z`", ["az", "abz"], ["ab", "bz"]],
    ["Record<number, string>", [{ 1: "a", "-2.5": "b" }], [{ one: "a" }, { 1: 1 }]],
    ["{ secret?: never; [key: string]: string | undefined }", [{ a: "x", secrets: "y" }], [{ secret: "x" }]],
    ["{ __proto__: string; constructor: number }", [JSON.parse('{"__proto__":"a","constructor":1}')], [{}]],
  ];
  const results = readTypes(table.map(([type]) => type));
  test.each(table.map(([type, accept, reject], index) => ({ type, accept, reject, ...results[index] })))(
    "$type",
    ({ schema, accept, reject, type }) => {
      // Ajv skips a property named __proto__, so that one is checked by its keys.
      if (type.includes("__proto__")) return expect(Object.keys(schema.properties)).toEqual(Object.keys(accept[0]));
      const validate = validator(schema);
      expect(accept.filter((value) => !validate(value))).toEqual([]);
      expect(reject.filter((value) => validate(value))).toEqual([]);
    },
  );
});

describe("what JSON cannot carry", () => {
  const table = [
    ["() => void", "unsupported-type", "value", "is a function"],
    ["{ a: { run(): void }[] }", "unsupported-type", "value.a[].run", "is a function"],
    ["Record<string, symbol>", "unsupported-type", "value.*", "is a symbol"],
    ["RegExp", "unsupported-type", "value", "`RegExp`"],
    ["Promise<string>", "unsupported-type", "value", "`Promise`"],
    ["AsyncIterable<string>", "unsupported-type", "value", "`AsyncIterable`"],
    ["Blob | null", "unsupported-type", "value", "`Blob`"],
    ["Map<number, string>", "unsupported-type", "value", "keys are not strings"],
    ["[...string[], number]", "unsupported-type", "value", "after its rest element"],
    ["{ a: never }", "unsupported-type", "value.a", "no JSON value"],
    ["Service", "unsupported-type", "value", "`Service`"],
    ["Stack", "unsupported-type", "value", "`Stack`"],
    ["Money", "class-as-data", "value", "without `secret`, `label`, `add`"],
    ["{ a: string; a: number }", "duplicate-parameter", "value", "named `a`"],
    ["any", "untyped-value", "value", "is `any`"],
    ["unknown[]", "untyped-value", "value[]", "is `unknown`"],
    ["object", "untyped-value", "value", "is `object`"],
    ["Grow<string>", "type-too-large", undefined, "100 levels"],
  ];
  const results = readTypes(
    table.map(([type]) => type),
    `class Service { run() {} }
     class Stack extends Array<string> { top = 0 }
     class Money { cents = 0; private secret = 1; get label() { return "" } add() {} }
     interface Grow<T> { value: T; left: Grow<T[]>; right: Grow<[T]> }`,
  );
  test.each(table.map(([type, rule, path, words], index) => ({ type, rule, path, words, ...results[index] })))(
    "$type",
    ({ reports, rule, path, words }) => {
      expect(reports).toEqual([expect.objectContaining({ rule, ...(path && { path }), hint: expect.any(String) })]);
      expect(reports[0].message).toContain(words);
    },
  );
});

test("a type of the user's that shares a built-in's name is not the built-in", () => {
  const { input } = readOne(`interface Date { day: number }\n/** @tool */ export function f(a: Date, b: 0) {}`);
  expect(input.properties.a).toEqual(closed({ day: number }));
});

describe("recursion and sharing", () => {
  test("a recursive union is one definition, whichever way it is entered", () => {
    const { input } = readOne(`
      /** A test of an issue. */
      type Filter = { all: Filter[] } | { not: Filter } | { label: string };
      /** @tool */ export function f(filters: Filter[], extra?: Filter | null) {}`);
    const $ref = "#/$defs/Filter";
    expect(input.properties).toEqual({
      filters: list({ $ref }),
      extra: { description: "A test of an issue.", anyOf: [{ $ref }, nothing] },
    });
    expect(input.$defs).toEqual({
      Filter: {
        description: "A test of an issue.",
        anyOf: [
          closed({ all: list({ $ref }) }),
          closed({ not: { $ref, description: "A test of an issue." } }),
          closed({ label: string }),
        ],
      },
    });
  });

  test("JSON itself", () => {
    const { input } = readOne(`
      type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
      /** @tool */ export function f(value: Json) {}`);
    const validate = validator(input);
    expect(Object.keys(input.$defs)).toEqual(["Json"]);
    expect(validate({ value: { a: [1, null, { b: [true, "x"] }] } })).toBe(true);
    expect(validate({ value: [[undefined]] })).toBe(false);
  });

  test("a type that doubles at each of 40 levels stays small", () => {
    const levels = Array.from({ length: 40 }, (_, n) => `interface L${n + 1}<T> { a: L${n}<T>; b?: L${n}<T> }`);
    const { input } = readOne(
      `type L0<T> = T;\n${levels.join("\n")}\n/** @tool */ export function f(tree: L40<string>, x: 0) {}`,
    );
    expect(JSON.stringify(input).length).toBeLessThan(30_000);
    const nested = (leaf) => Array.from({ length: 40 }).reduce((inner) => ({ a: inner }), leaf);
    expect(validator(input)({ tree: nested("x"), x: 0 })).toBe(true);
    expect(validator(input)({ tree: nested(1), x: 0 })).toBe(false);
  });

  test("a repeated type in a small schema is inlined", () => {
    const { input } = readOne(`interface P { x: number }\n/** @tool */ export function f(from: P, to: P) {}`);
    expect(input).toEqual(closed({ from: closed({ x: number }), to: closed({ x: number }) }));
  });
});

describe("results", () => {
  const wrapped = (result, required = ["result"]) => ({
    type: "object",
    properties: { result },
    ...(required.length > 0 && { required }),
  });
  const open = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
  const table = [
    [": string", "text", undefined],
    [": Promise<void>", "none", undefined],
    [": never", "none", undefined],
    [": ToolContent", "open", undefined],
    [": Promise<string | ToolContent>", "open", undefined],
    [": Promise<{ port: Port }>", "object", open({ port })],
    [": Record<string, number>", "object", { type: "object", additionalProperties: number }],
    [": Promise<Port>", "wrapped", wrapped(port)],
    [": boolean", "wrapped", wrapped({ type: "boolean" })],
    [': "no" | "yes"', "wrapped", wrapped(words("no", "yes"))],
    [": string | undefined", "wrapped", wrapped(string, [])],
    [": (string | undefined)[]", "wrapped", wrapped(list({ anyOf: [string, nothing] }))],
    [": Date", "wrapped", wrapped(date)],
    [': Omit<Error, "cause">', "object", open({ name: string, message: string })],
    [": Account", "object", open({ id: string, label: string })],
    [": { price: Decimal }", "object", open({ price: string })],
    [
      ": [string, ...number[]]",
      "wrapped",
      wrapped(list({ anyOf: [string, number] }, { prefixItems: [string], minItems: 1 })),
    ],
    ["", "object", open({ total: number, names: list(string) })],
  ];
  const result = read(`
    import type { ToolContent } from "toolgen";
    /** A port. @minimum 1 */ type Port = number;
    class Account { id = ""; #pin = 0; get label() { return "" } save() {} }
    class Decimal { private digits = ""; toJSON(): string { return this.digits } }
    ${table.map(([returns], index) => `/** @tool */ export function t${index}()${returns} { return { total: 1, names: ["a"] } }`).join("\n")}
    /** @tool */ export function stream(): { next: () => void; other: any } { throw 0 }`);

  test.each(
    table.map(([returns, binding, output], index) => ({ returns, binding, output, tool: result.tool[`t${index}`] })),
  )("returning $returns", ({ binding, output, tool }) => {
    expect(tool.binding.result).toBe(binding);
    expect(tool.output).toEqual(output);
  });

  test("a result that JSON cannot describe is one warning and no schema", () => {
    expect(result.reports).toEqual([
      expect.objectContaining({ rule: "unsupported-return-type", tool: "stream", path: "next" }),
    ]);
    expect(result.tool.stream.output).toBeUndefined();
  });
});

test("where null is not checked, what is inferred from null or [] may hold anything", () => {
  const { tool, reports } = read({
    "tsconfig.json": { compilerOptions: { strict: false } },
    "tools.ts": `/** @tool */ export function f(tags = [], owner = null, name: string = null, none?: never[]) {
      return { items: [], error: null, filled: {} };
    }`,
  });
  expect(tool.f.input.properties).toEqual({
    tags: list({}, { default: [] }),
    owner: { default: null },
    name: string,
    none: list({}, { maxItems: 0 }),
  });
  expect(tool.f.output.properties).toEqual({
    items: { anyOf: [list({}), { type: "null" }] },
    error: {},
    filled: { anyOf: [{ type: "object" }, { type: "null" }] },
  });
  expect(reports.map(({ rule, path }) => `${rule} ${path}`)).toEqual(
    ["tags", "owner", "items", "error"].map((path) => `untyped-value ${path}`),
  );
});

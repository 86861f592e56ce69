// Limits and descriptions go wherever a value's type goes, and stay behind where the type is replaced.
import { describe, expect, test } from "vitest";
import { read, readOne, readTypes, TSCONFIG } from "../support/read.js";

const string = { type: "string" };
const number = { type: "number" };
const key = { type: "string", description: "The key.", format: "uuid" };
const percent = { type: "number", maximum: 100 };
const code = { type: "object", patternProperties: { "^[a-z]{2}$": string }, additionalProperties: false };
const direction = { type: "string", enum: ["up", "down"] };
const audience = { type: "string", enum: ["all", "me"] };
const list = (items, more = {}) => ({ type: "array", items, ...more });

const declarations = `
/** @maximum 100 */ type Percent = number;
/** @pattern ^[a-z]{2}$ */ type Code = string;
/** @minItems 1 */ type Some<T> = T[];
/** @default "all" */ type Audience = "all" | "me";
interface Ticket { /** The key. @format uuid */ id: string }
interface Heir extends Ticket { id: string }
interface Cell<T> { /** What any cell holds. */ value: T }
interface Post { /** @minItems 1 */ tags: string[] }
interface Album { /** @default "all" */ a: "all" | "me"; /** @default "all" */ b?: "all" | "me"; c: Audience }
interface Update extends Partial<Album> {}
interface Texts extends Record<Code, string> {}
class Draft { a?: "all" | "me" = "all" }
type Deep<T> = T extends (infer U)[] ? Deep<U>[] : T extends object ? { [K in keyof T]?: Deep<T[K]> } : T;
type Sorting<T> = { [K in keyof T]: T[K] extends object ? Sorting<T[K]> : "up" | "down" };
type Cells<T extends Record<string, Cell<unknown>>> = { [K in keyof T & string]: T[K]["value"] };
const usual: Percent = 10;
const settings = { /** How loud. @minimum 1 */ volume: 3, share: usual };
/** @param size - How many. @maximum 9 */
declare function page(size: number): Promise<Percent>;
`;

describe("a value's type", () => {
  const table = [
    ['Ticket["id"]', "", key],
    ['Heir["id"]', "", key],
    ['Ticket["id"][]', "", list(key)],
    ['Ticket["id"] | "new"', "anyOf", [key, { type: "string", const: "new" }]],
    ['Cell<Percent>["value"]', "", percent],
    ['Album["a"]', "", audience],
    ["typeof usual", "", percent],
    ["typeof settings.volume", "", { type: "number", description: "How loud.", minimum: 1 }],
    ["typeof settings", "properties.share", percent],
    ["Parameters<typeof page>[0]", "", { type: "number", description: "How many.", maximum: 9 }],
    ["Awaited<ReturnType<typeof page>>", "", percent],
    ["Readonly<Percent>", "", percent],
    ["Readonly<Some<string>>", "", list(string, { minItems: 1 })],
    ["Deep<Post>", "properties.tags", list(string, { minItems: 1 })],
    ["Deep<Some<Percent>>", "", list(percent, { minItems: 1 })],
    ["Partial<Record<Code, string>>", "", code],
    ["Texts", "", code],
    ["{ /** @maximum 100 */ [key: string]: number }", "additionalProperties", percent],
    ["[/** @maximum 100 */ share: number, name: string]", "prefixItems.0", { ...percent, title: "share" }],
    ["Ticket[] & { n: Percent }[]", "items.properties", { id: key, n: percent }],
    ["Some<string> & Code[]", "", list({ type: "string", pattern: "^[a-z]{2}$" }, { minItems: 1 })],
    ["{ [K in keyof Ticket as `new_${K}`]: Ticket[K] }", "properties", { new_id: key }],
    ["{ [K in keyof Ticket]: Ticket[K][] }", "properties.id", list(key)],
    ["{ [K in keyof Post]: Post[K][] }", "properties.tags", list(list(string, { minItems: 1 }))],
    ['{ [K in keyof Ticket]: Ticket[K] | "any" }', "properties.id.anyOf.1", { type: "string", const: "any" }],
    ["{ [K in keyof Ticket]: string }", "properties.id", string],
    ['Partial<{ [K in keyof Ticket]: "up" | "down" }>', "properties.id", direction],
    ["Sorting<Ticket>", "properties.id", direction],
    ["Sorting<Cells<{ /** @format uuid */ id: Cell<string> }>>", "properties.id", direction],
    ["Cells<{ /** The key. @format uuid */ id: Cell<string> }>", "properties.id", key],
    ['Omit<Ticket, "id"> & { id: string }', "properties.id", string],
    ['Record<"a", Percent> & Record<"b", number>', "properties", { a: percent, b: number }],
    ["Partial<Album>", "properties", { a: audience, b: audience, c: audience }],
    ['Omit<Partial<Album>, "c"> & { n: number }', "properties", { a: audience, b: audience, n: number }],
    ["Update", "properties", { a: audience, b: audience, c: audience }],
    ["Deep<{ album: Album }>", "properties.album.properties.b", audience],
    ["Partial<Draft>", "properties.a", audience],
    ["Partial<{ album: Album }>", "properties.album.properties.b.default", "all"],
    ['Readonly<Pick<Album, "b">>', "properties.b.default", "all"],
  ];
  const results = readTypes(
    table.map(([type]) => type),
    declarations,
  );
  test.each(table.map((row, index) => [...row, results[index]]))("%s", (_type, path, wanted, { schema, reports }) => {
    expect(reports).toEqual([]);
    expect(path.split(".").reduce((node, step) => (step ? node[step] : node), schema)).toEqual(wanted);
  });

  test("is that of its initializer, whose own comment stays behind", () => {
    const { input } = readOne(`${declarations}
      /** The usual share. */ const other = usual;
      /** @tool */ export function f(share = other, sum = usual + 1) {}`);
    expect(input.properties).toEqual({ share: { ...percent, default: 10 }, sum: { ...number, default: 11 } });
  });

  test("that is partial still takes a default which the tool itself gives", () => {
    const { input } = readOne(`${declarations}
      /** @tool\n@param b - @default "me" */ export function f({ a = "me" }: Partial<Album>) {}`);
    expect(Object.values(input.properties).map((property) => property.default)).toEqual(["me", "me", undefined]);
  });
});

test("a Drizzle column's comment reaches the types of its table", () => {
  const types = [
    "typeof users.$inferInsert",
    "typeof users.$inferSelect",
    "InferInsertModel<typeof users>",
    'Partial<Omit<typeof users.$inferInsert, "id">>',
    '{ email: (typeof users.$inferSelect)["email"]; age: InferInsertModel<typeof users>["age"] }',
    "typeof later.$inferInsert",
  ];
  const columns = (from) => `{
    id: ${from}serial().primaryKey(),
    /** Where mail goes. @format email */
    email: ${from}text("e_mail").notNull(),
    /** In years. @minimum 18 */
    age: ${from}integer(),
    code: ${from}text().$type<Code>().notNull(),
  }`;
  const { tools, reports, loaded } = read(
    {
      "schema.ts": `import { integer, pgTable, serial, text } from "drizzle-orm/pg-core";
        /** @maxLength 2 */ type Code = string;
        /** Everyone who signed up. */ export const users = pgTable("users", ${columns("")});
        export const later = pgTable("later", (t) => (${columns("t.")}));`,
      "tools.ts": `import type { InferInsertModel } from "drizzle-orm"; import { later, users } from "./schema.js";
        type Sorting<T> = { [K in keyof T]: T[K] extends object ? Sorting<T[K]> : "up" | "down" };
        /** @tool */ export function unsorted(order: Sorting<typeof users.$inferSelect>) {}
        ${types.map((type, index) => `/** @tool */ export function t${index}(row: ${type}) {}`).join("\n")}`,
    },
    { packages: ["drizzle-orm"] },
  );
  expect([reports, loaded]).toEqual([[], "narrow"]);
  expect(tools.pop().input.properties.email).toEqual(direction);
  for (const { name, input } of tools) {
    expect(input.properties.email, name).toEqual({ type: "string", description: "Where mail goes.", format: "email" });
    expect(input.properties.age, name).toEqual({
      description: "In years.",
      anyOf: [{ type: "number", minimum: 18 }, { type: "null" }],
    });
    if (name !== "t4") expect(input.properties.code, name).toEqual({ type: "string", maxLength: 2 });
  }
  expect(tools[0].input.required.toSorted()).toEqual(["code", "email"]);
  expect(tools[1].input.properties.id).toEqual(number);
});

test.each([
  ["zod", 'import { z } from "zod"', "z.object", "z.number().optional()", "z.infer", "Page.partial()"],
  ["zod-3", 'import { z } from "zod-3"', "z.object", "z.number().optional()", "z.infer", "Page.partial()"],
  ["valibot", 'import * as v from "valibot"', "v.object", "v.optional(v.number())", "v.InferOutput", "v.partial(Page)"],
])(
  "a comment on a key of a %s object keeps its default until the type is made partial",
  (name, head, object, field, infer, partial) => {
    const { tool, reports } = read(
      `${head}; const Page = ${object}({ /** How many. @maximum 9 @default 5 */ size: ${field}, other: ${field} });
    type Page = ${infer}<typeof Page>;
    /** @tool */ export function whole(page: Page, n: 0) {}
    /** @tool */ export function part(page: Partial<Page>, size: Page["size"]) {}
    const Patch = ${partial};
    /** @tool */ export function patch(page: ${infer}<typeof Patch>) {}`,
      { packages: [name] },
    );
    const size = { type: "number", description: "How many.", maximum: 9 };
    expect(reports.filter(({ rule }) => rule === "unapplied-tag")).toEqual([]);
    expect(tool.whole.input.properties.page.properties).toEqual({ size: { ...size, default: 5 }, other: number });
    expect([tool.part.input.properties.page.properties.size, tool.part.input.properties.size]).toEqual([size, size]);
    expect(tool.patch.input.properties.size).toEqual(size);
  },
);

test.each([
  ["its argument", "T", "G120<Small>"],
  ["its body", "Small | T", "G120<boolean>"],
  ["a property", "{ n: T }", "G120<Small>"],
  ["a list", "T[]", "G120<Small>"],
])("a limit that is cut off inside a generic type, in %s, is reported", (_, body, type) => {
  const chain = Array.from({ length: 120 }, (_, at) => `type G${at + 1}<T> = G${at}<T>;`).join(" ");
  const { places } = read(`/** @maximum 3 */ type Small = number;
    type G0<T> = ${body}; ${chain}
    /** @tool */ export function f(n: ${type}, other: 0) {}`);
  expect(places).toEqual(["unapplied-tag tools.ts:1:5"]);
});

test("a limit that lies deeper than the walk goes is reported", () => {
  const chain = Array.from({ length: 120 }, (_, at) => `type A${at + 1} = A${at};`).join(" ");
  const { places } = read(`/** @maximum 3 */ type A0 = number;\n${chain}\n/** @tool */ export function f(n: A120) {}`);
  expect(places).toEqual(["unapplied-tag tools.ts:1:5"]);
});

describe("a tool that stands for another function", () => {
  const table = [
    "till.pay",
    "till.pay.bind(till)",
    "made.pay",
    "service.pay",
    "pay",
    "withUser.bind(null, 1n)",
    "logged(pay)",
    "logged(same(till.pay))",
    "viaParameters(pay)",
    "unary(pay)",
    "viaAlias(pay)",
    "retried(3)(pay)",
    "alreadyLogged",
  ];
  const comment = "/**\n * Pays out.\n * @param cents - How much. @maximum 50\n */";
  const { tool, reports, loaded } = read({
    "till.ts": `export class Till { ${comment} pay(cents: number) {} }
      export const makeTill = () => ({ ${comment} pay(cents: number) {} });
      export interface Service { ${comment} pay: (cents: number) => void }
      ${comment} export function pay(cents: number) {}
      ${comment.replace("@param", "@param user - @pattern 1\n * @param")} export function withUser(user: bigint, cents: number) {}`,
    "wrappers.ts": `type Handler<I, O> = (cents: I) => O;
      /** Logs. */ export const logged = <A extends unknown[], R>(run: (...args: A) => R) => (...args: A): R => run(...args);
      export declare function same<F>(run: F): F;
      export declare function viaParameters<F extends (...args: any[]) => any>(run: F): (...args: Parameters<F>) => ReturnType<F>;
      export declare function unary<I, O>(run: (input: I) => O): (cents: I) => Promise<O>;
      export declare function viaAlias<I, O>(run: Handler<I, O>): Handler<I, O>;
      export const retried = (times: number) => <A extends unknown[]>(run: (...args: A) => void) => run;`,
    "tools.ts": `import { makeTill, pay, type Service, Till, withUser } from "./till.js";
      import { logged, retried, same, unary, viaAlias, viaParameters } from "./wrappers.js";
      const till = new Till(), made = makeTill(), alreadyLogged = logged(pay);
      declare const service: Service;
      ${table.map((value, index) => `/** @tool */ export const t${index} = ${value};`).join("\n")}
      /** Refunds. @tool\n@param cents - To give back. @minimum 1 */ export const added = logged(pay);
      /** @tool\n@param cents - @maximum 70 */ export const raised = logged(pay);`,
  });

  test.each(table.map((value, index) => [value, tool[`t${index}`]]))(
    "%s keeps its comment",
    (_, { description, input }) => {
      expect([reports, loaded]).toEqual([[], "narrow"]);
      expect(description).toBe("Pays out.");
      expect(input.properties).toEqual({ cents: { type: "number", description: "How much.", maximum: 50 } });
    },
  );

  test("has the last word", () => {
    expect(tool.added.description).toBe("Refunds.");
    expect(tool.added.input.properties.cents).toEqual({
      type: "number",
      description: "To give back.",
      minimum: 1,
      maximum: 50,
    });
    expect(tool.raised.input.properties.cents).toEqual({ type: "number", description: "How much.", maximum: 70 });
  });

  test("keeps what is said about the properties of an object, and the type arguments of a class", () => {
    const { tool, reports } = read(`${declarations}
      declare function unary<I, O>(run: (input: I) => O): (input: I) => O;
      /** @param query.size - How many. @maximum 9 */ function find(query: { size: number; share: Percent }) {}
      class Store<T> { save(value: T) {} }
      const store = new Store<Percent>();
      /** @tool */ export const found = unary(find);
      /** @tool */ export const saved = store.save.bind(store);`);
    expect(reports).toEqual([]);
    expect(tool.found.input.properties).toEqual({
      size: { type: "number", description: "How many.", maximum: 9 },
      share: percent,
    });
    expect(tool.saved.input.properties).toEqual({ value: percent });
  });
});

test("@inheritDoc takes the comment of what a method overrides, or of what it names", () => {
  const { tools, places } = read({
    "base.ts": `export interface Doors { /** Opens one.\n@param door - Its number. @maximum 40 */ open(door: number): void }`,
    "middle.ts": `import type { Doors } from "./base.js"; export class Middle implements Doors { open(door: number) {} }`,
    "a.ts": `import type { Doors } from "./base.js";
      export class A implements Doors { /** @inheritDoc\n@tool a */ open(n: number) {} }`,
    "b.ts": `import { Middle } from "./middle.js";
      export class B extends Middle { constructor() { super() } /** {@inheritdoc}\n@tool b */ open(n: number) {} }`,
    "c.ts": `import type { Doors } from "./base.js"; /** {@inheritDoc Doors.open}\n@tool */ export function c(n: number) {}`,
  });
  expect(places).toEqual([]);
  expect(tools.map(({ description, input }) => [description, input.properties])).toEqual(
    Array(3).fill(["Opens one.", { n: { type: "number", description: "Its number.", maximum: 40 } }]),
  );
});

test("a limit that does not arrive is a warning at its tag, until it is repeated or silenced", () => {
  const { places, reports } = read(`interface Pair { /** @minimum 1 */ a: number; b: number }
interface Odd { /** @format objectid */ id: string; /** @minLength 1 */ n: number }
interface Base { /** @maxLength 5 */ name: string }
interface Heir extends Base { /** Its name. */ name: string }
/** @maximum 9 */ type Digit = number;
/** @param n - @maximum 5 */ function inner(n: number) {}
declare function fixed(run: (n: number) => void): (n: number) => void;
/** @tool */ export function a(x: Pair[keyof Pair], y: Odd["id"], z: Odd["n"], heir: Heir) {}
/** @tool */ export function b(text: \`d\${Digit}\`, keys: Record<Digit, 1>) {}
/** @tool */ export const c = fixed(inner);
/** @inheritDoc\n@tool */ export function d() {}
/** @tool\n@param n - @maximum 5 */ export const e = fixed(inner);
/** @tool */ export function f(/** @minimum 1 */ x: Pair[keyof Pair], /** @toolgen-ignore unapplied-tag */ y: Heir) {}`);
  expect(places).toEqual(
    ["1:22", "2:21", "2:57", "3:22", "5:5", "5:5", "6:16", "12:26"].map((at) => `unapplied-tag tools.ts:${at}`),
  );
  expect(reports.map(({ path }) => path)).toEqual(["x", "y", "z", "heir.name", "text", "keys", "n", undefined]);
});

test("a faulty tag on an alias is an error where the alias is named, and a warning where it is only passed through", () => {
  const { reports } = read(`/** @format objectid */ type Id = string; declare const usual: Id;
    /** @tool */ export function f(named: Id, queried: typeof usual, inferred = usual) {}`);
  expect(reports.map(({ rule }) => rule)).toEqual(["invalid-tag", "unapplied-tag", "unapplied-tag"]);
});

describe("other spellings", () => {
  test("of a limit and of a hint are applied", () => {
    const { input, annotations } = readOne(`/** @ts-ignore */ type Name = string;
      /** @tool\n@readOnlyHint true\n@openWorldHint false */
      export function f(/** @TJS-minimum 1 @TJS-maximum 5 @TJS-type integer */ a: number, /** @type int */ b: number, c: Name) {}`);
    expect(input.properties).toEqual({
      a: { type: "integer", minimum: 1, maximum: 5 },
      b: { type: "integer" },
      c: string,
    });
    expect(annotations).toEqual({ readOnlyHint: true, openWorldHint: false });
  });

  test("that cannot be applied are warnings, never errors", () => {
    const { rules } = read(`/** @tool\n@readOnlyHint mostly */
      export function f(/** @TJS-minimum one */ a: number, /** @minContains 1 */ b: {}, /** @TJS-nullable */ c: 1, /** @TJS-default 1 */ d: 1) {}`);
    expect(rules).toEqual([...Array(4).fill("unapplied-tag"), "misspelt-tag"]);
  });

  const table = [
    ["[a=10]", "a?: number", 10, 0],
    ['[a="x y"]', "a?: string", "x y", 0],
    ["[a=up]", 'a?: "up" | "down"', "up", 0],
    ['[a=["x"]]', "a?: string[]", ["x"], 0],
    ["[a=10]", "a = 10", 10, 0],
    ["[a=Date.now()]", "a = Date.now()", undefined, 0],
    ["[a=10]", "a = 20", 20, 1],
    ["[a=10]", "a: number", undefined, 1],
    ["[a=process.cwd()]", "a?: string", undefined, 1],
    ["[a=0] - @minimum 1", "a?: number", undefined, 1],
  ];
  const { tool, reports } = read(
    table.map(([tag, own], index) => `/** @tool\n@param ${tag} */ export function t${index}(${own}) {}`).join("\n"),
  );
  test.each(table.map((row, index) => [...row, `t${index}`]))(
    "@param %s on %s",
    (_tag, _own, value, warnings, name) => {
      expect(tool[name].input.properties.a.default).toEqual(value);
      const rules = reports.filter((report) => report.tool === name).map(({ rule }) => rule);
      expect(rules).toEqual(Array(warnings).fill("unapplied-tag"));
    },
  );

  test("@property [name=value] in JavaScript", () => {
    const { input } = readOne({
      "tsconfig.json": { compilerOptions: { ...TSCONFIG.compilerOptions, allowJs: true } },
      "tools.js": `/**\n * @typedef {object} Query\n * @property {string} [sort="by name"] - The order.\n */
        /** @tool\n@param {Query} query */ export function f(query) {}`,
    });
    expect(input.properties.sort).toEqual({ type: "string", description: "The order.", default: "by name" });
  });
});

test("@ignore hides a lone object that is optional, and says that it cannot hide a required one", () => {
  const { tool, places } = read(`/** @tool */ export function a(/** @ignore */ options?: { admin?: boolean }) {}
/** @tool\n@param options - @ignore */ export function b({ admin }: { admin?: boolean } = {}) {}
/** @tool */ export function c(/** @ignore */ options: { admin?: boolean }) {}`);
  for (const { input, binding } of [tool.a, tool.b]) {
    expect(input).toEqual({ type: "object", properties: {}, additionalProperties: false });
    expect(binding.parameters).toEqual([{ kind: "named", name: "options" }]);
  }
  expect(places).toEqual(["unapplied-tag tools.ts:4:36"]);
});

test("a result keeps its limits behind a promise of the user's own", () => {
  const { output } = readOne(`${declarations} declare class Reply<T> extends Promise<T> { raw(): void }
    /** @tool */ export function f(): Reply<Percent[]> { throw 0 }`);
  expect(output.properties.result).toEqual(list(percent));
});

test("several @returns keep their order", () => {
  const { description } = readOne("/** Books.\n@tool\n@returns A seat.\n@returns Or none. */ export function f() {}");
  expect(description).toBe("Books.\n\nReturns: A seat.\n\nReturns: Or none.");
});

test("a @tool in a comment that belongs to nothing is reported", () => {
  const { places, tools } = read(`export function a() {} /** Late. @tool */
/** First. @tool */
/** Second. @tool */
export function b() {}
export class C {
  /** Last in its class. @tool */
}
/** Helpers for @tool functions. */
/** Last in its file. @tool */`);
  expect(places.filter((place) => place.startsWith("unapplied-tag")).map((place) => place.split(":")[1])).toEqual(
    expect.arrayContaining(["1", "2", "6"]),
  );
  expect(places.map((place) => Number(place.split(":")[1])).sort()).toEqual([1, 2, 6, 9]);
  expect(tools.map(({ description }) => description)).toEqual(["Second."]);
});

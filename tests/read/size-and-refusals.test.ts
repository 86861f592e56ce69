import { expect, test } from "vitest";
import { read, readOne, readTypes, validator } from "../support/read.js";

const times = (count, write) => Array.from({ length: count }, (_, at) => write(at));

test.each([
  ["plain", (at) => `M${at}`, "M0"],
  ["generic", (at) => `M${at}<T>`, "M0<string>"],
])("sixty %s models that refer to each other are one entry each", (_, name, root) => {
  const links = (at) => [1, 7, 59].map((step) => `to${step}?: ${name((at + step) % 60)}[]`).join("; ");
  const models = times(60, (at) => `interface ${name(at)} { /** @maxLength 3 */ id: string; ${links(at)} }`);
  const { input, output } = readOne(
    `${models.join("\n")}\n/** @tool */ export function f(m: ${root}): ${root} { return m }`,
  );
  expect([input, output].map(({ $defs }) => Object.keys($defs).length)).toEqual([60, 60]);
  const chain = (id) => times(70, String).reduce((inner) => ({ id: "a", to1: [inner] }), { id });
  expect([chain("abc"), chain("abcd")].map((value) => validator(input)(value))).toEqual([true, false]);
});

test("a result that expands without end is an error, also beside a part that JSON cannot carry", () => {
  const { rules } = read(`interface Grow<T> { value: T; next: Grow<T[]> }
    /** @tool */ export function f(): { run(): void; grow: Grow<1> } { throw 0 }`);
  expect(rules).toEqual(["type-too-large"]);
});

test("9,000 literals keep their order, also through a filter and as keys", () => {
  const names = times(9000, (at) => `icon-${9000 - at}`);
  const { tool, reports } = read(`type Icon = ${names.map((name) => `"${name}"`).join(" | ")};
    /** @tool */ export function f(all: Icon, most: Exclude<Icon, "icon-1">) {}`);
  expect(reports).toEqual([]);
  expect(tool.f.input.properties.all.enum).toEqual(names);
  expect(tool.f.input.properties.most.enum).toEqual(names.slice(0, -1));
});

test("a refused union does not leave a constant behind", () => {
  const [{ schema, reports }] = readTypes(["Width"], 'enum Width { Narrow = 2, Wide = "wide".length }');
  expect([schema, reports.map(({ rule }) => rule)]).toEqual([{}, ["unsupported-type"]]);
});

test("a tuple intersected with a list is read where the list adds nothing, and refused otherwise", () => {
  const [same, other] = readTypes(["[string, ...string[]] & string[]", "[{ a: 1 }] & { b: 1 }[]"]);
  expect([same.schema, same.reports]).toEqual([{ type: "array", items: { type: "string" }, minItems: 1 }, []]);
  expect(other.reports).toMatchObject([{ rule: "unsupported-type", message: expect.stringContaining("intersection") }]);
});

test("`this` is its class", () => {
  const { tool, reports } = read(`export class Shelf {
    label = "";
    /** @tool */ async written(label: this["label"]): Promise<this> { return this }
    /** @tool */ inferred() { return this }
  }`);
  expect(reports).toEqual([]);
  expect(tool.written.input.properties).toEqual({ label: { type: "string" } });
  for (const { output } of [tool.written, tool.inferred])
    expect(output.properties).toEqual({ label: { type: "string" } });
});

test("a function that is only declared is a tool, unless something would have to run for it", () => {
  const { tool, places } = read(`/** @tool */ export declare function a(): void;
export declare class B { /** @tool */ b(): void }
/** @tool @confirm */ export declare function c(): void;
/** @mcpPrompt */ export declare function d(): string;`);
  expect([tool.a.binding.declared, tool.b.binding.declared]).toEqual([true, true]);
  expect(places).toEqual(["misplaced-tool tools.ts:3:47", "misplaced-tool tools.ts:4:43"]);
});

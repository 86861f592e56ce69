import { expect, test } from "vitest";
import { generate } from "../../src/generate/generate.js";
import { requestedSchemaOf } from "../../src/model/form.js";
import { makeProject } from "../support/project.js";
import { read, TSCONFIG } from "../support/read.js";

const HEAD = 'import type { Ask, Int } from "toolgen";\n';

test("@confirm counts wherever it could be meant as a tag", () => {
  const { tools, reports } = read(`
    /** Do it. @tool @confirm */ export function a() {}
    /** Do it. @confirm @tool */ export function b() {}
    /** Do it @confirm Sure, {id}? @tool */ export function c(id: string) {}
    /** Do it. @tool
     * @confirm Send {to.name}
     *   the bill? */
    export function d(to: { name: string }, copy: boolean) {}
    /** Tools with @confirm are asked about. @tool */ export function e() {}
    /** @confirm Outer? */ export class Desk {
      /** @tool */ f() {}
      /** @tool @confirm false */ g() {}
      /** @tool @confirm true */ h() {}
    }
    /** Erase it. @confirm Inner? */ function erase(id: string) {}
    const logged = <F>(inner: F): F => inner;
    /** @tool */ export const i = logged(erase);
    /** @confirm Object? */ export const desk = { /** @tool */ j() {} };`);
  expect(reports).toEqual([]);
  const questions = [
    "",
    "",
    "Sure, {id}?",
    "Send {to.name} the bill?",
    undefined,
    "Outer?",
    undefined,
    "",
    "Inner?",
    "Object?",
  ];
  expect(tools.map(({ binding }) => binding.confirm)).toEqual(questions);
  expect([tools[1].description, tools[4].description]).toEqual(["Do it.", "Tools with @confirm are asked about."]);
});

test("a slip in @confirm is reported", () => {
  const { reports } = read(`
    /** @tool @confirm Close {nubmer}? */ export function a(number: number) {}
    /** @tool
     * @confrim */ export function b() {}`);
  expect(reports).toMatchObject([
    { rule: "invalid-tag", line: 2, hint: 'Did you mean "number"?' },
    { rule: "misspelt-tag", line: 4, hint: "write @confirm" },
  ]);
});

test("a form comes from the type and its comments, through aliases, and is no argument", () => {
  const { tool, reports } = read(`${HEAD}
    enum Size { /** For one */ Small = "s", /** For two */ Large = "l" }
    interface Form {
      /** Where to write. @format email @maxLength 80 */ address: string;
      /** Which bed. */ size: Size;
      /** What else. @minItems 1 */ extras?: ("cot" | "desk")[];
      sizes?: Set<Size>;
      /** @default 2 */ guests?: 1 | 2;
      page?: URL;
      nights: Int;
    }
    type AskForm = Ask<Form>;
    /** @tool
     * @param ask - Asks. */
    export function f({ id }: { id: string }, ask?: AskForm) {}`);
  expect(reports).toEqual([]);
  expect(Object.keys(tool.f.input.properties)).toEqual(["id"]);
  const sizes = [
    { const: "s", title: "For one" },
    { const: "l", title: "For two" },
  ];
  expect(requestedSchemaOf(tool.f.binding.parameters[1].form)).toEqual({
    type: "object",
    properties: {
      address: { type: "string", description: "Where to write.", format: "email", maxLength: 80 },
      size: { type: "string", oneOf: sizes, description: "Which bed." },
      extras: {
        type: "array",
        items: { type: "string", enum: ["cot", "desk"] },
        description: "What else.",
        minItems: 1,
      },
      sizes: { type: "array", items: { anyOf: sizes } },
      guests: { type: "string", enum: ["1", "2"], default: "2" },
      page: { type: "string", format: "uri" },
      nights: { type: "integer" },
    },
    required: ["address", "size", "nights"],
  });
});

test("what a form cannot hold is an error at its line", () => {
  const fields = [
    "{ a: string }",
    "string[]",
    "string | number",
    "string | null",
    "Uint8Array",
    "['a', 'b']",
    "Map<string, string>",
    "() => void",
  ];
  const roots = ["string", "Record<string, string>", "{ a: 1 } | { b: 2 }"];
  const { reports } = read(`${HEAD}interface Form {
    ${fields.map((type, index) => `field${index}: ${type};`).join("\n")}
    } /** @tool */ export function f(ask: Ask<Form>) {}
    ${roots.map((type, index) => `/** @tool */ export function g${index}(ask: Ask<${type}>) {}`).join("\n")}`);
  const lines = [...fields.keys()].map((index) => index + 3).concat([12, 13, 14]);
  const found = reports.toSorted((a, b) => a.line - b.line).map(({ rule, line }) => [rule, line]);
  expect(found).toEqual(lines.map((line) => ["unsupported-type", line]));
});

test("a form's defaults and limits are checked", async () => {
  const source = `${HEAD}/** Book a seat. @tool */ export function book(ask: Ask<{
    /** @minimum 1 @default 0 */ row?: number }>) {}`;
  const { findings } = await generate({
    cwd: makeProject({ "tsconfig.json": TSCONFIG, "a.ts": source }),
    cache: false,
  });
  expect(findings.filter(({ severity }) => severity !== "info")).toMatchObject([{ rule: "invalid-default", line: 3 }]);
});

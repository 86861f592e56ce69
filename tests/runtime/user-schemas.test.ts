import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { generated } from "../support/generated.js";
import { read } from "../support/read.js";

const QUIET = { "toolgen.config.json": { rules: { "missing-tool-description": "off" } } };

describe("a schema with no tag", async () => {
  const zod = (from) => `import { z } from "${from}";
    export const Loan = z.object({ weeks: z.number().int().max(4).describe("How long."), note: z.string().default("none") });`;
  const sources = {
    zod4: [zod("zod"), "z.infer<typeof Loan>"],
    zod3: [zod("zod-3"), "z.infer<typeof Loan>"],
    alias: [`${zod("zod")} type Inner = z.output<typeof Loan>; interface Outer extends Inner {}`, "Outer"],
    dto: [
      `${zod("zod")} const createZodDto = <T>(schema: z.ZodType<T>) => class { static isZodDto = true; static schema = schema } as
        { new (): T; isZodDto: true; schema: z.ZodType<T> }; export class Dto extends createZodDto(Loan) {}`,
      "Dto",
    ],
    shape: [
      `import { z } from "zod-3"; export const loan = { weeks: z.number().int().max(4).describe("How long."), note: z.string().default("none") };`,
      "z.infer<z.ZodObject<typeof loan>>",
    ],
    ...Object.fromEntries(
      ["@sinclair/typebox", "typebox"].map((from, at) => [
        `typebox${at}`,
        [
          `import { type Static, Type } from "${from}"; export const Loan = Type.Object({ weeks: Type.Integer({ maximum: 4, description: "How long." }),
            note: Type.Optional(Type.String({ default: "none" })), mail: Type.Optional(Type.Union([Type.String({ format: "email" }), Type.Null()])) });`,
          "Static<typeof Loan>",
        ],
      ]),
    ),
    effect3: [
      `import { Schema as S } from "effect"; export const Loan = S.Struct({ weeks: S.Int.pipe(S.lessThanOrEqualTo(4)).annotations({ description: "How long." }),
        note: S.optionalWith(S.String, { default: () => "none" }) });`,
      "typeof Loan.Type",
    ],
    effect4: [
      `import { Effect, Schema as S } from "effect-4"; export const Loan = S.Struct({ weeks: S.Int.check(S.isLessThanOrEqualTo(4)).annotate({ description: "How long." }),
        note: S.String.pipe(S.withDecodingDefaultKey(Effect.succeed("none"))) });`,
      "S.Schema.Type<typeof Loan>",
    ],
    json: [
      `export const Loan = { type: "object", required: ["weeks"], not: { properties: { weeks: { const: 3 } } },
        properties: { weeks: { type: "integer", maximum: 4, description: "How long." }, note: { type: "string", default: "none" } } } as const;`,
      "{ weeks: number; note?: string }",
      "@schema Loan",
    ],
  };
  const files = Object.entries(sources).map(([name, [head, type, tag = ""]]) => [
    `${name}.ts`,
    `${head}\n/** @tool ${tag} */ export function ${name}(input: ${type}): string { return input.weeks + " " + input.note; }`,
  ]);
  const packages = ["zod", "zod-3", "@sinclair/typebox", "typebox", "effect", "effect-4"];
  const { createTools, definition, findings } = await generated({ ...QUIET, ...Object.fromEntries(files) }, packages);
  const tools = createTools();

  test.each(Object.keys(sources))("%s is published and enforced", async (name) => {
    expect(definition[name].inputSchema).toMatchObject({
      properties: { weeks: { type: "integer", maximum: 4, description: "How long." } },
      required: ["weeks"],
    });
    expect((await tools.call(name, { weeks: 2 })).value).toBe("2 none");
    for (const args of [{ weeks: 5 }, { weeks: 1.5 }, {}, { weeks: 1, other: 1 }])
      expect((await tools.call(name, args)).error.kind).toBe("invalid-arguments");
  });

  test("a keyword that is not published is still enforced, and a format that TypeBox does not know", async () => {
    expect((await tools.call("json", { weeks: 3 })).ok).toBe(false);
    expect((await tools.call("typebox0", { weeks: 1, mail: "a@example.com" })).ok).toBe(true);
    expect((await tools.call("typebox0", { weeks: 1, mail: "a" })).ok).toBe(false);
  });

  test("no described argument is reported as undescribed", () => {
    expect(findings.filter(({ path }) => path === "weeks")).toEqual([]);
  });
});

describe("gen runs only the declarations that a schema is built from", () => {
  const files = (schema) => ({
    "db.ts": `import "server-only"; import fs from "node:fs";
      const connect = () => (fs.writeFileSync("ran", ""), new Set<string>());
      export const db = connect(), MOST = 4; connect();`,
    "index.ts": 'export * from "./db.js";',
    "tools.ts": `import { z } from "zod"; import { db, MOST } from "./index.js"; enum Size { S = "s" } const kinds = ["a"]; kinds.push("b");
      ${schema}
      /** @tool */ export function f(input: z.infer<typeof Loan>) {}`,
  });

  test("not a connection, even one that a refinement uses", () => {
    const schema =
      "export const Loan = z.object({ size: z.enum(Size), id: z.string().max(MOST).refine((id) => db.has(id)) });";
    const { tool, folder, rules } = read(files(schema), { packages: ["zod"] });
    expect(tool.f.input.properties).toEqual({
      size: { type: "string", enum: ["s"] },
      id: { type: "string", maxLength: 4 },
    });
    expect([rules, fs.existsSync(path.join(folder, "ran"))]).toEqual([["unpublished-check"], false]);
  });

  test.each([
    ["export const Loan = z.object({ kind: z.enum(kinds) });", "add `@schema Loan`"],
    ["export const Loan = z.object({ n: z.number().max(await Promise.resolve(1)) });", "add `@schema Loan`"],
    ["const Loan = z.object({ n: z.number().max(1) });", "export or import `Loan`"],
  ])("and says what to write for %s", (schema, hint) => {
    expect(read(files(schema), { packages: ["zod"] }).reports).toMatchObject([
      { rule: "untagged-schema", line: 3, hint: expect.stringContaining(hint) },
    ]);
  });
});

test("inside another type, only a plain enum needs no schema to run", () => {
  const { reports } = read(
    `import { z } from "zod"; const Role = z.enum(["a", "b"]).describe("A role."), Roles = z.array(Role).max(1), Yes = z.boolean().refine(Boolean);
    /** @tool */ export function f(input: { role: z.infer<typeof Role>; roles: z.infer<typeof Roles>; yes: z.infer<typeof Yes> }) {}`,
    { packages: ["zod"] },
  );
  expect(reports.map(({ message }) => /`(\w+)`/.exec(message)[1])).toEqual(["roles", "yes"]);
});

describe.each(["zod", "zod-3"])("%s gives the verdict", async (from) => {
  const { createTools, load } = await generated(
    {
      ...QUIET,
      "tools.ts": `import { z } from "${from}";
        export const Input = z.object({
          text: z.coerce.string().max(3), count: z.number().int().min(0).catch(0).optional(),
          flag: z.preprocess((value) => (value === "yes" ? true : value), z.boolean().optional()),
          kind: z.enum(["a", "b"]).nullish(), day: z.coerce.date().optional(),
          list: z.array(z.union([z.coerce.number().max(9), z.object({ id: z.string().trim().max(1) })])).max(2).optional(),
        });
        /** @tool */ export const echo = (input: z.infer<typeof Input>): string => JSON.stringify(input);
        export const Cents = z.object({ euros: z.number().max(5).transform((euros) => euros * 100) });
        /** @tool */ export const parses = (input: z.input<typeof Cents>): number => Cents.parse(input).euros;
        export const Page = z.object({ /** @maximum 5 */ size: z.coerce.number().nullable() });
        /** @tool */ export const page = (input: z.infer<typeof Page>): string => String(input.size);`,
    },
    [from],
  );
  const [tools, { Input }] = [createTools(), await load("tools")];

  test("the handler runs on just the values that it accepts, and gets its output", async () => {
    const scalar = fc.constantFrom(
      null,
      true,
      0,
      -1,
      7,
      42,
      1.5,
      "",
      "a",
      "yes",
      " b ",
      "long text",
      "Jan 5 2020",
      "2020-01-05T00:00:00Z",
    );
    const fields = { text: scalar, count: scalar, flag: scalar, kind: scalar, day: scalar };
    const list = fc.oneof(
      scalar,
      fc.array(fc.oneof(scalar, fc.record({ id: scalar }, { noNullPrototype: true })), { maxLength: 3 }),
    );
    const verdicts = new Set();
    for (const args of fc.sample(fc.record({ ...fields, list }, { requiredKeys: [] }), { seed: 21, numRuns: 3000 })) {
      const [result, { success, data }] = [await tools.call("echo", args, { repair: false }), Input.safeParse(args)];
      expect([args, result.value], result.error?.message).toEqual([args, success ? JSON.stringify(data) : undefined]);
      verdicts.add(success);
    }
    expect(verdicts.size).toBe(2);
  });

  test("a parameter with the schema's input type is checked, and left for the handler to parse", async () => {
    const results = await Promise.all([2, 6].map((euros) => tools.call("parses", { euros })));
    expect(results.map(({ value }) => value)).toEqual([200, undefined]);
  });

  test("a limit in a comment is still toolgen's to enforce", async () => {
    expect((await tools.call("page", { size: true })).value).toBe("1");
    expect((await tools.call("page", { size: 6 })).error.issues).toMatchObject([{ path: "size" }]);
  });
});

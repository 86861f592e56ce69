import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { Disk } from "../../src/disk/disk.js";
import { generate } from "../../src/generate/generate.js";
import { SchemaLoader } from "../../src/read/schemas/loader.js";
import { type Generated, generated } from "../support/generated.js";
import { makeProject, toolgen, writeFiles } from "../support/project.js";
import { read, readFolder, TSCONFIG } from "../support/read.js";
import { ORDERS, packages, schemaProject } from "../support/schema-project.js";

describe("@schema", () => {
  let project: Generated;
  let source: Awaited<ReturnType<Generated["load"]>>;
  const input = (name) => project.definition[name].inputSchema;
  const findingsOf = (name, rule) => project.findings.filter((one) => one.tool === name && one.rule === rule);
  const received = async (name, args, options = {}) => {
    expect(await project.createTools().call(name, args, options)).toMatchObject({ ok: true });
    return source.received.at(-1);
  };
  const issues = async (name, args) => (await project.createTools().call(name, args)).error.issues;

  beforeAll(async () => {
    project = await generated(schemaProject, packages);
    source = await project.load("tools");
  });

  describe.each(Object.keys(ORDERS))("%s", (name) => {
    test("publishes the input's limits, descriptions and defaults, in a closed object", () => {
      expect({ ...input(name), required: input(name).required.toSorted() }).toEqual({
        type: "object",
        properties: {
          code: { type: "string", description: "The item's code.", pattern: "^[a-zA-Z]+$" },
          euros: { type: "number", description: "The price.", maximum: 500 },
          count: { type: "integer", default: 1 },
          due: { type: "string", format: "date-time" },
        },
        required: ["code", "euros"],
        additionalProperties: false,
      });
    });

    test("gives the handler the schema's output, in strict mode too", async () => {
      const due = "2025-01-31T09:30:00Z";
      expect(await received(name, { code: "aB", euros: "20", due })).toEqual({
        code: "aB",
        euros: 2000,
        count: 1,
        due: new Date(due),
      });
      const strict = { target: "openai-responses", strict: true };
      expect(await received(name, { code: "a", euros: 1, count: null, due: null }, strict)).toEqual({
        code: "a",
        euros: 100,
        count: 1,
      });
    });

    test("refuses with the paths and messages of both checks", async () => {
      expect(await issues(name, { code: "a", euros: 501, other: 1 })).toMatchObject([
        { path: "euros" },
        { path: "other" },
      ]);
      expect(await issues(name, { code: "a", euros: 1, count: 13 })).toEqual([
        { path: "count", message: "is unlucky" },
      ]);
    });

    test("points findings at the key, and notes the check that is not published", () => {
      const at = { file: `${name}.ts`, line: 5, path: "count" };
      expect(findingsOf(name, "unpublished-check")).toMatchObject([at]);
      expect(project.findings).toContainEqual(
        expect.objectContaining({ rule: "missing-parameter-description", file: at.file, line: 5 }),
      );
    });
  });

  test("zod 3 gives its limits and defaults, and validates", async () => {
    expect(input("old")).toMatchObject({
      properties: { text: { type: "string", description: "Words.", maxLength: 3 }, size: { default: 5 } },
      required: ["text"],
    });
    expect(findingsOf("old", "no-json-schema")).toEqual([]);
    expect(await received("old", { text: "abc" })).toEqual({ text: 3, size: 5 });
    expect(await issues("old", { text: "abcd" })).toMatchObject([{ path: "text" }]);
  });

  test("in a @param line it stands for that parameter, with its recursion re-rooted", async () => {
    const { properties, required, $defs } = input("plant");
    expect(required).toEqual(["tree"]);
    expect(properties.tree).toEqual({ $ref: "#/$defs/Tree", description: "What to plant." });
    expect($defs.Tree.properties.children.items).toEqual({ $ref: "#/$defs/Tree" });
    expect(properties.depth).toEqual({ type: "number", description: "How deep.", minimum: 1, maximum: 10, default: 4 });
    const tree = { label: "a", children: [{ label: "b" }] };
    expect(await received("plant", { tree })).toEqual([tree, 8, undefined, "none"]);
    expect(await issues("plant", { tree: { label: "a", children: [{ label: "" }] } })).toMatchObject([
      { path: "tree.children[0].label" },
    ]);
    expect(await issues("plant", { tree, order: { code: "a", euros: 1, count: 13 } })).toMatchObject([
      { path: "order.count" },
    ]);
    expect(await issues("grow", { label: "a", children: [{ label: "" }] })).toMatchObject([
      { path: "children[0].label" },
    ]);
  });

  test("publishes no default that changes from run to run, or that could not be sent", async () => {
    const { id, day, short } = input("shapes").properties;
    expect([id, day, short]).toEqual([{ type: "string" }, { type: "string" }, { type: "string", minLength: 1 }]);
    const [first, second] = [await received("shapes", {}), await received("shapes", {})];
    expect(first.id).not.toBe(second.id);
    expect(first.short).toBe("");
  });

  test("native values, tuples, records, unions and intersections take the forms that types do", async () => {
    const sent = {
      tags: ["a"],
      big: "12",
      when: "2025-01-31T00:00:00Z",
      pair: ["a", 1],
      scores: { a: 1, b: 2 },
      maybe: null,
    };
    expect(await received("shapes", sent)).toMatchObject({
      ...sent,
      tags: new Set(["a"]),
      big: 12n,
      when: new Date(sent.when),
    });
    const { kind, maybe, scores } = input("shapes").properties;
    expect(kind.anyOf.map(({ properties }) => properties.n.description)).toEqual(["Of a.", "Of b."]);
    expect(maybe).toEqual({ anyOf: [{ type: "string", minLength: 2 }, { type: "null" }] });
    expect(scores).toMatchObject({ required: ["a", "b"], additionalProperties: false });
    expect(project.createTools().check("both", { a: "2025-01-31T09:30", b: 1 }).ok).toBe(true);
    expect(project.findings.filter(({ rule }) => /untyped|untagged|mismatch/.test(rule))).toEqual([]);
  });

  test("comments on the parameter's own type apply, and its initializer is not fed to the schema", async () => {
    expect(input("page").properties.size).toEqual({ type: "integer", description: "Rows to give.", maximum: 20 });
    expect((await project.createTools().call("page", {})).value).toBe(7);
    expect((await project.createTools().call("page", { size: 1 })).value).toBe(2);
  });

  test("an update takes no @default, only the defaults that its schema applies itself", async () => {
    expect(await received("patch", {})).toEqual({ tags: [] });
  });

  test("a rest parameter and a wrapped function keep their schemas", async () => {
    const toolset = project.createTools();
    expect((await toolset.call("say", { words: ["a", "b"] })).value).toBe("a b");
    expect(await issues("say", {})).toMatchObject([{ path: "words" }]);
    expect((await toolset.call("wrapped", { code: "a", euros: 2 })).value).toBe(200);
  });

  test("an asynchronous schema runs once, before middleware, within the call's time", async () => {
    const seen = [];
    const middleware = (call, next) => {
      seen.push(call.arguments);
      return next();
    };
    const toolset = project.createTools({ middleware });
    source.runs.count = 0;
    expect(await toolset.call("slow", { user: "ann" })).toMatchObject({ value: "ANN" });
    expect([seen, source.runs.count]).toEqual([[{ user: "ANN" }], 1]);
    expect((await toolset.call("slow", { user: "taken" })).error).toMatchObject({
      kind: "invalid-arguments",
      issues: [{ path: "user", message: "is taken" }],
    });
    expect((await toolset.call("slow", { user: "crash" })).error).toMatchObject({
      kind: "handler-error",
      message: "no database",
    });
    expect((await toolset.call("slow", { user: "stuck" }, { timeout: 5 })).error.kind).toBe("timeout");
  });

  test("check gives a schema's output, and never passes what it could not wait for", async () => {
    const toolset = project.createTools();
    expect(toolset.check("zod4", { code: "a", euros: 1 }).value).toEqual({ code: "a", euros: 100, count: 1 });
    for (const user of ["ann", "crash"]) expect(toolset.check("slow", { user }).error.message).toContain("checkAsync");
    expect((await toolset.checkAsync("slow", { user: "ann" })).value).toEqual({ user: "ANN" });
  });
});

/** A Standard Schema of no library, which loads at once. */
const handMade = (maximum) => `{
  "~standard": {
    version: 1,
    vendor: "own",
    validate: (value: unknown) => ({ value }),
    jsonSchema: { input: () => ({ type: "object", properties: { n: { type: "number", description: "A count.", maximum: ${maximum} } } }) },
  },
}`;

describe("loading", () => {
  const using = (...names) =>
    names
      .map(
        (name) =>
          `import { ${name} } from "./${name}.js";\n/** Does. @tool @schema ${name} */ export function ${name}Tool(a: { n?: number }) {}`,
      )
      .join("\n");

  test("a module that throws or exits is an error at its tag, and the others still load", () => {
    const { reports, tool } = read({
      "a.ts": `throw new Error("no DATABASE_URL"); export const a = ${handMade(1)};`,
      "b.ts": `declare const process: any; process.exit(3); export const b = ${handMade(1)};`,
      "c.ts": `setInterval(() => {}, 1000); Promise.reject(new Error("later")); export const c = ${handMade(3)};`,
      "tools.ts": using("a", "b", "c"),
    });
    expect(reports).toMatchObject([
      { rule: "invalid-tag", line: 2, message: expect.stringMatching(/threw at a\.ts:1:\d+: no DATABASE_URL/) },
      { rule: "invalid-tag", line: 4, message: expect.stringContaining("exit code 3") },
    ]);
    expect(tool.cTool.input.properties.n.maximum).toBe(3);
  });

  test("a module that hangs is stopped at the time limit", () => {
    const cwd = makeProject({ "hang.js": "for (;;);" });
    const loader = new SchemaLoader(500);
    const request = { file: path.join(cwd, "hang.js"), exportPath: ["a"], tsconfig: undefined };
    loader.get(request);
    loader.load(new Disk(), cwd);
    expect(loader.get(request)).toEqual({
      kind: "failed",
      cause: "its module did not finish loading within 0.5 seconds",
    });
  });

  test("one process loads every schema under the tsconfig, in silence, and the cache sees each file that it loaded", async () => {
    const log = `import fs from "node:fs"; fs.appendFileSync("pids", process.pid + "\\n"); console.log("noise"); console.error("noise");`;
    const cwd = makeProject({
      "tsconfig.json": { compilerOptions: { ...TSCONFIG.compilerOptions, paths: { "@/*": ["./*"] } } },
      "limit.ts": "export function limit(): number { return deep(); }\nimport { deep } from './deep.js';",
      "deep.ts": "export const deep = () => 5;",
      "a.ts": `${log} import { limit } from "@/limit.js"; export const a = ${handMade("limit()")};`,
      "b.ts": `${log} export const b = ${handMade(1)};`,
      "tools.ts": using("a", "b"),
    });
    const pids = () => new Set(fs.readFileSync(path.join(cwd, "pids"), "utf8").trim().split("\n"));
    const { code, stdout, stderr } = await toolgen(["gen"], { cwd });
    expect([code, stdout + stderr]).toEqual([0, expect.not.stringContaining("noise")]);
    expect(await generate({ cwd, check: true })).toMatchObject({ ok: true });
    const before = pids().size;
    expect(await generate({ cwd, check: true })).toMatchObject({ ok: true });
    expect([before <= 2, pids().size]).toEqual([true, before]);
    writeFiles(cwd, { "deep.ts": "export const deep = () => 6;" });
    expect((await generate({ cwd, check: true })).findings).toContainEqual(
      expect.objectContaining({ rule: "stale-output" }),
    );
    expect(pids().size).toBe(before + 1);
  });

  test("a reader that is kept sees an edit, and a failure is not cached", async () => {
    const cwd = makeProject({
      "tsconfig.json": TSCONFIG,
      "a.ts": `import fs from "node:fs"; import "./setup.js"; fs.readFileSync("flag"); export const a = ${handMade("(globalThis as any).most")};`,
      "setup.js": "globalThis.most = 1;",
      "tools.ts": using("a"),
    });
    expect((await generate({ cwd })).ok).toBe(false);
    writeFiles(cwd, { flag: "" });
    expect((await generate({ cwd })).ok).toBe(true);
    const most = () => readFolder(cwd).tool.aTool.input.properties.n.maximum;
    expect(most()).toBe(1);
    writeFiles(cwd, { "setup.js": "globalThis.most = 2;" });
    expect(most()).toBe(2);
  });

  test("a schema may come from a package", async () => {
    const project = await generated({
      "node_modules/contracts/package.json": { name: "contracts", type: "module", exports: { import: "./index.js" } },
      "node_modules/contracts/index.js": `export const a = ${handMade(2).replace(": unknown", "").replace("({ value })", "({ value: { n: 9 } })")};`,
      "node_modules/contracts/index.d.ts":
        'export declare const a: { "~standard": { validate(value: unknown): { value: unknown } } };',
      "tools.ts":
        'import { a } from "contracts";\n/** Does. @tool @schema a */ export function f(given: { n?: number }) { return given.n; }',
    });
    expect(project.definition.f.inputSchema.properties.n.maximum).toBe(2);
    expect((await project.createTools().call("f", {})).value).toBe(9);
    expect((await toolgen(["call", "f"], { cwd: project.cwd })).stdout).toContain("9");
  });
});

describe("findings", () => {
  test("a tag that cannot be applied says why", () => {
    const { reports } = read(
      `import { z } from "zod"; import * as v from "valibot";
      const Private = z.string();
      export const Text = z.string().transform(Number), Loose = z.object({ any: z.any() }), Other = v.string();
      /** @tool @schema Private */ export function a(x: string) {}
      /** @tool @schema Text */ export function b(x: number, y: number) {}
      /** @tool @schema Text */ export function c(x: string) {}
      /** @tool @schema Other */ export function d(x: string) {}
      /** @tool @schema Loose */ export function e(x: z.infer<typeof Loose>) {}
      /** @tool
       * @param x.y - @schema Text */ export function f(x: { y: number }) {}
      /** @tool
       * @schema Txet */ export function g(x: string) {}
      interface H { /** @schema Text */ y: number }
      /** @tool */ export function h(x: H) {}`,
      { packages: ["zod", "valibot"] },
    );
    expect(reports.map(({ tool, rule, line }) => `${tool} ${rule} ${line}`)).toEqual([
      "a invalid-tag 4",
      "b invalid-tag 5",
      "c schema-mismatch 6",
      "d no-json-schema 7",
      "e untyped-value 3",
      "f unapplied-tag 10",
      "g unapplied-tag 12",
      "h unapplied-tag 13",
    ]);
    expect(reports[3].hint).toContain("install @valibot/to-json-schema");
  });

  test("the word in prose, or before something that is no schema, changes nothing and runs nothing", () => {
    const { tool, reports } = read(`
      throw new Error("ran"); interface User { name: string }
      /** Lists the @schema of a table. See the @schema docs
       * @tool
       * @param table - Follows @schema rules, mostly.
       * @schema {"type": "object"}
       * @schema User
       */
      export function f(table: string) {}`);
    expect(tool.f.description).toBe("Lists the @schema of a table. See the @schema docs");
    expect(tool.f.input.properties.table).toEqual({ type: "string", description: "Follows @schema rules, mostly." });
    expect(reports.filter(({ rule }) => rule !== "unapplied-tag")).toEqual([]);
  });

  test("a schema's name with more around it is reported, and not passed over", () => {
    const tools = ["{Order}", "{@link Order}", "Order - the order", "Order.partial()"].map(
      (text, at) => `/** Does. @tool\n@schema ${text} */ export function f${at}(id: string) {}`,
    );
    const { reports } = read(`export declare const Order: any;\n${tools.join("\n")}`);
    expect(reports.map(({ line, message }) => [line, message])).toEqual(
      [3, 5, 7, 9].map((line) => [line, "@schema is followed by more than a name, so it is not applied"]),
    );
  });

  test("a type inferred from a schema with no tag is a warning that says what to write", () => {
    const { reports } = read(
      `import { z } from "zod"; import { z as z3 } from "zod-3"; import * as v from "valibot"; import { type } from "arktype";
      const Z = z.object({ n: z.number() }), Old = z3.object({ n: z3.number() }), V = v.object({ n: v.number() }), A = type({ n: "number" }), Email = z.email();
      type Alias = z.infer<typeof Z>; interface Holder { email: z.infer<typeof Email>[]; plain: string }
      declare function wrap<S extends z.ZodType>(schema: S, run: (input: z.output<S>) => void): (input: z.output<S>) => void;
      /** @tool */ export function a(x: Partial<Alias>) {}
      /** @tool */ export function b(x: z3.input<typeof Old>) {}
      /** @tool */ export function c(x: v.InferOutput<typeof V>, y: string) {}
      /** @tool */ export function d(x: typeof A.infer) {}
      /** @tool */ export function e(x: Holder) {}
      /** @tool */ export const f = wrap(Z, (x) => {});
      /** @tool */ export function g(x: Pick<Holder, "plain">, y: keyof Alias): Alias { return { n: 1 }; }
      /** @tool @toolgen-ignore untagged-schema */ export function h(x: Alias) {}`,
      { packages },
    );
    expect(reports.map(({ tool, rule, line }) => `${tool} ${rule} ${line}`)).toEqual(
      Object.entries({ a: 5, b: 6, c: 7, d: 8, e: 3, f: 2 }).map(([tool, line]) => `${tool} untagged-schema ${line}`),
    );
    expect(reports[0].hint).toContain("write `@schema Z` in the tool's comment");
    expect(reports[2].hint).toContain("write `@param x - @schema V`");
  });

  test("so is a scalar whose schema stands behind a wrapper", () => {
    const { reports } = read(
      `import { z } from "zod"; import * as v from "valibot";
      const Email = z.email(), Count = z.int(), Label = z.string(), schemas = { Email }, text = () => z.string().max(3);
      declare function wrap<S extends z.ZodType>(schema: S, run: (input: z.output<S>) => void): (input: z.output<S>) => void;
      declare function parsed<T>(options: { input: v.GenericSchema<T> }, run: (input: T) => void): (input: T) => void;
      interface Builder<I> { output(schema: z.ZodType): Builder<I>; run(run: (input: I) => void): (input: I) => void }
      declare const procedure: { input<T>(schema: z.ZodType<T>): Builder<T> };
      declare function both<A, R>(schemas: { input: z.ZodType<A>; output: z.ZodType<R> }, run: (input: A) => R): (input: A) => R;
      declare function returning<A, R>(schema: z.ZodType<R>, run: (input: A) => R): (input: A) => R;
      const inner = wrap(z.array(Count), (x) => {});
      /** @tool */ export const a = wrap(Email, (x) => {});
      /** @tool */ export const b = parsed({ input: v.pipe(v.number(), v.maxValue(3)) }, (x) => {});
      /** @tool */ export const c = procedure.input(Count).run((x) => {});
      /** @tool */ export const d = inner;
      /** @tool */ export function e(x: z.infer<ReturnType<typeof text>>) {}
      /** @tool */ export function f(x: z.infer<(typeof schemas)["Email"]>) {}
      /** @tool */ export function g(x: ReturnType<typeof text>["_output"]) {}
      /** @tool */ export const h = both({ output: Label, input: Email }, (x) => x);
      /** @tool */ export const i = procedure.input(Email).output(Label).run((x) => {});
      /** @tool */ export const j = returning(Count, (x: string) => 1);
      /** @tool */ export const k = returning(Label, (x: string) => x);
      /** @tool */ export const l = (x: string) => Email.parse(x);
      /** @tool */ export function m(x: string & z.$brand<"id">) {}`,
      { packages },
    );
    expect(reports.map(({ tool, rule }) => `${tool} ${rule}`)).toEqual(
      [..."abcdefghi"].map((tool) => `${tool} untagged-schema`),
    );
    expect(reports.map(({ hint }) => /@schema (\S+)`/.exec(hint)[1]).join(" ")).toBe(
      "Email NAME Count NAME NAME NAME NAME Email NAME",
    );
  });
});

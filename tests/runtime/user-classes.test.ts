import { plainToInstance } from "class-transformer";
import { validate } from "class-validator";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { generate } from "../../src/generate/generate.js";
import { createToolset, toAiSdk } from "../../src/runtime/index.js";
import { generated } from "../support/generated.js";
import { makeProject, toolgen, tsc } from "../support/project.js";
import { validator } from "../support/read.js";

const packages = ["class-validator", "class-transformer", "reflect-metadata"];
const QUIET = { "toolgen.config.json": { rules: { "missing-tool-description": "off" } } };

const { createTools, load, definition, findings } = await generated(
  {
    ...QUIET,
    "tools.ts": `import "reflect-metadata";
    import { Exclude, Expose, Transform, Type } from "class-transformer";
    import * as V from "class-validator";
    @V.ValidatorConstraint({ async: true }) class Free { async validate(name: string) { return name !== "taken"; } }
    export class Line { @V.Min(1) count!: number; @V.IsOptional() @V.IsDate() due?: Date; }
    export class Order {
      @V.Validate(Free) name!: string;
      @Transform(({ value }) => value * 100) @V.Max(5000) amount: number = 300;
      @V.IsOptional() @V.ValidateNested() @Type(() => Line) typed?: Line[];
      untyped?: Line;
      @V.IsOptional() status?: string = "open";
      tags?: Set<string>;
      total(): number { return this.amount; }
    }
    export const seen: any[] = [];
    /** @tool */ export function place(order: Order): void { seen.push(order); }
    /** @tool */ export function update(id: number, changes: Partial<Omit<Order, "total">>): void { seen.push(changes); }
    /** @tool */ export function many(lines: { all: Line[] }): void { seen.push(lines); }

    export class Form {
      @V.IsOptional() @V.IsEmail() mail?: string;
      @V.IsOptional() @V.IsUrl({ require_protocol: true }) link?: string;
      @V.IsOptional() @V.MaxLength(2) @V.MinLength(1) short?: string;
      @V.IsOptional() @V.IsDateString() day?: string;
      @V.IsOptional() @V.IsUUID() id?: string;
      @V.IsOptional() @Transform(({ value }) => value?.trim()) @V.IsIn(["a"]) kind?: string;
      @V.ValidateIf((form) => form.kind) @V.IsAlpha() why?: string;
    }
    export class Search { @Transform(({ value }) => value.split(",")) @V.IsArray() tags!: string[]; @V.IsOptional() @V.IsDateString() from?: Date;
      @Transform(({ value }) => value === "true") open?: boolean; words?: Record<string, number>; }
    /** @tool */ export function search(search: Search): void { seen.push(search); }
    /** @tool */ export function part(form: Omit<Form, "mail">): void {}
    /** @tool */ export function submit(form: Form): void {}

    class User {
      name = "Kim";
      @Exclude() hash = "secret";
      @Expose({ groups: ["admin"] }) salary = "secret";
      @Transform(({ value }) => "**" + value.slice(-2), { toPlainOnly: true }) card = "secret42";
    }
    class Heir extends User { toJSON() { return { ...this }; } }
    @Exclude() class Listed { @Expose() name = "Kim"; @Expose() card = "**42"; hash = "secret"; }
    class Team { @Type(() => User) data = { name: "Kim", hash: "secret", card: "secret42" }; }
    class Keys { @Transform(() => "**") keys = ["secret"]; toJSON() { return { keys: [...this.keys] }; } }
    /** @tool */ export const typed = (): any => new Team();
    /** @tool */ export const copied = (): any => new Keys();
    /** @tool */ export const thrown = (): any => Object.assign(new User(), { card: 1 });
    /** @tool */ export const asAny = (): any => new User();
    /** @tool */ export const asUnknown = (): { data: unknown } => ({ data: new Listed() });
    /** @tool */ export const asInterface = (): { name: string; card: string; hash?: string } => new User();
    /** @tool */ export const inMap = (): Map<string, unknown> => new Map([["data", new Heir()]]);
    /** @tool */ export function* yielded(): Generator<object> { yield new User(); }`,
  },
  packages,
);
const tools = createTools();
const { seen, Order, Line, Form } = await load("tools");
const received = async (name, args) => (await tools.call(name, args)).error ?? seen.pop();

describe("class-validator and class-transformer run", () => {
  test("the handler gets instances, transformed once, with native values", async () => {
    const line = { count: 1, due: "2030-01-31T00:00:00Z" };
    const order = await received("place", { name: "a", amount: 12, typed: [line], untyped: line, tags: ["x"] });
    const made = Object.assign(new Line(), { count: 1, due: new Date(line.due) });
    expect([order.total(), order.typed, order.untyped, order.tags, order.status]).toStrictEqual([
      1200,
      [made],
      made,
      new Set("x"),
      "open",
    ]);
    expect((await received("place", { name: "a" })).amount).toBe(300);
    expect(findings.filter(({ rule }) => /decorator|class-as-data/.test(rule))).toEqual([]);
  });

  test.each([
    ["place", { name: "taken" }, "name"],
    ["place", { name: "a", amount: 51 }, "amount"],
    ["update", { id: 1, changes: { name: "taken" } }, "changes.name"],
    ["many", { all: [{ count: 1 }, { count: 0 }] }, "all[1].count"],
  ])("%s refuses %j", async (name, args, path) => {
    expect((await received(name, args)).issues).toMatchObject([{ path }]);
  });

  test("under the AI SDK, arguments that come back as JSON are never transformed twice", async () => {
    const { inputSchema, execute } = toAiSdk(tools).place;
    const { value } = await inputSchema["~standard"].validate({ name: "a", amount: 0.25 });
    await expect(execute({ ...value }, {})).rejects.toThrow("a second time");
    await execute(value, {});
    expect(seen.pop().amount).toBe(25);
  });

  test("a transform that splits gets text, a date string may be a Date, and Omit keeps a conditional rule", async () => {
    const from = "2030-01-31T00:00:00Z";
    expect(await received("search", { tags: "a,b", from })).toEqual({ tags: ["a", "b"], from: new Date(from) });
    expect(await received("search", { tags: "", open: "true", words: { valueOf: 1 } })).toEqual({
      tags: [""],
      open: true,
      words: { valueOf: 1 },
    });
    expect((await received("search", { tags: "", open: true })).kind).toBe("invalid-arguments");
    expect((await tools.call("part", { kind: "a" })).error.issues).toMatchObject([{ path: "why" }]);
  });

  test("a partial update gets only what was sent", async () => {
    const changes = await received("update", { id: 1, changes: { amount: 2 } });
    expect([changes instanceof Order, Object.entries(changes)]).toEqual([true, [["amount", 200]]]);
  });

  test("check runs the rules, and does not vouch for one that it cannot wait for", () => {
    expect([tools.check("submit", { mail: "a" }).ok, tools.check("submit", {}).ok]).toEqual([false, true]);
    expect(tools.check("place", { name: "taken" }).error.message).toContain("use checkAsync");
  });

  test("the handler runs on just the values that the library accepts, and no keyword refuses one", async () => {
    const choose = (...values) => fc.constantFrom(...values);
    const forms = fc.record(
      {
        mail: choose("a@example.com", "jörg@example.com", "a@b", ""),
        link: choose("https://example.org/München?a[b]=1", "http://192.0.2.10:8080", "example.org"),
        short: choose("", "a", "😀😀", "❤️❤️", "abc"),
        day: choose("2030-01-31", "2030-W05", "20300131", "soon"),
        id: choose(
          "00000000-0000-0000-0000-000000000000",
          "9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d",
          "9b1deb4d-3b7d-0bad-1bdd-2b0d7b3dcb6d",
        ),
        kind: choose("a", " a ", "b"),
        why: choose("a", "1"),
      },
      { requiredKeys: [] },
    );
    const [fits, verdicts] = [validator(definition.submit.inputSchema), new Set()];
    for (const form of fc.sample(forms, { seed: 21, numRuns: 1500 })) {
      const isValid = (await validate(plainToInstance(Form, form))).length === 0;
      expect([form, (await tools.call("submit", form, { repair: false })).ok]).toEqual([form, isValid]);
      // JSON Schema counts an emoji's variation selector, and class-validator does not.
      if (isValid && form.short !== "❤️❤️") expect([form, fits(form)]).toEqual([form, true]);
      verdicts.add(isValid);
    }
    expect(verdicts.size).toBe(2);
  });
});

const user = { name: "Kim", card: "**42" };
test.each([
  ["asAny", user],
  ["asUnknown", { data: user }],
  ["asInterface", user],
  ["inMap", { data: user }],
  ["yielded", [user]],
  ["typed", { data: user }],
  ["copied", { keys: "**" }],
])("@Exclude and a masking @Transform hold in the result of %s", async (name, value) => {
  expect(await tools.call(name, {})).toEqual({ ok: true, value, repairs: [] });
});

test("a transform that throws costs a result only its own field", async () => {
  expect(await tools.call("thrown", {})).toMatchObject({
    value: { name: "Kim", card: null },
    warnings: [{ path: "result.card" }],
  });
});

const tsconfig = {
  compilerOptions: { strict: true, module: "nodenext", experimentalDecorators: true, skipLibCheck: true, types: [] },
};

test("a class from a built package is validated, and keeps its secrets", async () => {
  const cwd = makeProject(
    {
      ...QUIET,
      "package.json": { type: "module", dependencies: { "class-transformer": "*" } },
      "tsconfig.json": { ...tsconfig, files: ["tools.ts"] },
      "node_modules/models/package.json": { type: "module", main: "index.js" },
      "models/tsconfig.json": {
        compilerOptions: { ...tsconfig.compilerOptions, declaration: true, outDir: "../node_modules/models" },
      },
      "models/index.ts": `import { Exclude } from "class-transformer"; import { IsEmail } from "class-validator";
        export const Mail = () => IsEmail();
        export class Member { @IsEmail() mail!: string; @Exclude() hash?: string; }`,
      "tools.ts": `import { Mail, Member } from "models"; export class Guest { @Mail() mail!: string }
        /** @tool */ export function invite(guest: Guest): void {}
        /** @tool */ export const join = (member: Member): Member => Object.assign(member, { hash: "secret" });`,
    },
    { packages },
  );
  expect(await tsc(7, ["-p", "models"], { cwd })).toMatchObject({ code: 0 });
  const call = (mail, name = "join") => toolgen(["call", name, JSON.stringify({ mail })], { cwd });
  expect(JSON.parse((await call("a@example.com")).stdout)).toEqual({ mail: "a@example.com" });
  for (const name of ["join", "invite"])
    expect(await call("a", name)).toMatchObject({ code: 1, stderr: expect.stringContaining("must be an email") });
});

test.each([
  ["class Link { @IsUrl() to!: string }", "Link", "export the class Link"],
  ["export class Link { @IsUrl() to!: string }", '{ to: Link["to"] }', "take the class"],
  ["export class A { @IsUrl() to!: string } export class B { @Max(1) n!: number }", "A & B", "take one class"],
])("a rule that would not run stops gen: %s", async (classes, type, hint) => {
  const source = `import { IsUrl, Max } from "class-validator"; ${classes}\n/** @tool */ export function f(input: ${type}) {}`;
  const cwd = makeProject({ ...QUIET, "tsconfig.json": tsconfig, "tools.ts": source }, { packages });
  const errors = (await generate({ cwd })).findings.filter(({ severity }) => severity === "error");
  expect(errors).toMatchObject([{ rule: "unapplied-decorator", line: 1, hint: expect.stringContaining(hint) }]);
});

test("a module of format 2 still hides the fields that it lists by class", async () => {
  class User {
    name = "Kim";
    hash = "secret";
  }
  const binding = { parameters: [], result: "open", excluded: { User: ["hash"] } };
  const data = { format: 2, strict: false, tools: [{ name: "me", input: { type: "object" }, binding }] };
  expect((await createToolset(data, { me: () => [new User()] }).call("me", {})).value).toEqual([{ name: "Kim" }]);
});

import { instanceToPlain, plainToInstance } from "class-transformer";
import { validateSync } from "class-validator";
import { beforeAll, describe, expect, test } from "vitest";
import { type Generated, generated } from "../support/generated.js";
import { read, readFolder, TSCONFIG } from "../support/read.js";

const packages = ["class-validator", "class-transformer"];
const tsconfig = { compilerOptions: { ...TSCONFIG.compilerOptions, experimentalDecorators: true } };
const readDecorated = (files) => read({ "tsconfig.json": tsconfig, ...files }, { packages });
const UUID = "123e4567-e89b-42d3-a456-426614174000";

/** A field, values that both toolgen and class-validator take, and values that both refuse. */
const FIELDS = [
  ["@v.IsInt() @v.Min(1) @v.Max(LIMIT) x!: number", [1, 50], [0, 51, 1.5]],
  ["@v.IsPositive() @v.IsDivisibleBy(5) x!: number", [5], [0, -5, 7]],
  ["@v.IsNegative() @v.IsNumber({ maxDecimalPlaces: 2 }) x!: number", [-19.99], [0, -0.001]],
  ["@v.IsLatitude() x!: number", [-90, 45.5], [90.5]],
  ["@v.IsLongitude() x!: number", [180], [-181]],
  ["@v.Length(2, 3) x!: string", ["ab", "😀😀😀"], ["a", "abcd"]],
  ["@v.MinLength(2, { message: () => 'short' }) @v.MaxLength(LIMITS.name) x!: string", ["abc"], ["a", "abcd"]],
  ["@v.IsNotEmpty() x?: string | null", ["a"], ["", null, undefined]],
  ["@v.IsDefined() x?: number", [0], [undefined]],
  ["@v.IsOptional() @v.IsInt() x!: number | null", [undefined, null, 1], [1.5]],
  ["@v.IsString() x!: string | number | null", ["a"], [1, null]],
  ["@v.IsBoolean() x!: unknown", [true], ["yes"]],
  ["@v.IsEmail() x!: string", ["a.b+c@mail.example.com"], ["a@b", "a@b.c", "a@b.12", `${"a".repeat(65)}@b.co`]],
  [
    "@v.IsUrl() x!: string",
    ["https://a.example:8080/b?c=d#e"],
    ["mailto:a@b.co", "http://localhost", "http://a.co:0", "javascript:a"],
  ],
  ["@v.IsFQDN() x!: string", ["a-b.example.com"], ["localhost", "a.com.", "1.2.3.4"]],
  ["@v.IsIP(4) x!: string", ["192.0.2.1"], ["::1", "256.0.0.1"]],
  ["@v.IsIP('6') x!: string", ["2001:db8::1"], ["192.0.2.1"]],
  ["@v.IsUUID() x!: string", [UUID, UUID.toUpperCase()], [`urn:uuid:${UUID}`, UUID.replace("a456", "c456")]],
  ["@v.IsUUID('4') x!: string", [UUID], [UUID.replace("42d3", "12d3")]],
  ["@v.IsDateString() x!: string", ["2025-01-31", "2025-01-31T09:30:00.5+01:00"], ["2025-13-01", "today"]],
  ["@v.Matches(SLUG) @v.Contains('.') x!: string", ["a.B"], ["ab", "a.1"]],
  ["@v.Matches('^a+$', 'i') x!: string", ["aA"], ["b"]],
  ["@v.IsAlpha() x!: string", ["aZ"], ["a1", ""]],
  ["@v.IsAlphanumeric() x!: string", ["a1"], ["a_"]],
  ["@v.IsNumberString() x!: string", ["-1.5", "2"], ["1e3", "1."]],
  ["@v.IsBooleanString() x!: string", ["true", "0"], ["yes"]],
  ["@v.IsHexColor() x!: string", ["#fff", "A0B1C2"], ["#fffff"]],
  ["@v.IsMongoId() x!: string", ["507f1f77bcf86cd799439011"], ["507f"]],
  ["@v.IsIn(SIZES) x!: string", ["S"], ["XL"]],
  ["@v.IsIn([...SIZES, 3]) x!: 'S' | 'XL' | number", ["S", 3], ["XL", 4]],
  ["@v.IsIn(Object.values(Role)) x!: string", ["admin"], ["Admin"]],
  ["@v.IsEnum(Role, { each: true }) x!: string[]", [["admin", "guest"]], [["root"]]],
  ["@v.Equals(true) x!: boolean", [true], [false]],
  [
    "@v.IsArray() @v.ArrayMinSize(1) @v.ArrayMaxSize(2) @v.ArrayUnique() x!: number[]",
    [[1, 2]],
    [[], [1, 1], [1, 2, 3]],
  ],
  ["@v.ArrayNotEmpty() @v.MaxLength(2, EACH) @v.Matches(/^a/, EACH) x!: string[]", [["ab"]], [[], ["abc"], ["b"]]],
  ["@v.IsDate() @Type(() => Date) x!: Date", ["2025-01-31T09:30:00Z"], ["never"]],
  ["@v.IsObject() @v.ValidateNested() @Type(() => Inner) x!: Inner", [{ n: 1 }], [{ n: 0 }]],
  ["@v.ValidateNested({ each: true }) @Type(() => Inner) x!: Inner[]", [[{ n: 1 }]], [[{ n: 0 }]]],
  ["@AtLeast(3) @Short() @Renamed(1) x!: number", [3, 9], [2, 10]],
  ["@UpTo(LIMITS.name) x!: number", [3], [4]],
  ["@UpTo() x!: number", [6], [7]],
];

const validated = {
  "shared.ts": `
    import { Max, Min } from "class-validator";
    export { Min as AtLeast } from "class-validator";
    export const Renamed = Min;
    const NINE = 9;
    export const UpTo = (most = 6) => Max(most);
    export function Short(): PropertyDecorator { return Max(NINE); }
    export const LIMIT = 5 * 10, LIMITS = { name: 3 }, SIZES = ["S", "M"], SLUG = /^[a-z.]+$/i, EACH = { each: true };
    export enum Role { Admin = "admin", Guest = "guest" }`,
  "tools.ts": `
    import "reflect-metadata";
    import * as v from "class-validator";
    import { Type } from "class-transformer";
    import { AtLeast, EACH, LIMIT, LIMITS, Renamed, Role, Short, SIZES, SLUG, UpTo } from "./shared.js";
    class Inner { @v.Min(1) n!: number }
    ${FIELDS.map(([field], at) => `export class C${at} { ${field} }\n/** Does. @tool */ export function t${at}(a: C${at}) {}`).join("\n")}
    class Base { @v.Max(5) kept!: number; @v.Max(5) widened!: number; @v.IsOptional() @v.Min(1) page: number = 1 }
    export class Heir extends Base { @v.Max(9) declare widened: number }
    /** Does. @tool */ export function heir(a: Heir) { return a.page; }
    /** Does. @tool */ export function update(a: Partial<Heir>, one: Heir["kept"], flags: { [K in keyof Base]: number }) {}
    /** Does. @tool */ export function clear(one: Heir["kept"] | null, all: { [K in keyof Base]: Base[K] | null }) {}`,
};

describe("class-validator", () => {
  let project: Generated;
  let classes: Awaited<ReturnType<Generated["load"]>>;
  beforeAll(async () => {
    project = await generated(validated, [...packages, "reflect-metadata"]);
    classes = await project.load("tools");
  });

  test.each(FIELDS.map((row, at) => [...row, at]))("%s", (_field, valid, invalid, at) => {
    const verdicts = (x) => [
      x,
      project.createTools().check(`t${at}`, { x }, { repair: false }).ok,
      validateSync(plainToInstance(classes[`C${at}`], { x })).length === 0,
    ];
    expect(valid.map(verdicts)).toEqual(valid.map((x) => [x, true, true]));
    expect(invalid.map(verdicts)).toEqual(invalid.map((x) => [x, false, false]));
  });

  test("the narrow load agrees with the whole one, and no decorator is warned about", () => {
    expect(readFolder(project.cwd).rules).toEqual(["untyped-value"]);
  });

  test("fields are inherited, and a subclass's checks replace the base's", async () => {
    const tools = project.createTools();
    expect(await tools.call("heir", { kept: 5, widened: 9 })).toMatchObject({ ok: true, value: 1 });
    expect(validateSync(plainToInstance(classes.Heir, { kept: 5, widened: 9 }))).toEqual([]);
    const { error } = await tools.call("heir", { kept: 6, widened: 10, page: 0 });
    expect(error.issues.map(({ path }) => path)).toEqual(["kept", "widened", "page"]);
  });

  test("limits go with the value through Partial and an index, but not to a value that replaces it", () => {
    const { a, one, flags } = project.definition.update.inputSchema.properties;
    expect(a.required).toBeUndefined();
    expect(a.properties.page).toEqual({ type: "number", minimum: 1 });
    expect(one).toEqual({ type: "number", maximum: 5 });
    expect(flags.properties.kept).toEqual({ type: "number" });
  });

  test("a null that is added to a field's type stays", () => {
    const { one, all } = project.definition.clear.inputSchema.properties;
    const nullable = { anyOf: [{ type: "number", maximum: 5 }, { type: "null" }] };
    expect([one, all.properties.kept]).toEqual([nullable, nullable]);
  });

  test("constants in other files do not need the whole program", () => {
    const { tool, loaded, reports } = readDecorated({
      "limits.ts": "export const MOST = 7;",
      "tools.ts": `import { Max as AtMost } from "class-validator"; import { MOST } from "./limits.js";
        class A { @AtMost(MOST) n!: number }
        /** @tool */ export function f(a: A) {}`,
    });
    expect([tool.f.input.properties.n, loaded, reports]).toEqual([{ type: "number", maximum: 7 }, "narrow", []]);
  });

  test("in a class that is not exported, what no keyword says is an error at its line, and a look-alike is not ours to judge", () => {
    const { reports, tool } = readDecorated({
      "own.ts": `import { registerDecorator } from "class-validator";
        export function IsSlug() { return (o: object, propertyName: string) => { registerDecorator({ target: o.constructor, propertyName, validator: {} as never }); }; }
        export const Min = (_n: number): PropertyDecorator => () => {};`,
      "tools.ts": `import * as v from "class-validator"; import { Expose, Transform } from "class-transformer"; import { IsSlug, Min } from "./own.js";
        class A {
          @v.IsCreditCard() a!: string;
          @v.Max(Number(Date.now())) b!: number;
          @v.IsEmail({ host_whitelist: ["a.co"] }) c!: string;
          @v.MaxLength(3) d!: string[];
          @IsSlug() e!: string;
          @v.Matches(/^a$/m) f!: string;
          @Transform(({ value }) => value.trim()) g!: string;
          @Expose({ name: "h_h" }) h!: string;
          @v.ValidateIf((o) => o.a) i?: string;
          @v.Min(1) j?: number;
          @Min(1) k!: number;
          /** @toolgen-ignore unapplied-decorator */ @v.IsJWT() l!: string;
        }
        /** @tool */ export function f(a: A) {}`,
    });
    expect(reports.map(({ rule, line, path }) => `${rule} ${line} ${path}`)).toEqual(
      [..."abcdefghi"].map((key, at) => `unapplied-decorator ${at + 3} ${key}`),
    );
    expect([reports.every(({ isUnenforced }) => isUnenforced), tool.f.input.required.includes("j")]).toEqual([
      true,
      true,
    ]);
    expect(reports[1]).toMatchObject({
      message: "@v.Max on `b` would not be run, since class-validator cannot be called here",
      hint: "export the class A",
    });
    expect(tool.f.input.properties.k).toEqual({ type: "number" });
  });

  test("a result is not held to the decorators of its class", () => {
    const { tool, reports } = readDecorated({
      "tools.ts": `import { IsJWT, Max } from "class-validator";
        class A { @Max(1) n!: number; @IsJWT() t!: string }
        /** @tool */ export function f(): A { return new A(); }`,
    });
    expect([tool.f.output.properties.n, reports]).toEqual([{ anyOf: [{ type: "number" }, { type: "null" }] }, []]);
  });
});

test("@ApiProperty describes its field, and its limits hold", () => {
  const { tool, reports } = readDecorated({
    "node_modules/@nestjs/swagger/package.json": { name: "@nestjs/swagger", types: "index.d.ts" },
    "node_modules/@nestjs/swagger/index.d.ts": `
      export declare function ApiProperty(options?: Record<string, unknown>): PropertyDecorator;
      export declare function ApiPropertyOptional(options?: Record<string, unknown>): PropertyDecorator;`,
    "tools.ts": `import { ApiProperty as Field, ApiPropertyOptional } from "@nestjs/swagger";
      const AGE = "Age in years.";
      class Cat {
        @Field({ description: AGE, minimum: 0, example: 3, type: Number }) age!: number;
        /** The breed. */ @ApiPropertyOptional({ description: "As on its papers.", enum: ["manx", "sphynx"] }) breed?: string;
        @Field({ default: 9 }) lives?: number = 9;
        @Field({ default: 4 }) legs?: number;
        @Field({ type: "integer", required: false, nullable: true, writeOnly: true }) chip!: number;
      }
      /** @tool */ export function f(cat: Cat): Cat { return cat; }`,
  });
  expect(tool.f.input.properties).toEqual({
    age: { type: "number", description: "Age in years.", minimum: 0, examples: [3] },
    breed: { type: "string", description: "The breed.\n\nAs on its papers.", enum: ["manx", "sphynx"] },
    lives: { type: "number", default: 9 },
    legs: { type: "number" },
    chip: { type: "integer" },
  });
  expect(tool.f.output.properties.age).toEqual({
    anyOf: [{ type: "number" }, { type: "null" }],
    description: "Age in years.",
  });
  expect(reports).toMatchObject([
    { rule: "unapplied-decorator", line: 7, path: "legs" },
    ...["required: false", "nullable", "writeOnly"].map((option) => ({
      line: 8,
      message: expect.stringContaining(option),
    })),
  ]);
});

const RESULTS = {
  plain: ["User", "new User()"],
  nested: [
    "{ users: User[]; byId: Map<string, User> }",
    "({ users: [new User()], byId: new Map([['a', new User()]]) })",
  ],
  heir: ["Admin", "new Admin()"],
  mapped: ["Readonly<Partial<User>>", "({ ...new User() })"],
  listed: ["Listed", "new Listed()"],
  listedCopy: ["Partial<Listed>", "({ ...new Listed() })"],
  indexed: ["Indexed", "({ ...new Indexed() } as Indexed)"],
  patterned: ["Patterned", "({ ...new Patterned() } as Patterned)"],
  listedIndexed: ["ListedIndexed", "new ListedIndexed()"],
  lookAlike: ["User | { name: string; password: string }", "new User()"],
  orRecord: ["User | Record<string, unknown>", "new User()"],
  serialised: ["Serialised", "new Serialised()"],
  unpublished: ["{ user: User; run: () => void }", "({ user: new User(), run() {} })"],
  opaque: ["Emitter", "new Emitter()"],
  orContent: ["User[] | ToolContent", "[new User()]"],
  wrapped: ["Wrapped", "new Wrapped()"],
};

describe("class-transformer", () => {
  let project: Generated;
  beforeAll(async () => {
    const tools = Object.entries(RESULTS).map(
      ([name, [type, value]]) => `/** Gives. @tool */ export const ${name} = async (): Promise<${type}> => ${value};`,
    );
    const source = `
      import { Exclude as Hide, Expose } from "class-transformer";
      import type { ToolContent } from "toolgen";
      const Secret = () => Hide();
      class User { name = "Ann"; @Hide() password = "secret" }
      class Admin extends User { override password = "secret" }
      @Hide() class Listed { @Expose() name = "Ann"; password = "secret" }
      class Indexed { [key: string]: unknown; name = "Ann"; @Hide() password = "secret"; @Hide() private salt = "secret" }
      class Patterned { [key: \`pass\${string}\`]: string; name = "Ann"; @Hide() password = "secret" }
      @Hide() class ListedIndexed { [key: string]: unknown; @Expose() name = "Ann"; constructor() { this.password = "secret"; } }
      class Serialised extends User { toJSON(): Record<string, unknown> { return Object.assign({} as Record<string, unknown>, this); } }
      class Emitter extends EventTarget { name = "Ann"; @Hide() password = "secret" }
      class Wrapped { name = "Ann"; @Secret() password = "secret" }
      type Data<T> = { [K in { [P in keyof T]: T[P] extends Function ? never : P }[keyof T]]: T[K] };
      type Renamed<T> = { [K in keyof T as K extends "password" ? "password2" : K]: T[K] };
      interface View extends Data<User> {}
      /** Does. @tool */ export const inferred = () => ({ ...new User() }) as Partial<Data<User>>;
      /** Does. @tool */ export const rekeyed = (a: Data<User>, b: Renamed<User>, c: View, d: Record<"password", User>) => {};
      export class Directed {
        @Hide() neither?: string = "x";
        @Hide({ toPlainOnly: true }) sent?: string = "x";
        @Hide({ toClassOnly: true }) shown?: string = "x";
        @Expose({ groups: ["admin"] }) grouped?: string = "x";
      }
      /** Does. @tool */ export const directed = (_given: Directed) => new Directed();
      /** Does. @tool */ export const takes = (a: User, b: Indexed, c: Listed) => {};
      ${tools.join("\n")}`;
    project = await generated({ "tools.ts": source }, packages);
  });

  test.each(Object.keys(RESULTS))("an excluded field reaches neither the schema nor the result: %s", async (name) => {
    const result = await project.createTools().call(name, {});
    expect(JSON.stringify(result)).toContain("Ann");
    expect(JSON.stringify(result)).not.toContain("secret");
    if (name !== "lookAlike") expect(JSON.stringify(project.definition[name])).not.toContain("password");
  });

  test("a mapped type that lists or renames keys does not bring an excluded field back", async () => {
    const { properties } = project.definition.rekeyed.inputSchema;
    expect(Object.values(properties).flatMap((one) => Object.keys(one.properties))).toEqual([
      "name",
      "name",
      "name",
      "password",
    ]);
    expect((await project.createTools().call("inferred", {})).value).toEqual({ name: "Ann" });
  });

  test("toPlainOnly and toClassOnly mean what they do to class-transformer", async () => {
    const { Directed } = await project.load("tools");
    const sent = { neither: "y", sent: "y", shown: "y", grouped: "y" };
    const taken = Object.entries(plainToInstance(Directed, sent)).filter(([, value]) => value === "y");
    expect(Object.keys(project.definition.directed.inputSchema.properties)).toEqual(taken.map(([key]) => key));
    expect((await project.createTools().call("directed", {})).value).toEqual(instanceToPlain(new Directed()));
  });

  test("the model cannot send an excluded field", () => {
    const ann = { name: "Ann" };
    const check = (args) => project.createTools().check("takes", { a: ann, b: ann, c: ann, ...args }).ok;
    expect(check({ b: { ...ann, other: 1 } })).toBe(true);
    for (const key of "abc") expect(check({ [key]: { ...ann, password: "x" } })).toBe(false);
  });

  test("the narrow load agrees with the whole one", () => {
    expect(readFolder(project.cwd).rules).not.toContain("unapplied-decorator");
  });
});

test("a decorator on a parameter that is not Nest's is reported", () => {
  const { reports, loaded } = readDecorated({
    "own.ts": `import { Min } from "class-validator";
      export const Positive = () => Min(1);
      export declare const Query: (...args: unknown[]) => ParameterDecorator, ParseIntPipe: object;`,
    "tools.ts": `import { IsEmail, Max as AtMost, ValidateNested } from "class-validator";
      import { ParseIntPipe, Positive, Query } from "./own.js";
      class Seat { constructor(@AtMost(40) public row: number) {} }
      export class Desk {
        /** @tool */ a(@AtMost(5) n: number, @IsEmail() to: string) {}
        /** @tool */ b(@Positive() n: number, @Query("m", ParseIntPipe) m: number) {}
        /** @tool */ c(@Query(ParseIntPipe) whole: { n: number }) {}
        /** @tool */ d(seat: Seat): Seat { return seat; }
        /** @tool */ e(@Query("n") n: number, @Query() @ValidateNested() m: { n: number }) {}
        /** @tool @toolgen-ignore unapplied-decorator */ f(@AtMost(5) n: number) {}
        /** @tool
         * @param user - @inject */ g(@Query(ParseIntPipe) user: number) {}
      }`,
  });
  expect(reports.map(({ rule, tool, line, message }) => `${rule} ${tool} ${line} ${message.split(" ")[0]}`)).toEqual(
    [
      "a 5 @AtMost",
      "a 5 @IsEmail",
      "b 6 @Positive",
      "b 6 @Query",
      "c 7 @Query",
      "d 3 @AtMost",
      "e 9 @Query",
      "e 9 @Query",
      "e 9 @ValidateNested",
    ].map((rest) => `unapplied-decorator ${rest}`),
  );
  expect(loaded).toBe("narrow");
});

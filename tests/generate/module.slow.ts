import { describe, expect, test } from "vitest";
import { buildExistingSignatures, expectStaleModuleNotToCompile } from "../support/existing-signatures.js";
import { expectToCompileAndRun, render, toolsIn } from "../support/handler-kinds.js";
import { makeProject, run, toolgen, tsc, writeFiles } from "../support/project.js";
import { closed, string } from "../support/toolset.js";
import { expectTypedInputs } from "../support/typed-inputs.js";

test.each([5, 6])("TypeScript %i compiles a module for existing signatures", buildExistingSignatures);

test.each([5, 6])("TypeScript %i refuses a module whose handlers have changed", expectStaleModuleNotToCompile);

test.each([5, 6])("TypeScript %i refuses a misspelt argument, and takes untyped code", expectTypedInputs);

test.each([5, 6])("a module with every kind of handler compiles with TypeScript %i, and runs", expectToCompileAndRun);

const settings = {
  target: "es2022",
  module: "nodenext",
  strict: true,
  rootDir: "src",
  outDir: "out",
  types: ["node"],
  skipLibCheck: true,
};

test("a module of 2,000 different tools is not too complex for the compiler", async () => {
  const compilerOptions = { ...settings, types: [], noEmit: true };
  const folder = makeProject({
    "src/a.ts": 'export const find = (): string => "a";',
    "tsconfig.json": { compilerOptions },
  });
  const find = toolsIn(folder).find(({ name }) => name === "find");
  const tools = Array.from({ length: 2000 }, (_, index) => ({
    ...find,
    name: `find${index}`,
    input: closed({ [`key${index}`]: string }),
  }));
  writeFiles(folder, { "src/tools.gen.ts": render(folder, { file: "src/tools.gen.ts" }, tools) });
  expect(await tsc(5, [], { cwd: folder })).toMatchObject({ stdout: "", code: 0 });
});

async function buildAndRun(folder, major) {
  expect(await tsc(major, [], { cwd: folder })).toMatchObject({ stdout: "", code: 0 });
  return run(process.execPath, ["out/main.js"], { cwd: folder });
}

async function generated(files, compilerOptions, packages = []) {
  const tsconfig = { compilerOptions: { ...settings, ...compilerOptions }, include: ["src"] };
  const folder = makeProject({ ...files, "tsconfig.json": tsconfig }, { packages: ["@types/node", ...packages] });
  expect(await toolgen(["gen", "--module", "src/tools.gen.ts"], { cwd: folder })).toMatchObject({ code: 0 });
  return folder;
}

describe.each([
  ["standard", {}],
  ["legacy", { experimentalDecorators: true, emitDecoratorMetadata: true }],
])("%s decorators", (_, compilerOptions) => {
  const counter = (extra = "") => `
    import { tool } from "toolgen";
    export abstract class Base {
      /** Names the counter. */
      @tool name(): string { return "base"; }
    }
    export class Counter extends Base {
      #count = 0;
      override name(): string { return "counter"; }
      /** Adds one to the count. */
      @tool() async bump(): Promise<number> { return ++this.#count; }
      /** Gives the version. */
      @tool({ name: "version", readOnly: true }) static readVersion(): string { return "1"; }
      ${extra}
    }
  `;
  const main = `
    import { Counter } from "./counter.js";
    import { createTools } from "./tools.gen.js";
    const tools = createTools({ instances: [new Counter()] });
    for (const name of tools.names) console.log(name, JSON.stringify(await tools.call(name, {})));
  `;

  test.each([5, 6, 7])("run when built by TypeScript %i, until one is added without gen", async (major) => {
    const folder = await generated({ "src/counter.ts": counter(), "src/main.ts": main }, compilerOptions);
    expect((await buildAndRun(folder, major)).stdout.trim().split("\n")).toEqual([
      'bump {"ok":true,"value":1,"repairs":[]}',
      'name {"ok":true,"value":"counter","repairs":[]}',
      'version {"ok":true,"value":"1","repairs":[]}',
    ]);
    writeFiles(folder, { "src/counter.ts": counter("@tool reset(): void {}") });
    expect((await buildAndRun(folder, major)).stderr).toMatch(/Counter\.reset is marked @tool.*run toolgen gen/);
  });
});

test("NestJS gives the instances, and keeps its own metadata", async () => {
  const files = {
    "src/greeter.ts": `
      import { Injectable, SetMetadata } from "@nestjs/common";
      import { tool } from "toolgen";
      @Injectable() export class Words { hello = "Hello"; }
      @Injectable() export class Greeter {
        constructor(private readonly words: Words) {}
        /**
         * Greets a person.
         * @param name - Who to greet.
         */
        @tool() @SetMetadata("role", "guest") greet(name: string): string { return this.words.hello + " " + name; }
      }
    `,
    "src/main.ts": `
      import { Module } from "@nestjs/common";
      import { NestFactory } from "@nestjs/core";
      import { Greeter, Words } from "./greeter.js";
      import { createTools } from "./tools.gen.js";
      @Module({ providers: [Greeter, Words] }) class App {}
      const app = await NestFactory.createApplicationContext(App, { logger: false });
      const result = await createTools({ resolve: (Class) => app.get(Class) }).call("greet", { name: "Ann" });
      console.log(result.ok && result.value.toUpperCase(), Reflect.getMetadata("role", Greeter.prototype.greet));
      await app.close();
    `,
  };
  const legacy = { experimentalDecorators: true, emitDecoratorMetadata: true };
  const folder = await generated(files, legacy, ["@nestjs/common", "@nestjs/core"]);
  expect(await buildAndRun(folder, 7)).toMatchObject({ stdout: "HELLO ANN guest\n", code: 0 });
});

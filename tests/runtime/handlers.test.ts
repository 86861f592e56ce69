import { transform } from "esbuild";
import { describe, expect, test } from "vitest";
import { markedMethods } from "../../src/api/marks.js";
import { tool } from "../../src/index.js";
import { createToolset } from "../../src/runtime/index.js";
import { closed } from "../support/toolset.js";

function toolset(handlers, options) {
  const binding = { parameters: [], result: "text" };
  const tools = Object.keys(handlers).map((name) => ({ name, input: closed({}), binding }));
  return createToolset({ format: 1, strict: false, tools }, handlers, options);
}

const valuesOf = (tools) => Promise.all(tools.names.map(async (name) => (await tools.call(name, {})).value));

describe.each([
  ["standard", false],
  ["legacy", true],
])("%s decorators", (_, experimentalDecorators) => {
  async function classes(source) {
    const tsconfigRaw = { compilerOptions: { experimentalDecorators } };
    const { code } = await transform(source, {
      loader: "ts",
      target: "es2022",
      format: "iife",
      globalName: "all",
      tsconfigRaw,
    });
    return new Function("tool", `${code}; return all;`)(tool);
  }

  const family = `
    export class Base {
      @tool bare() { return "base bare"; }
      @tool() called() { return "base called"; }
      @tool static make() { return "static"; }
      helper() {}
    }
    export class Child extends Base {
      @tool({ name: "own_tool" }) own() { return "own"; }
      override called() { return "overridden"; }
    }
  `;
  const methods = (Class, ...names) => Object.fromEntries(names.map((method) => [method, { class: Class, method }]));

  test("all three forms are recorded, inherited and static ones too", async () => {
    const { Base, Child } = await classes(family);
    expect([...markedMethods(new Child())].sort()).toEqual(["bare", "called", "own"]);
    expect([...markedMethods(new Base())].sort()).toEqual(["bare", "called"]);
    expect([...markedMethods(Child)]).toEqual(["make"]);
  });

  test("a subclass serves its base's tools, with its overrides", async () => {
    const { Base, Child } = await classes(family);
    const handlers = {
      ...methods(Base, "bare", "called"),
      ...methods(Child, "own"),
      make: { owner: Base, key: "make" },
    };
    expect(await valuesOf(toolset(handlers, { instances: [new Child()] }))).toEqual([
      "base bare",
      "overridden",
      "own",
      "static",
    ]);
  });

  test("a base and its subclass may each have an instance", async () => {
    const { Base, Child } = await classes(family);
    const handlers = {
      ...methods(Base, "bare", "called"),
      ...methods(Child, "own"),
      make: { owner: Child, key: "make" },
    };
    expect(await valuesOf(toolset(handlers, { instances: [new Child(), new Base()] }))).toContain("base called");
  });

  test("a decorated method that the module does not know fails at start-up", async () => {
    const { Base, Child } = await classes(family);
    const [known, make] = [methods(Base, "bare", "called"), { owner: Base, key: "make" }];
    const stale = (name) => `${name} is marked @tool, but the generated module does not know it; run toolgen gen.`;
    expect(() => toolset({ ...known, make }, { instances: [new Child()] })).toThrow(stale("Child.own"));
    expect(() => toolset({ ...known, make }, { resolve: () => new Child() })).toThrow(stale("Child.own"));
    expect(() => toolset(known, { instances: [new Base()] })).toThrow(stale("Base.make"));
    expect(() => toolset({}, { instances: [new Base()] })).toThrow(stale("Base.bare"));
  });

  test.each(["@tool get value() { return 1; }", "@tool() field = () => 1;", "@tool [Symbol.iterator]() {}"])(
    "%s is refused",
    async (member) => {
      await expect(classes(`export class A { ${member} }`)).rejects.toThrow("@tool goes on a public method");
    },
  );
});

describe("instances", () => {
  class Store {
    constructor(label) {
      this.label = label;
    }
    read() {
      return this.label;
    }
  }
  class Special extends Store {}
  const read = { class: Store, method: "read" };

  test("a class's own instance comes before a subclass's", async () => {
    const tools = toolset(
      { a: read, b: { ...read, class: Special } },
      { instances: [new Special("special"), new Store("plain")] },
    );
    expect(await valuesOf(tools)).toEqual(["plain", "special"]);
  });

  test("a container is asked once for each class, and may give a stand-in", async () => {
    let asked = 0;
    const resolve = (Class) => ({ read: () => `${Class.name} ${asked}`, count: asked++ });
    expect(await valuesOf(toolset({ a: read, b: read }, { resolve }))).toEqual(["Store 1", "Store 1"]);
  });

  test.each([
    [{}, "pass { instances: [new Store(...)] }"],
    [{ instances: [Store] }, "pass { instances: [new Store(...)] }"],
    [{ instances: [new Store(), new Store()] }, "2 instances of Store were given"],
    [{ instances: [undefined] }, "instances[0] is undefined"],
    [{ resolve: async () => new Store() }, "resolve gave a promise for Store"],
    [{ resolve: () => ({}) }, "The function behind the tool read is missing"],
  ])("%o fails at start-up", (options, message) => {
    expect(() => toolset({ read }, options)).toThrow(message);
  });

  test("a class that is gone is named", () => {
    const gone = { class: undefined, method: "read" };
    expect(() => toolset({ gone })).toThrow("The function behind the tool gone is missing");
  });
});

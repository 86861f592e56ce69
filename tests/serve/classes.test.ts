import { expect, test } from "vitest";
import { connect, textOf } from "../support/mcp.js";
import { bin, makeProject, toolgen } from "../support/project.js";

const method = (name, value) =>
  `\n/**\n * Run the ${name} step.\n * @tool\n */\n${name}(): string { return String(${value}); }\n`;
const who = (name) => method(name, "this.constructor.name");

const family = {
  "base.ts": `export abstract class Base { n = 0; ${method("inc", "++this.n")} ${who("hello")} }`,
  "middle.ts": `import { Base } from "./base.js"; export class Middle extends Base { ${who("middle")} }`,
  "impl.ts": `import { Middle } from "./middle.js"; export class Impl extends Middle { ${method("get", "this.n")} }`,
};
const fork = (modifier) => `export ${modifier} class Root { ${who("root")} }
export class Left extends Root { ${who("left")} }
export class Right extends Root { ${who("right")} }`;

test("one instance serves a line of classes, and a base with two branches has its own", async () => {
  const { call } = await connect("v1", {
    args: [bin, "serve", "--cwd", makeProject({ ...family, "fork.ts": fork("") })],
  });
  const answers = [];
  for (const name of ["inc", "inc", "get", "middle", "root", "left"]) answers.push(textOf(await call(name)));
  expect(answers).toEqual(["1", "2", "2", "Impl", "Root", "Left"]);
});

test("call finds the subclass in another file, past an unrelated module that throws", async () => {
  const cwd = makeProject({ ...family, "broken.ts": `${fork("")}\nthrow new Error("no database");` });
  expect(await toolgen(["call", "hello"], { cwd })).toEqual({ code: 0, stdout: "Impl\n", stderr: "" });
});

test.each([
  ["no subclass", `export abstract class Root { ${who("root")} }`],
  ["two subclasses", fork("abstract")],
])("an abstract class with %s gets advice that can work", async (_, source) => {
  const { code, stderr } = await toolgen(["call", "root"], { cwd: makeProject({ "root.ts": source }) });
  expect(code).toBe(2);
  expect(stderr).toContain("cannot make Root (root.ts)");
  expect(stderr).toContain("exactly one subclass");
  expect(stderr).toContain("[new SubclassOfRoot(...)]");
});

import { expect, test } from "vitest";
import { makeProject, toolgen } from "../support/project.js";
import { toolModule } from "./fixtures.js";

const cwd = makeProject({
  "double.ts": `
import type { ToolContext } from "toolgen";
/**
 * Multiply by two.
 * @tool
 * @param value - The number to multiply.
 */
export function double(value: number, { progress }: ToolContext): { twice: number } {
  console.log("working");
  progress(1, 2, "half");
  setInterval(() => {}, 1000);
  return { twice: value * 2 };
}
/**
 * Name the user.
 * @tool
 */
export function whose({ data }: ToolContext<{ user: string }>): string { return data.user; }`,
  "greet.ts": toolModule("greet", 'return "hello";'),
  "broken.ts": toolModule("broken", 'return "";', { imports: '\nthrow new Error("DATABASE_URL is not set");' }),
  "shop.ts": `
export class Shop {
  constructor(private readonly db: string) {}
  /**
   * Name the database.
   * @tool
   */
  database(): string { return this.db; }
}`,
});

const call = (args, input = "") => toolgen(["call", ...args, "--cwd", cwd], { input });

test("prints only the result on stdout, and loads no other tool's module", async () => {
  const { code, stdout, stderr } = await call(["double", "-"], '\ufeff{"value": "21"}');
  expect({ code, result: JSON.parse(stdout) }).toEqual({ code: 0, result: { twice: 42 } });
  expect(stderr).toContain("working\n");
  expect(stderr).toContain("progress: 1/2 half\n");
  expect(stderr).toContain("repaired value: ");
});

test("prints text as it is, and needs no arguments", async () => {
  expect(await call(["greet"])).toEqual({ code: 0, stdout: "hello\n", stderr: "" });
});

test("a failed call and an unknown tool exit with 1", async () => {
  const misspelt = await call(["double", '{"valeu": 1}']);
  expect(misspelt).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("did you mean value") });
  const unknown = 'There is no tool named "duble". Did you mean "double"?\n';
  expect(await call(["duble"])).toEqual({ code: 1, stdout: "", stderr: unknown });
});

test("a module that throws as it loads is named, with no stack", async () => {
  expect(await call(["broken"])).toEqual({
    code: 2,
    stdout: "",
    stderr: "toolgen: cannot load broken.ts: DATABASE_URL is not set (thrown at broken.ts:2:7)\n",
  });
});

test("a class that needs arguments gets a message showing how to pass an instance", async () => {
  const { code, stderr } = await call(["database"]);
  expect(code).toBe(2);
  expect(stderr).toContain("cannot make Shop (shop.ts)");
  expect(stderr).toContain("export default () => ({ instances: [new Shop(...)] });");
});

test("a call that fails for want of data says so, and --data gives it", async () => {
  const { code, stderr } = await call(["whose"]);
  expect({ code, stderr }).toEqual({
    code: 1,
    stderr: expect.stringContaining("no ToolContext.data. Pass --data JSON"),
  });
  expect(await call(["whose", "--data", '{"user":"ada"}'])).toEqual({ code: 0, stdout: "ada\n", stderr: "" });
  expect(await call(["whose", "--data", "{user}"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("needs JSON"),
  });
});

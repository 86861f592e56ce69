import { describe, expect, test } from "vitest";
import { nodeOf } from "../package/nodes.js";
import { callMessage, connect, start, textOf } from "../support/mcp.js";
import { bin, makeProject, toolgen } from "../support/project.js";
import { projectFiles, toolModule } from "./fixtures.js";

/** Serves a project from another working folder, and checks that its tsconfig and one module graph were used. */
async function checkLoading(kind, node) {
  const server = start([bin, "serve", "--cwd", makeProject(projectFiles(kind))], { node, cwd: makeProject() });
  const names = ["identify", "refuse", "describe", "made"];
  for (const name of names) server.send(callMessage(name, name));
  const answers = await Promise.all(names.map(async (name) => textOf((await server.answerTo(name)).result)));
  expect(answers).toEqual([kind.legacy ? "1 legacy" : "1 standard", "no 1", "Counter", "1 late"]);
  server.child.stdin.end();
  expect(await server.exited).toBe(0);
  expect(server.output.stderr).toMatch(/^Serving 4 tools on stdio$/m);
}

const kinds = ["module", "commonjs"].flatMap((type) => [true, false].map((legacy) => ({ type, legacy })));

describe("loading", () => {
  test.each(kinds)("$type project, legacy decorators: $legacy", (kind) => checkLoading(kind));

  test.for([22, 24])("a commonjs project on Node %i", async (major, { skip }) => {
    const node = await nodeOf(major);
    if (!node) skip(`needs micromamba, or NODE_${major}`);
    await checkLoading({ type: "commonjs", legacy: false }, node);
  });

  test.each(["module", "commonjs"])("each package of a %s monorepo gets its own tsconfig", async (type) => {
    const files = { "package.json": { type }, "load-log.ts": "export const loaded: string[] = [];" };
    for (const name of ["a", "b"]) {
      files[`${name}/tsconfig.json`] = {
        compilerOptions: { composite: true, module: "nodenext", paths: { "~/*": ["./src/*"] } },
      };
      files[`${name}/src/word.ts`] = `export const word = "${name}";`;
      files[`${name}/src/tool.ts`] = `
import { word } from "~/word.js";
import { loaded } from "../../load-log.js";
loaded.push(word);
/**
 * Name package ${name}.
 * @tool ${name}
 */
export function run(): string { return word + " of " + loaded.sort().join(); }`;
    }
    files["tsconfig.json"] = { files: [], references: [{ path: "a" }, { path: "b" }] };
    const { call } = await connect("v1", { args: [bin, "serve", "--cwd", makeProject(files)] });
    expect([textOf(await call("a")), textOf(await call("b"))]).toEqual(["a of a,b", "b of a,b"]);
  });
});

describe("faults in the project's code", () => {
  const late = 'setTimeout(() => { throw new Error("late"); }); return new Promise(() => {});';
  const cwd = makeProject({
    "exits.ts": toolModule("exits", 'return "";', { imports: "process.exit(4);" }),
    "late.ts": toolModule("late", late, { returns: "Promise<string>" }),
    "shop.ts": `export class Shop {
constructor() { throw new Error("no database"); }
/**
 * Open the shop.
 * @tool
 */
open(): void {} }`,
  });

  test.each([
    ["exits", 2, /^toolgen: the process ended with exit code 4 while the tools' modules were loading\n$/],
    ["open", 2, /^toolgen: cannot make Shop: no database \(thrown at shop.ts:2:23\)\n$/],
    ["late", 1, /^toolgen: the tools' code threw outside any call: Error: late\n.*late.ts:6/],
  ])("%s", async (name, code, stderr) => {
    expect(await toolgen(["call", name], { cwd })).toEqual({ code, stdout: "", stderr: expect.stringMatching(stderr) });
  });

  test("a definition with an error stops serve before any module loads", async () => {
    const broken = makeProject({ "a.ts": 'console.log("loaded");\n/** @tool */\nexport function bare(): void {}' });
    const { code, stdout, stderr } = await toolgen(["serve"], { cwd: broken });
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr).toContain("[missing-tool-description]");
    expect(stderr).not.toContain("loaded");
  });
});

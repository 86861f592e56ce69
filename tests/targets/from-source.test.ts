import fs from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { makeProject, toolgen } from "../support/project.js";
import { expectStrict } from "../support/targets.js";

const source = (strictTag) => `interface Folder {
  /** Its name. */
  name: string;
  /** The folders inside it. */
  children?: Folder[];
}

/**
 * Save a tree of folders. Use it after the person has rearranged them.
 * @tool
 * ${strictTag}
 */
export function save(
  /** The top of the tree. */
  root: Folder,
  /** When to do it, or null for never. */
  due?: Date | null,
  /** Sizes by path, or in order. */
  sizes?: Record<string, [number, string?]> | number[],
): void {}
`;

const outputs = ["openai-responses", "anthropic"].map((target) => ({ file: `${target}.json`, target }));
const project = (strictTag) =>
  makeProject({ "tools.ts": source(strictTag), "toolgen.config.json": { strict: true, outputs } });

it("what a provider cannot take is an error on its source line", async () => {
  const { code, stdout } = await toolgen(["gen", "--format", "json"], { cwd: project("") });
  expect(code).toBe(1);
  const errors = JSON.parse(stdout).filter(({ severity }) => severity === "error");
  expect(errors).toMatchObject([
    { rule: "strict-recursion", file: "tools.ts", line: 5, hint: expect.stringContaining("@strict false") },
  ]);
});

it("`@strict false anthropic` is the way out, and leaves the tool strict elsewhere", async () => {
  const cwd = project("@strict false anthropic");
  expect(await toolgen(["gen"], { cwd })).toMatchObject({ code: 0 });
  const [[openai], [anthropic]] = outputs.map(({ file }) => JSON.parse(fs.readFileSync(path.join(cwd, file), "utf8")));
  expect([openai.strict, anthropic.strict]).toEqual([true, undefined]);
  expectStrict(openai.parameters, "openai-responses");
});

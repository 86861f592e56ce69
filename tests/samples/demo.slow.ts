import path from "node:path";
import { expect, test } from "vitest";
import { repository, run, toolgen, tsc } from "../support/project.js";

test("the demo shows the limit refused by the function, and then by the schema", async () => {
  const { code, stdout } = await run(process.execPath, ["--import", "tsx", "samples/labels/demo.ts"]);
  expect(code).toBe(0);
  const refusals = stdout.split("\n").filter((line) => line.includes('"max_length":0'));
  expect(refusals).toEqual([expect.stringContaining("between 1 and 80"), expect.stringContaining("max_length: got 0")]);
});

test.each(["samples/labels", "samples/tracker", "scripts/conformance"])("%s type-checks", async (folder) => {
  // Unlike the samples', this folder's module is not committed.
  if (folder === "scripts/conformance") expect(await toolgen(["gen", "--cwd", folder])).toMatchObject({ code: 0 });
  expect(await tsc(7, ["-p", path.join(repository, folder)])).toMatchObject({ code: 0, stdout: "" });
});

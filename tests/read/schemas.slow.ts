import { expect, test } from "vitest";
import { makeProject, toolgen } from "../support/project.js";
import { readFolder, TSCONFIG } from "../support/read.js";
import { packages, schemaProject } from "../support/schema-project.js";

const cwd = makeProject({ "tsconfig.json": TSCONFIG, ...schemaProject }, { packages });

test("`call` runs each library's schema, without the module", async () => {
  expect(await toolgen(["call", "slow", '{"user":"ann"}'], { cwd })).toMatchObject({ code: 0, stdout: "ANN\n" });
  for (const name of ["zod4", "vali", "ark"]) {
    const refused = await toolgen(["call", name, '{"code":"a","euros":1,"count":13}'], { cwd });
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("count: is unlucky") });
  }
});

test("the narrow load agrees with the whole one", () => {
  expect(readFolder(cwd).loaded).toBe("narrow");
});

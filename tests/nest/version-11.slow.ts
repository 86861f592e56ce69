import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { makeProject, repository, run, toolgen, writeFiles } from "../support/project.js";
import { expectPipelineToRun, FILES, PACKAGES } from "./application.js";

let cwd: string;
beforeAll(async () => {
  cwd = makeProject(FILES);
  fs.rmSync(path.join(cwd, "node_modules"), { recursive: true });
  const packed = await run("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", cwd], {
    cwd: repository,
  });
  const tarball = `./${packed.stdout.trim().split("\n").at(-1)}`;
  const nest = ["common", "core", "platform-express"].map((name) => `@nestjs/${name}@11`);
  const others = [...PACKAGES, "nestjs-zod@5", "zod@4", "typia@14"];
  const installed = await run("npm", ["install", "--no-audit", "--no-fund", tarball, ...nest, ...others], { cwd });
  expect(installed.code, installed.stderr).toBe(0);
}, 300_000);

// Nest 11 drops a controller's own guards unless it is told the controller's module.
test("on Nest 11, a call runs through guards, pipes and interceptors", () => expectPipelineToRun(cwd));

// nestjs-zod does not take Nest 12 as its peer, so it is tried here.
test("the class of nestjs-zod and the tags of typia are enforced", async () => {
  writeFiles(cwd, {
    "more/tsconfig.json": { extends: "../tsconfig.json", include: ["."] },
    "more/toolgen.config.json": { rules: { "missing-tool-description": "off" } },
    "more/tools.ts": `import { createZodDto } from "nestjs-zod"; import type { tags } from "typia"; import { z } from "zod";
      export class Loan extends createZodDto(z.object({ weeks: z.number().max(4) })) {}
      /** @tool */ export const dto = (loan: Loan): number => loan.weeks;
      /** @tool */ export const tagged = (weeks: number & tags.Type<"uint32"> & tags.Maximum<4>): number => weeks;`,
  });
  for (const name of ["dto", "tagged"]) {
    const call = (weeks) => toolgen(["call", name, JSON.stringify({ weeks })], { cwd: path.join(cwd, "more") });
    expect(JSON.parse((await call(4)).stdout)).toEqual({ result: 4 });
    expect(await call(5)).toMatchObject({ code: 1, stderr: expect.stringContaining("at most 4") });
  }
});

import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { makeProject, repository, run } from "../support/project.js";
import { expectPipelineToRun, FILES, PACKAGES } from "./application.js";

// Nest 11 drops a controller's own guards unless it is told the controller's module.
test("on Nest 11, a call runs through guards, pipes and interceptors", async () => {
  const cwd = makeProject(FILES);
  const packed = await run("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", cwd], {
    cwd: repository,
  });
  fs.rmSync(path.join(cwd, "node_modules"), { recursive: true });
  const nest = ["common", "core", "platform-express"].map((name) => `@nestjs/${name}@11`);
  const tarball = packed.stdout.trim().split("\n").at(-1);
  const installed = await run("npm", ["install", "--no-audit", "--no-fund", `./${tarball}`, ...nest, ...PACKAGES], {
    cwd,
  });
  expect(installed.code, installed.stderr).toBe(0);
  await expectPipelineToRun(cwd);
});

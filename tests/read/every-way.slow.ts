// Runs each quick test file that reads projects, to collect them. New files and fixtures are found without a list.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { sweepProjects } from "../support/every-way.js";
import { repository } from "../support/project.js";
import { projectsRead } from "../support/read.js";

const tests = path.join(repository, "tests");
const files = fs
  .readdirSync(tests, { recursive: true })
  .filter((file) => file.endsWith(".test.ts"))
  .filter((file) => /support\/(?:read|random-layouts)\.js/.test(fs.readFileSync(path.join(tests, file), "utf8")));

let swept = 0;

describe.each(files)("%s", async (file) => {
  await import(path.join(tests, file));
  test("its projects are the same narrow, whole, cached and rebuilt", () => {
    swept += projectsRead.size;
    return sweepProjects();
  });
});

test("the sweep found those tests' projects", () => expect(swept).toBeGreaterThan(100));

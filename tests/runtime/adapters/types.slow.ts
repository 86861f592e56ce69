import { test } from "vitest";
import { expectToCompile } from "../../support/adapter-types.js";

test.each([5, 6])("the adapters' results have the frameworks' own types under TypeScript %i", (major) =>
  expectToCompile(major),
);

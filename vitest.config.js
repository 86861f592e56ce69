import { defineConfig } from "vitest/config";

function project(name, suffix, timeout, isolate = true) {
  const files = { include: [`tests/**/*.${suffix}.ts`], setupFiles: "tests/support/each-file.ts" };
  return { test: { name, ...files, isolate, testTimeout: timeout, hookTimeout: timeout } };
}

export default defineConfig({
  test: {
    globalSetup: "tests/support/build.ts",
    // Vitest's default leaves one core idle, which halves the speed on a small machine.
    maxWorkers: "100%",
    projects: [
      // Loading the compiler and the SDKs again for each file would take a third of the time.
      project("quick", "test", 120_000, false),
      project("slow", "slow", 900_000),
      project("browser", "browser", 120_000),
    ],
  },
});

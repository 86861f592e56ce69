import { defineConfig } from "vitest/config";

function project(name, suffix, timeout) {
  return { test: { name, include: [`tests/**/*.${suffix}.ts`], testTimeout: timeout, hookTimeout: timeout } };
}

export default defineConfig({
  test: {
    globalSetup: "tests/support/build.ts",
    // Vitest's default leaves one core idle, which halves the speed on a small machine.
    maxWorkers: "100%",
    projects: [
      project("quick", "test", 120_000),
      project("slow", "slow", 900_000),
      project("browser", "browser", 120_000),
    ],
  },
});

import { defineConfig } from "vitest/config";

function project(name, suffix, timeout, isolate = true) {
  const files = { include: [`tests/**/*.${suffix}.ts`], setupFiles: "tests/support/each-file.ts" };
  // A poll gives up after one second by default, which a busy machine can outlast.
  const limits = { testTimeout: timeout, hookTimeout: timeout, expect: { poll: { timeout: timeout / 2 } } };
  // The compiler makes many short-lived objects, and with a small young generation collecting them takes a fifth of the time.
  const execArgv = ["--max-semi-space-size=128", "--min-semi-space-size=64"];
  return { test: { name, ...files, ...limits, isolate, execArgv } };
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

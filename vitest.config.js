import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    globalSetup: "tests/support/build.ts",
    // Vitest's default leaves one core idle, which halves the speed on a small machine.
    maxWorkers: "100%",
    projects: [
      { test: { name: "quick", include: ["tests/**/*.test.ts"], testTimeout: 120_000, hookTimeout: 120_000 } },
      { test: { name: "slow", include: ["tests/**/*.slow.ts"], testTimeout: 900_000, hookTimeout: 900_000 } },
    ],
  },
});

import path from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { COMPILER_FILE } from "./scripts/compiler.js";

const root = fileURLToPath(new URL(".", import.meta.url));

/** The reader is tested on the compiler that ships. A test that imports ts-morph itself gets the whole one. */
const shippedCompiler = {
  name: "shipped-compiler",
  enforce: "pre",
  resolveId: (name, importer) =>
    name === "ts-morph" && importer.endsWith("src/read/typescript.ts")
      ? path.join(root, "dist", COMPILER_FILE)
      : undefined,
};

function project(name, suffix, timeout) {
  const server = { deps: { external: [/dist\/typescript\//] } };
  const include = [`tests/**/*.${suffix}.ts`];
  return { plugins: [shippedCompiler], test: { name, include, server, testTimeout: timeout, hookTimeout: timeout } };
}

export default defineConfig({
  test: {
    globalSetup: "tests/support/build.ts",
    // Vitest's default leaves one core idle, which halves the speed on a small machine.
    maxWorkers: "100%",
    projects: [project("quick", "test", 120_000), project("slow", "slow", 900_000)],
  },
});

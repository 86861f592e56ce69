// Compiles and runs every TypeScript example of the manual. Those of Getting started have a test of their own.
import fs from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { makeProject, repository, run, toolgen, tsc } from "../support/project.js";
import { blocksOf, pages } from "./pages.js";
import { missingImports, SURROUNDINGS } from "./surroundings.js";

const compilerOptions = {
  strict: true,
  module: "nodenext",
  target: "es2023",
  types: ["node"],
  skipLibCheck: true,
  experimentalDecorators: true,
  rootDir: ".",
  outDir: "dist",
};
const packages = [
  "redis",
  "@types/node",
  "@anthropic-ai/sdk",
  "@langchain/core",
  "@modelcontextprotocol/server",
  "@openai/agents",
  "ai",
  "openai",
  "zod",
  "class-validator",
  "class-transformer",
];
const files = {
  ...SURROUNDINGS,
  "tsconfig.json": { compilerOptions },
  "toolgen.config.json": { include: ["src"], module: "src/tools.gen.ts", naming: "snake_case" },
  "classes/toolgen.config.json": { include: ["classes.ts"], module: "tools.gen.ts" },
  "src/clock.ts": fs.readFileSync(path.join(repository, "samples/agent/clock.ts"), "utf8"),
  // The manual's later pages call the labels sample, which has the README's tool with a structured result.
  "src/labels.ts": fs.readFileSync(path.join(repository, "samples/labels/labels.ts"), "utf8"),
};

const examples = Object.entries(pages)
  .filter(([page]) => page !== "docs/getting-started.md")
  .flatMap(([page, text]) =>
    blocksOf(text, "ts").map((code, index) => ({ name: `${path.basename(page, ".md")}-${index + 1}`, code })),
  )
  .map(({ name, code }) => {
    const save = (file, part) => {
      files[file] = `${missingImports(part)}\n${part.replace("port: 3000", "port: 0")}\nexport {};`;
      return file;
    };
    // An example that declares a tool and then calls it is two files in an application.
    const [, tool, use] = /^([\s\S]*@tool[\s\S]*?\n\}\n)\n(await [\s\S]*)$/.exec(code) ?? [];
    if (tool) save(`src/${name}-tool.ts`, tool);
    const folder = code.includes("@tool") && !tool ? "standalone" : /\bTracker\b/.test(code) ? "classes" : "src";
    return { name, file: save(`${folder}/${name}.ts`, use ?? code) };
  });

let cwd: string;
beforeAll(async () => {
  cwd = makeProject(files, { packages });
  for (const folder of [".", "classes"])
    expect(await toolgen(["gen", "--cwd", folder], { cwd })).toMatchObject({ code: 0 });
  expect(await tsc(7, [], { cwd })).toMatchObject({ stdout: "", code: 0 });
});

test.each(examples)("$name runs", async ({ file }) => {
  // A server that an example starts would otherwise run on.
  const script = `await import("./dist/${file.replace(/\.ts$/, ".js")}"); process.exit(0);`;
  expect(await run(process.execPath, ["--input-type=module", "--eval", script], { cwd })).toMatchObject({
    stderr: "",
    code: 0,
  });
});

import fs from "node:fs";
import { makeProject, tsc } from "./project.js";

/** Compiles the providers' tool loops against the built package and the official SDKs. */
export function compileProviderLoops(major, options = {}) {
  const source = fs.readFileSync(new URL("../runtime/provider-loops.ts", import.meta.url), "utf8");
  const searching = source.replace(/^(const (?:strict|plain)) = .*/gm, "$1 = { search: true, cache: true };");
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: "es2023",
    module: "nodenext",
    types: ["node"],
    ...options,
  };
  const packages = [
    ...["openai", "@anthropic-ai/sdk", "@google/genai", "@aws-sdk/client-bedrock-runtime"],
    ...["@modelcontextprotocol/sdk", "@modelcontextprotocol/server", "@types/node"],
  ];
  return tsc(major, [], {
    cwd: makeProject(
      { "loops.ts": source, "searching.ts": searching, "tsconfig.json": { compilerOptions } },
      { packages },
    ),
  });
}

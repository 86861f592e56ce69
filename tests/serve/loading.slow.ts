import path from "node:path";
import { describe, expect, test } from "vitest";
import { connect, textOf } from "../support/mcp.js";
import { bin, makeProject } from "../support/project.js";
import { checkLoading } from "./loading.js";

// OTHER_NODES lists more Node programs to try, separated as in PATH.
const nodes = [process.execPath, ...(process.env.OTHER_NODES?.split(path.delimiter) ?? [])];
const kinds = ["module", "commonjs"].flatMap((type) => [true, false].map((legacy) => ({ type, legacy })));

describe.each(nodes)("%s", (node) => {
  test.each(kinds)("$type project, legacy decorators: $legacy", (kind) => checkLoading(kind, node));

  test.each(["module", "commonjs"])("each package of a %s monorepo gets its own tsconfig", async (type) => {
    const files = { "package.json": { type }, "shared.ts": "export const loaded: string[] = [];" };
    for (const name of ["a", "b"]) {
      files[`${name}/tsconfig.json`] = {
        compilerOptions: { composite: true, module: "nodenext", paths: { "~/*": ["./src/*"] } },
      };
      files[`${name}/src/word.ts`] = `export const word = "${name}";`;
      files[`${name}/src/tool.ts`] = `
import { word } from "~/word.js";
import { loaded } from "../../shared.js";
loaded.push(word);
/**
 * Name package ${name}.
 * @tool ${name}
 */
export function run(): string { return word + " of " + loaded.sort().join(); }`;
    }
    files["tsconfig.json"] = { files: [], references: [{ path: "a" }, { path: "b" }] };
    const { call } = await connect("v1", { node, args: [bin, "serve", "--cwd", makeProject(files)] });
    expect([textOf(await call("a")), textOf(await call("b"))]).toEqual(["a of a,b", "b of a,b"]);
  });
});

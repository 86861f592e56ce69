import path from "node:path";
import { attempt, readTextIfAny, relativePath } from "../disk/files.js";
import { type Plan, planForUse } from "../generate/plan.js";
import { CouldNotRun } from "../schema/could-not-run.js";
import { isObject } from "../schema/json.js";
import type { SourceTool } from "../schema/tool.js";

/** Serves in the spelling of the project's `mcp` output, so that `tools/list` equals what `gen` writes. */
export function planForServing(cwd: string, config: string | undefined): Plan {
  const plan = planForUse({ cwd, config });
  const output = plan.config.outputs?.find(({ target = "mcp" }) => target === "mcp");
  return { ...plan, strict: output?.strict ?? plan.strict };
}

/** What clients call the server: the package in the working folder, or else the folder. */
export function serverIdentity(cwd: string): { name: string; version: string | undefined } {
  const manifest: unknown = attempt(() => JSON.parse(readTextIfAny(path.join(cwd, "package.json")) ?? ""));
  const { name, version } = isObject(manifest) ? manifest : {};
  return {
    name: typeof name === "string" ? name : path.basename(cwd),
    version: typeof version === "string" ? version : undefined,
  };
}

/** Throws, showing how to pass an instance, if a tool is a method of a class that cannot be made without arguments. */
export function requireConstructible(tools: readonly SourceTool[], cwd: string): void {
  const classes = new Map<string, string>();
  for (const { file, method } of tools.map((tool) => tool.handler)) {
    if (!method || method.static || method.constructible) continue;
    classes.set(`${method.className} (${relativePath(cwd, file)})`, method.className);
  }
  if (classes.size === 0) return;
  const instances = [...classes.values()].map((name) => `new ${name}(...)`).join(", ");
  const lines = [
    `cannot make ${[...classes.keys()].join(" or ")} with \`new\` and no arguments.`,
    "Give every constructor parameter a default, or run `toolgen gen --module tools.gen.ts` and pass an instance:",
    "",
    '  import { serveStdio } from "toolgen/mcp";',
    '  import { createTools } from "./tools.gen.js";',
    "",
    `  serveStdio(createTools({ instances: [${instances}] }));`,
  ];
  throw new CouldNotRun(lines.join("\n"));
}

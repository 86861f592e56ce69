import path from "node:path";
import { attempt, readTextIfAny } from "../disk/files.js";
import { type Plan, planForUse } from "../project/plan.js";
import { isObject } from "../support/json.js";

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

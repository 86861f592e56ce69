// A module that was written with --module is in no later plan, so nothing else would notice that it is stale.
import fs from "node:fs";
import path from "node:path";
import { attempt, foldersUpToRoot, readTextIfAny, realTarget } from "../disk/files.js";
import type { Analysis } from "../project/analyse.js";
import { CONFIG_NAME } from "../project/config.js";
import type { Plan } from "../project/plan.js";
import { MODULE_HEADER } from "../read/options.js";

const PROJECT_FILES = [CONFIG_NAME, "package.json", "tsconfig.json"];

/** The folders from the file's own up to the project's root, without the root. Undefined if the file is outside. */
function foldersBelow(root: string, file: string): string[] | undefined {
  const folders = foldersUpToRoot(path.dirname(path.resolve(file)));
  return folders.includes(root) ? folders.slice(0, folders.indexOf(root)) : undefined;
}

/** Whether the file is in the project itself, rather than outside it or in a project inside it. */
export function isInProject({ config: { root } }: Plan, file: string): boolean {
  const isRoot = (folder: string): boolean => PROJECT_FILES.some((name) => fs.existsSync(path.join(folder, name)));
  return foldersBelow(root, file)?.some(isRoot) === false;
}

/** The generated modules that the plan does not write: among the sources, or named `*.gen.*` above a handler. */
export function otherModules(plan: Plan, { tools, modules }: Pick<Analysis, "tools" | "modules">): string[] {
  const { root } = plan.config;
  const files = new Set(tools.map(({ handler }) => handler.file));
  const folders = new Set([root, ...[...files].flatMap((file) => foldersBelow(root, file) ?? [])]);
  const named = [...folders].flatMap((folder) =>
    (attempt(() => fs.readdirSync(folder)) ?? [])
      .filter((name) => /\.gen\.[cm]?[jt]sx?$/.test(name))
      .map((name) => path.join(folder, name)),
  );
  const planned = [plan.module, plan.config.module].flatMap((file) => (file ? realTarget(file) : []));
  const found = new Set([...modules.map((file) => path.resolve(file)), ...named]);
  // A compiler that emits beside the sources leaves a copy of the module.
  const isEmitted = (file: string): boolean => /jsx?$/.test(file) && fs.existsSync(file.replace(/js(x?)$/, "ts$1"));
  return [...found]
    .filter((file) => !planned.includes(realTarget(file)) && !isEmitted(file))
    .filter((file) => readTextIfAny(file)?.startsWith(MODULE_HEADER))
    .sort();
}

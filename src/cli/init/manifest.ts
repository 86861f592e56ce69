import { CouldNotRun } from "../../support/could-not-run.js";
import { getOwn, isObject, type JsonObject } from "../../support/json.js";
import { type JsonNode, parseSettings } from "../../syntax/jsonc.js";
import { rewrite } from "../../syntax/rewrite.js";

export interface Manifest {
  text: string;
  /** The script that runs `toolgen gen`. */
  script: string;
  isEsModule: boolean;
  name: string | undefined;
  /** What was changed, for the user. */
  changes: string[];
}

const RUNS_GEN = /\btoolgen\s+gen\b(?!.*--(?:check|watch))/;
const SCRIPT_RUNNERS = new Set(["npm", "pnpm", "yarn", "bun", "node", "run-s", "run-p", "npm-run-all"]);

/** Edits the text in place, so that order, indentation and line ends stay as they are. */
function setScript(text: string, name: string, command: string): string {
  const root = parseSettings(text, "package.json") as JsonNode;
  const manifest = root.value as JsonObject;
  return rewrite(text, "json", [
    [root, { ...manifest, scripts: { ...(manifest.scripts as JsonObject), [name]: command } }],
  ]);
}

function freeScriptName(scripts: Record<string, unknown>): string {
  let name = "gen";
  for (let count = 1; Object.hasOwn(scripts, name); count++) name = `gen:tools${count === 1 ? "" : count}`;
  return name;
}

function runsScript(commands: string, script: string): boolean {
  return commands.split(/[\n;&|]+/).some((command) => {
    const [program = "", ...words] = command.trim().split(/\s+/);
    return SCRIPT_RUNNERS.has(program) && words.includes(script);
  });
}

function withHook(prebuild: string, hook: string): string {
  if (prebuild.trim() === "") return hook;
  // The hook goes last, since an earlier step may generate types. After a comment, ";" or "&", it has to go first.
  return /#|[;&]\s*$/.test(prebuild) ? `${hook} && ${prebuild}` : `${prebuild} && ${hook}`;
}

/** The text of package.json with a script that runs `command`, hooked in before `build`. */
export function withGenScript(original: string, command: string): Manifest {
  const manifest = parseSettings(original, "package.json")?.value;
  const scripts = isObject(manifest) ? getOwn(manifest, "scripts") : undefined;
  if (!isObject(manifest) || (scripts !== undefined && !isObject(scripts))) {
    throw new CouldNotRun('package.json must be an object, and so must its "scripts".');
  }
  const existing = scripts ?? {};
  const textOf = (name: string): string => String(getOwn(existing, name) ?? "");
  const changes: string[] = [];
  let text = original;
  let script = Object.keys(existing).find((name) => !/^(pre|post)?build$/.test(name) && RUNS_GEN.test(textOf(name)));
  if (script === undefined) {
    script = freeScriptName(existing);
    text = setScript(text, script, command);
    changes.push(`Added the script "${script}" to package.json.`);
  }
  const build = `${textOf("prebuild")}\n${textOf("build")}`;
  if (!RUNS_GEN.test(build) && !runsScript(build, script)) {
    text = setScript(text, "prebuild", withHook(textOf("prebuild"), `npm run ${script}`));
    changes.push(`Hooked "${script}" in before "build", through "prebuild".`);
  }
  const name = typeof manifest.name === "string" ? manifest.name : undefined;
  return { text, script, isEsModule: manifest.type === "module", name, changes };
}

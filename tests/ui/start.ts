import fs from "node:fs";
import path from "node:path";
import { eventually, start } from "../support/mcp.js";
import { bin, makeProject, toolgen } from "../support/project.js";

/** Runs `toolgen ui` until the file's tests end. */
export async function startUi(cwd, flags = ["--no-open"], options = {}) {
  const ui = start([bin, "ui", "--cwd", cwd, ...flags], options);
  const url = await eventually(() => {
    const found = / is at (http:\S+)\n/.exec(ui.output.stdout)?.[1];
    if (!found) throw new Error(`not serving; stderr: ${ui.output.stderr}`);
    return found;
  });
  return { ...ui, url };
}

/** What `gen --strict` writes for a project of these files. */
export async function strictDefinitions(files, target) {
  const cwd = makeProject(files);
  await toolgen(["gen", "--target", target, "--strict"], { cwd });
  return JSON.parse(fs.readFileSync(path.join(cwd, "tools.json"), "utf8"));
}

import { eventually, start } from "../support/mcp.js";
import { bin } from "../support/project.js";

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

import { expect } from "vitest";
import { callMessage, start, textOf } from "../support/mcp.js";
import { bin, makeProject } from "../support/project.js";
import { projectFiles } from "./fixtures.js";

/** Serves a project from another working folder, and checks that its tsconfig and one module graph were used. */
export async function checkLoading(kind, node = process.execPath) {
  const server = start([bin, "serve", "--cwd", makeProject(projectFiles(kind))], { node, cwd: makeProject() });
  const names = ["identify", "refuse", "describe", "made"];
  for (const name of names) server.send(callMessage(name, name));
  const answers = await Promise.all(names.map(async (name) => textOf((await server.answerTo(name)).result)));
  expect(answers).toEqual([kind.legacy ? "1 legacy" : "1 standard", "no 1", "Counter", "1 late"]);
  server.child.stdin.end();
  expect(await server.exited).toBe(0);
  expect(server.output.stderr).toMatch(/^Serving 4 tools on stdio$/m);
}

import { setImmediate as nextTurn } from "node:timers/promises";
import { ToolError } from "../../src/index.js";
import { createToolset } from "../../src/runtime/index.js";
import { closed, integer, open, string } from "./toolset.js";

const binding = { parameters: [{ kind: "spread" }, { kind: "context" }], result: "object" };
const schemas = {
  input: closed({ tenant: string, id: integer }),
  output: open({ tenant: string, id: integer, user: string }),
};

async function echo(args, context) {
  // Lets other calls start in between.
  for (let turns = args.id % 3; turns > 0; turns--) await nextTurn();
  return { ...args, user: context.data };
}

/** Three tools that give back their arguments and their caller: one for each user, and one for both. */
export function tenantTools() {
  const tools = [
    { name: "ann_notes", groups: ["ann"] },
    { name: "bob_notes", groups: ["bob"] },
    { name: "shared", groups: ["all"] },
  ];
  const stored = tools.map((tool) => ({ ...tool, description: "Echoes.", ...schemas, binding }));
  return createToolset({ format: 1, strict: false, tools: stored }, { ann_notes: echo, bob_notes: echo, shared: echo });
}

export const userOf = ({ request }) => request.headers.get("x-user");

export async function tenantView(caller) {
  await nextTurn();
  const user = userOf(caller);
  if (user === null) throw new ToolError("Sign in first.");
  return { groups: [user, "all"], bind: { tenant: `${user}'s` }, describe: { shared: `Echoes for ${user}.` } };
}

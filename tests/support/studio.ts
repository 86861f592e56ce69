// A project whose handlers reach their client, with the checks that every kind of server must pass.
import { expect } from "vitest";
import { connect, eventually, textOf } from "./mcp.js";

export const studioFiles = {
  "package.json": { name: "studio", type: "module" },
  "toolgen.config.json": { setup: "setup.ts" },
  "setup.ts": `import { hooks } from "./tools.js";
export default ({ notify, args }: any) => { Object.assign(hooks, { notify, args }); return {}; };`,
  "tools.ts": `
import { type ToolContext, ToolError } from "toolgen";
export const hooks: { notify?: any; args?: string[] } = {};
let runs = 0;
/** Describe the client. @tool */
export async function look({ client }: ToolContext): Promise<string> {
  const before = runs++;
  const roots = await client?.roots();
  await client?.roots();
  await client?.log("debug", "hidden");
  await client?.log("warning", { seen: new Set([1n]) });
  return JSON.stringify({ name: client?.name, hasRoots: !!client?.capabilities.roots, roots, runs: runs - before });
}
/** Announce every kind of change. @tool */
export function announce(): void {
  for (const name of ["other", "secret", "logo"]) hooks.notify.resourceUpdated("art://" + name);
  hooks.notify.resourcesChanged();
  hooks.notify.promptsChanged();
  hooks.notify.toolsChanged();
}
/** Give the setup's arguments. @tool */
export const words = (): string => String(hooks.args);
/** The logo. @mcpResource art://logo */
export const logo = (): string => "logo";
/** The draft. @mcpResource art://secret @tool @mcpPrompt @scope drafts */
export const secret = (): string => "draft";
/** Always fails. @mcpResource art://broken @tool @mcpPrompt */
export function broken(): string { throw new Error("password=x"); }
/** Always refuses. @mcpResource art://closed @tool @mcpPrompt */
export function closed(): string { throw new ToolError("Closed today."); }`,
};

const ROOTS = [{ uri: "file:///work", name: "Work" }];

export async function expectRootsAndLogs(kind, place) {
  let asked = 0;
  const { client, call, seen } = await connect(kind, { ...place, onRoots: () => ++asked && ROOTS });
  const _meta = { "io.modelcontextprotocol/logLevel": "info" };
  if (kind !== "v2 2026") await client.setLoggingLevel("info");
  const result = await (kind === "v2 2026" ? client.callTool({ name: "look", _meta }) : call("look"));
  expect([JSON.parse(textOf(result)), asked]).toEqual([{ name: "test", hasRoots: true, roots: ROOTS, runs: 1 }, 1]);
  const logged = { method: "notifications/message", level: "warning", data: { seen: ["1"] } };
  await eventually(() => expect(seen.notifications).toEqual([logged]));
  const rootless = await connect(kind, place);
  expect(JSON.parse(textOf(await rootless.call("look")))).toEqual({ name: "test", hasRoots: false, runs: 1 });
}

/** `session` must have subscribed to art://logo, and listen. */
export async function expectChanges({ call, seen }) {
  // A 2025 client opens its stream a moment after it connects.
  await eventually(async () => {
    const before = seen.listChanges;
    await call("announce");
    await expect.poll(() => seen.listChanges, { timeout: 500 }).toBeGreaterThan(before);
  });
  await eventually(() =>
    expect(new Set(seen.notifications.map(({ method, uri = method }) => uri))).toEqual(
      new Set(["art://logo", "notifications/resources/list_changed", "notifications/prompts/list_changed"]),
    ),
  );
}

import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { describe, expect, test, vi } from "vitest";
import { addTools, createFetchHandler } from "../../src/mcp/index.js";
import { clientKinds, connect, startHttp } from "../support/mcp.js";
import { bin, makeProject, toolgen } from "../support/project.js";
import { tenantTools, tenantView, userOf } from "../support/tenants.js";

const namesOf = async ({ list }) => (await list()).map(({ name }) => name);
const asUser = (kind, handler, user) =>
  connect(kind, {
    url: "http://127.0.0.1/mcp",
    headers: user ? { "x-user": user } : {},
    fetch: (url, init) => handler.fetch(new Request(url, init)),
  });

describe.each(clientKinds)("a %s client", (kind) => {
  const tools = tenantTools();

  test("lists and calls only its own view", async () => {
    const handler = createFetchHandler(tools, { view: tenantView, data: userOf });
    const [ann, bob] = [await asUser(kind, handler, "ann"), await asUser(kind, handler, "bob")];
    expect([await namesOf(ann), await namesOf(bob)]).toEqual([
      ["ann_notes", "shared"],
      ["bob_notes", "shared"],
    ]);
    expect((await bob.call("shared", { id: 1 })).structuredContent).toEqual({ tenant: "bob's", id: 1, user: "bob" });
    expect(await bob.call("shared", { id: 1, tenant: "ann's" })).toMatchObject({ isError: true });
    await expect(bob.call("ann_notes", { id: 1 })).rejects.toThrow(
      'Unknown tool "ann_notes"; use bob_notes or shared.',
    );
  });

  test("is offered nothing when the view fails, and is told only a ToolError's message", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    const nobody = await asUser(kind, createFetchHandler(tools, { view: tenantView }));
    await expect(nobody.list()).rejects.toThrow("Sign in first.");
    await expect(nobody.call("shared", { id: 1 })).rejects.toThrow("Sign in first.");
    for (const view of [() => undefined, () => ({ groups: ["an"] }), () => Promise.reject(new Error("secret"))]) {
      const { list, call } = await asUser(kind, createFetchHandler(tools, { view }));
      await expect(list()).rejects.toThrow(/could not choose the caller's tools\.$/);
      await expect(call("shared", { id: 1, tenant: "a" })).rejects.toThrow(/could not choose the caller's tools\.$/);
    }
    expect(logged).toHaveBeenCalledTimes(6);
    logged.mockRestore();
  });

  test("never gets more than the server's own toolset", async () => {
    const handler = createFetchHandler(tools.view({ groups: ["all"] }), { view: () => tools });
    expect(await namesOf(await asUser(kind, handler))).toEqual(["shared"]);
  });
});

test.each([true, false])("addTools keeps a caller's list private (beside other tools: %s)", async (hasOwn) => {
  const tools = tenantTools();
  const handler = createMcpHandler(() => {
    const cacheHints = { "tools/list": { ttlMs: 500, cacheScope: "public" } };
    const server = new McpServer({ name: "shop", version: "1.0.0" }, { cacheHints });
    if (hasOwn) server.registerTool("ping", {}, () => ({ content: [] }));
    addTools(server, tools, { view: tenantView });
    return server;
  });
  const { client, call } = await asUser("v2 2026", handler, "ann");
  const { tools: listed, ...hints } = await client.listTools();
  expect(listed.map(({ name }) => name)).toEqual([...(hasOwn ? ["ping"] : []), "ann_notes", "shared"]);
  expect(hints).toMatchObject({ ttlMs: 500, cacheScope: "private" });
  for (const name of ["bob_notes", "eve_notes"])
    await expect(call(name, { id: 1 })).rejects.toThrow(hasOwn ? `Tool ${name} not found` : "Unknown tool");
});

describe("serve", () => {
  const source = `
    /** Reads an issue. @tool @readOnly @group issues */ export const read = (tenant: string): string => tenant;
    /** Closes an issue. @tool @group issues */ export const close = (tenant: string): string => tenant;
    /** Finds a page. @tool @readOnly @group search */ export const find = (): string => "found";
    /** Purges. @tool @group admin */ export const purge = (): string => "purged";`;

  test("offers what --group and --read-only leave", async () => {
    const cwd = makeProject({ "tools.ts": source });
    const flags = ["--group", "issues", "--group", "admin", "--read-only"];
    const client = await connect("v1", { args: [bin, "serve", "--cwd", cwd, ...flags] });
    expect(await namesOf(client)).toEqual(["read"]);
    await expect(client.call("close", { tenant: "a" })).rejects.toThrow('Unknown tool "close"; use read.');
    const refusals = [
      ["--group", "issue"],
      ["--group", "admin", "--read-only"],
    ];
    expect(await Promise.all(refusals.map((args) => toolgen(["serve", ...args], { cwd })))).toMatchObject([
      { code: 2, stderr: expect.stringContaining('no tool is in the group "issue". Did you mean "issues"?') },
      { code: 2, stderr: expect.stringContaining("--read-only leaves no tool") },
    ]);
  });

  test("lets a setup's view narrow that further", async () => {
    const view = `({ request }) => ({ groups: ["issues", "admin"], bind: { tenant: request.headers.get("x-user") } })`;
    const setup = `export default () => ({ view: ${view} });`;
    const cwd = makeProject({ "tools.ts": source, "setup.js": setup, "toolgen.config.json": { setup: "setup.js" } });
    const { url, output } = await startHttp(cwd, ["--read-only"]);
    const client = await connect("v2 2026", { url, headers: { "x-user": "ann" } });
    expect(output.stderr).toContain("Serving 2 tools");
    expect(await namesOf(client)).toEqual(["read"]);
    expect((await client.call("read", {})).content).toEqual([{ type: "text", text: "ann" }]);
  });
});

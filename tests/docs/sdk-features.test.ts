// Runs the manual's resource and prompt, beside the SDK's sampling and tasks, against a real client.
import path from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { afterAll, expect, test } from "vitest";
import { generate } from "../../src/generate/generate.js";
import { textOf } from "../support/mcp.js";
import { makeProject } from "../support/project.js";
import { blocksOf, pages } from "./pages.js";

const example = `import { createMcpHandler, inputRequired, inputResponse, McpServer } from "@modelcontextprotocol/server";
import { InMemoryTaskStore, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { addTools } from "toolgen/mcp";

const store = new InMemoryTaskStore();
const said = (text: string) => ({ content: [{ type: "text" as const, text }] });

export const handler = createMcpHandler(() => {
  const tasks = new TasksExtension(store);
  const server = new McpServer({ name: "hotel", version: "1.0.0" }, { extensions: [tasks] });
  addTools(server, tools);

  server.registerTool("describe_room", {}, async ({ mcpReq }) => {
    const reply = inputResponse(mcpReq.inputResponses, "reply");
    if (reply.kind === "sampling") return said(JSON.stringify(reply.result.content));
    const content = { type: "text" as const, text: "Describe a quiet room." };
    const sample = inputRequired.createMessage({ messages: [{ role: "user", content }], maxTokens: 100 });
    return inputRequired({ inputRequests: { reply: sample } });
  });

  server.registerTool("revise_rules", {}, async (context) => {
    const task = await tasks.create(context);
    setTimeout(() => void store.handle(task.taskId).complete(said("Revised.")), 10);
    return task;
  });
  return server;
});
`;
const files = {
  "hotel.ts": blocksOf(pages["docs/mcp.md"], "ts").find((code) => code.includes("@mcpResource")),
  "server.ts": `import { createTools } from "./tools.gen.js";\nconst tools = createTools();\n${example}`,
};
const cwd = makeProject(files, { packages: ["@modelcontextprotocol/server"] });
const { findings } = await generate({ cwd, module: "tools.gen.js", cache: false });
const { handler } = await import(path.join(cwd, "server.ts"));

const tasks = new TasksClientExtension();
const client = new Client(
  { name: "test", version: "1.0.0" },
  {
    capabilities: { sampling: {} },
    extensions: [tasks],
    versionNegotiation: { mode: { pin: "2026-07-28" } },
  },
);
client.setRequestHandler("sampling/createMessage", ({ params }) => ({
  role: "assistant",
  model: "echo",
  content: params.messages[0].content,
}));
const fetch = (address, init) => handler.fetch(new Request(address, init));
await client.connect(new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), { fetch }));
afterAll(() => client.close().then(() => handler.close()));

test("the manual's resources and prompt give no warning, and are served", async () => {
  expect(findings.filter(({ severity }) => severity !== "info")).toEqual([]);
  expect((await client.readResource({ uri: "rooms://2" })).contents[0].text).toBe('{"number":2,"side":"garden"}');
  const { messages } = await client.getPrompt({ name: "welcome", arguments: { guest: "Ann" } });
  expect(messages[0].content.text).toBe("Write a warm welcome for Ann.");
});

test("sampling", async () => {
  expect(textOf(await client.callTool({ name: "describe_room" }))).toContain("Describe a quiet room.");
});

test("a task", async () => {
  const { task } = await tasks.callTool({ name: "revise_rules" });
  expect(textOf((await tasks.waitFor(task.taskId, { pollIntervalMs: 10 })).result)).toBe("Revised.");
});

// What toolgen has no tag for, written with the SDK: sampling, roots, logging, subscriptions and tasks.
import { setTimeout as delay } from "node:timers/promises";
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  fromJsonSchema,
  type InputRequest,
  type InputRequests,
  type InputRequiredResult,
  inputRequired,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { InMemoryTaskStore, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";

const store = new InMemoryTaskStore();

const said = (text: string): CallToolResult => ({ content: [{ type: "text", text }] });

const sample = (text: string): InputRequest =>
  inputRequired.createMessage({ messages: [{ role: "user", content: { type: "text", text } }], maxTokens: 100 });

const name = inputRequired.elicit({
  message: "What is your name?",
  requestedSchema: { type: "object", properties: { name: { type: "string" } } },
});

/** Sends the requests, and then reports their responses. */
function exchange(inputRequests: InputRequests, { mcpReq }: ServerContext): CallToolResult | InputRequiredResult {
  const isAnswered = Object.keys(inputRequests).every((key) => mcpReq.inputResponses?.[key]);
  return isAnswered
    ? said(JSON.stringify(mcpReq.inputResponses))
    : inputRequired({ inputRequests, requestState: "asked" });
}

async function logThrice({ mcpReq }: ServerContext): Promise<CallToolResult> {
  for (const step of ["started", "working", "finished"]) {
    await mcpReq.log("info", step);
    await delay(50);
  }
  return said("Logged.");
}

export function createSdkServer(notify: { toolsChanged(): void; promptsChanged(): void }): McpServer {
  const tasks = new TasksExtension(store);
  const capabilities = { logging: {}, resources: { subscribe: true }, prompts: { listChanged: true } };
  const server = new McpServer({ name: "conformance", version: "1.0.0" }, { capabilities, extensions: [tasks] });
  type Outcome = CallToolResult | InputRequiredResult;
  const add = (
    tool: string,
    description: string,
    run: (context: ServerContext) => Outcome | Promise<Outcome>,
  ): unknown => server.registerTool(tool, { description }, run);

  const inputSchema = fromJsonSchema<{ prompt: string }>({
    type: "object",
    properties: { prompt: { type: "string" } },
    required: ["prompt"],
  });
  server.registerTool(
    "test_sampling",
    { description: "Pass a prompt to the client's model.", inputSchema },
    ({ prompt }, context) => exchange({ reply: sample(prompt) }, context),
  );
  for (const tool of ["test_input_required_result_sampling", "test_missing_capability"])
    add(tool, "Put a question to the client's model.", (context) =>
      exchange({ reply: sample("Name a city.") }, context),
    );
  add("test_input_required_result_list_roots", "List the client's roots.", (context) =>
    exchange({ roots: inputRequired.listRoots() }, context),
  );
  add("test_input_required_result_multiple_inputs", "Ask for three things at once.", (context) =>
    exchange({ name, reply: sample("Greet me."), roots: inputRequired.listRoots() }, context),
  );
  add("test_input_required_result_capabilities", "Ask for whatever the client can give.", (context) => {
    const envelope: Record<string, unknown> = context.mcpReq.envelope ?? {};
    const { elicitation, sampling } = (envelope[CLIENT_CAPABILITIES_META_KEY] ?? {}) as ClientCapabilities;
    return exchange({ ...(elicitation && { name }), ...(sampling && { reply: sample("Greet me.") }) }, context);
  });
  for (const tool of ["test_tool_with_logging", "test_logging_tool"]) add(tool, "Log three steps.", logThrice);
  add("test_trigger_tool_change", "Announce that the tools have changed.", () => {
    notify.toolsChanged();
    return said("Announced.");
  });
  add("test_trigger_prompt_change", "Announce that the prompts have changed.", () => {
    notify.promptsChanged();
    return said("Announced.");
  });
  add("test_tool_with_task", "Finish later, as a task.", async (context) => {
    const task = await tasks.create(context);
    void delay(50).then(() => store.handle(task.taskId).complete(said("Finished.")));
    return task;
  });

  const timers = new Map<string, NodeJS.Timeout>();
  server.server.setRequestHandler("resources/subscribe", ({ params: { uri } }) => {
    clearInterval(timers.get(uri));
    timers.set(
      uri,
      setInterval(() => server.server.sendResourceUpdated({ uri }).catch(() => {}), 1000),
    );
    return {};
  });
  server.server.setRequestHandler("resources/unsubscribe", ({ params: { uri } }) => {
    clearInterval(timers.get(uri));
    return {};
  });
  server.server.onclose = () => timers.forEach(clearInterval);
  return server;
}

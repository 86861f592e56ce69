import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { isStructuredTool, tool } from "@langchain/core/tools";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import { Command, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { createAgent, FakeToolCallingModel, humanInTheLoopMiddleware } from "langchain";
import { describe, expect, test, vi } from "vitest";
import { ToolError } from "../../../src/index.js";
import { toInterruptOn, toLangChain } from "../../../src/runtime/index.js";
import { DUE, invalid, makeTools, messageForInvalid, spellings } from "../../support/adapters.js";
import { asJson, asReceived, broken, eraser, harmless, risky } from "../../support/approvals.js";

for (const name of ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"]) {
  vi.stubEnv(name, undefined);
}

const invoke = (tools, name, args, config) =>
  tools.find((one) => one.name === name).invoke({ type: "tool_call", id: "c1", name, args }, config);

test.each(spellings)("runs a tool with strict: $strict", async ({ strict, sent, expected, notice }) => {
  const { tools, received, seen } = makeTools({ strict });
  const adapted = toLangChain(tools, tool, { target: "openai-chat" });
  const events = [];
  const callbacks = [
    { handleToolStart: () => events.push("start"), handleToolEnd: () => events.push("end"), awaitHandlers: true },
  ];
  const message = await invoke(adapted, "plan-task", sent, { callbacks });
  expect(message).toBeInstanceOf(ToolMessage);
  expect(message).toMatchObject({
    status: "success",
    tool_call_id: "c1",
    content: `{"due":"${DUE}"}${notice}`,
    artifact: { value: { due: DUE } },
  });
  expect(received).toEqual([expected]);
  expect(seen).toEqual(["plan-task"]);
  await vi.waitFor(() => expect(events).toEqual(["start", "end"]));

  expect(adapted.every(isStructuredTool)).toBe(true);
  const definitions = tools.definitions("openai-chat");
  expect(adapted.map((one) => convertToOpenAITool(one, { strict }))).toEqual(definitions);
  expect(adapted.map(({ schema }) => schema)).toEqual(definitions.map((one) => one.function.parameters));
});

test("failures are error messages in our words, and images are blocks", async () => {
  const { tools, received } = makeTools();
  const adapted = toLangChain(tools, tool, { data: "guests" });
  const refused = await invoke(adapted, "plan-task", invalid);
  expect(refused).toMatchObject({ status: "error", content: `Error: ${messageForInvalid}` });
  expect(JSON.parse(JSON.stringify(refused)).kwargs.status).toBe("error");
  expect(received).toEqual([]);
  expect(await invoke(adapted, "fail", {})).toMatchObject({
    status: "error",
    content: expect.stringContaining("Not for guests."),
  });
  expect((await invoke(adapted, "draw", {})).contentBlocks).toEqual([
    { type: "text", text: "A dot." },
    { type: "image", mimeType: "image/png", data: "AAAA" },
  ]);
});

test("bare arguments give bare content, also through withConfig", async () => {
  const planTask = toLangChain(makeTools().tools, tool)[2];
  expect(await planTask.withConfig({ tags: ["t"] }).invoke(spellings[0].sent)).toBe(
    `{"due":"${DUE}"}${spellings[0].notice}`,
  );
});

test("aborting the run aborts the handler", async () => {
  const { tools, started } = makeTools();
  const controller = new AbortController();
  const running = invoke(toLangChain(tools, tool), "wait", {}, { signal: controller.signal });
  const signal = await started;
  controller.abort();
  await expect(running).rejects.toThrow();
  expect(signal.aborted).toBe(true);
});

test("a missing tool function is explained", () => {
  expect(() => toLangChain(makeTools().tools)).toThrow('import { tool } from "@langchain/core/tools"');
});

const thread = { configurable: { thread_id: "1" } };

describe.each([false, true])("approval with strict: %s", (strict) => {
  const ask = ({ folder }) => {
    if (!interrupt(folder)) throw new ToolError("Declined.");
  };
  const middleware = (call, next) => {
    if (call.arguments?.forever) ask(call.arguments);
    return next();
  };

  describe.each([
    ["middleware", { middleware, maskErrors: true }],
    ["a handler", { handler: (args) => ask(args) ?? "Erased." }],
  ])("by LangGraph's interrupt in %s", (_, options) => {
    async function start(args) {
      const { tools, received } = eraser({ strict, ...options });
      const graph = new StateGraph(MessagesAnnotation)
        .addNode("tools", new ToolNode(toLangChain(tools, tool)))
        .addEdge(START, "tools")
        .compile({ checkpointer: new MemorySaver() });
      const messages = [new AIMessage({ content: "", tool_calls: [{ id: "c0", name: "erase", args }] })];
      return { graph, received, state: await graph.invoke({ messages }, thread) };
    }

    test.each([
      [true, [asReceived], "Erased."],
      [false, [], "Error: Declined."],
    ])("the graph pauses, and resumes with %s", async (approved, expected, content) => {
      const { graph, received, state } = await start(risky(strict));
      const [{ id, value }] = state.__interrupt__;
      expect([value, state.messages.length, received]).toEqual(["photos", 1, []]);
      const { messages } = await graph.invoke(new Command({ resume: { [id]: approved } }), thread);
      expect([received, messages.at(-1).content]).toEqual([expected, content]);
    });

    test("nobody is asked about an invalid call", async () => {
      const { state } = await start(broken);
      expect([state.__interrupt__, state.messages.at(-1).status]).toEqual([undefined, "error"]);
    });
  });

  describe.each(["batched", "per_call"])("by LangChain's %s middleware", (interruptMode) => {
    async function start(args) {
      const { tools, received } = eraser({ strict });
      const judged = [];
      const interruptOn = toInterruptOn(tools, { erase: (input) => judged.push(input) && input.forever === true });
      const agent = createAgent({
        model: new FakeToolCallingModel({ toolCalls: [[{ id: "c0", name: "erase", args }], []] }),
        tools: toLangChain(tools, tool),
        middleware: [humanInTheLoopMiddleware({ interruptOn, interruptMode })],
        checkpointer: new MemorySaver(),
      });
      return { agent, judged, received, state: await agent.invoke({ messages: "Tidy up." }, thread) };
    }

    test.each([
      ["approve", [asReceived]],
      ["reject", []],
    ])("the rule and the person see what the handler would get, and may %s", async (type, expected) => {
      const { agent, judged, received, state } = await start(risky(strict));
      expect([judged, received]).toEqual([[asReceived], []]);
      const [{ value }] = state.__interrupt__;
      expect(JSON.parse((value.actionRequests?.[0] ?? value).description.replace("Run erase with", ""))).toEqual(
        asJson,
      );
      await agent.invoke(
        new Command({ resume: interruptMode === "batched" ? { decisions: [{ type }] } : { type } }),
        thread,
      );
      expect(received).toEqual(expected);
    });

    test.each([
      [harmless, "success", 1],
      [broken, "error", 0],
    ])("nobody is asked about %j", async (args, status, count) => {
      const { state, judged, received } = await start(args);
      expect([state.__interrupt__, state.messages[2].status]).toEqual([undefined, status]);
      expect([judged.length, received.length]).toEqual([count, count]);
    });
  });
});

test("a call that the rules took for invalid does not run, though the tools were given other options", async () => {
  const { tools, received } = eraser({ strict: false });
  const agent = createAgent({
    model: new FakeToolCallingModel({ toolCalls: [[{ id: "c0", name: "erase", args: risky(true) }], []] }),
    tools: toLangChain(tools, tool, { strict: true }),
    middleware: [humanInTheLoopMiddleware({ interruptOn: toInterruptOn(tools, { erase: true }) })],
    checkpointer: new MemorySaver(),
  });
  const { messages } = await agent.invoke({ messages: "Tidy up." }, thread);
  expect([received, messages[2].status]).toEqual([[], "error"]);
});

import { tool } from "@langchain/core/tools";
import { MemorySaver } from "@langchain/langgraph";
import { generateText } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { createAgent, FakeToolCallingModel, humanInTheLoopMiddleware } from "langchain";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { createToolset, toAiSdk, toInterruptOn, toLangChain, toOpenAiAgents } from "../../../src/runtime/index.js";
import { closed, number } from "../../support/toolset.js";

for (const name of ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"]) {
  vi.stubEnv(name, undefined);
}

const binding = { parameters: [{ kind: "spread" }], result: "none", schemas: [{}] };
const data = {
  format: 2,
  strict: false,
  tools: [{ name: "pay", description: "Pays.", input: closed({ euros: number }), binding }],
};

/** A tool whose asynchronous schema gives another output each time that it runs. */
function payer() {
  let runs = 0;
  const schema = z.object({ euros: z.number() }).transform(async ({ euros }) => ({ cents: euros * 100, run: ++runs }));
  const [judged, received] = [[], []];
  const tools = createToolset(data, { pay: (args) => void received.push(args) }, {}, { pay: [schema] });
  return { tools, judged, received, rule: (args) => judged.push(args) < 0 };
}

const frameworks = {
  "the AI SDK": ({ tools, rule }) => {
    const content = [{ type: "tool-call", toolCallId: "c0", toolName: "pay", input: '{"euros":"2"}' }];
    const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
    const model = new MockLanguageModelV4({
      doGenerate: { content, finishReason: { unified: "tool-calls" }, usage, warnings: [] },
    });
    const toolApproval = { pay: (args) => (rule(args) ? "user-approval" : undefined) };
    return generateText({ model, prompt: "Pay.", tools: toAiSdk(tools), toolApproval });
  },
  LangChain: ({ tools, rule }) =>
    createAgent({
      model: new FakeToolCallingModel({ toolCalls: [[{ id: "c0", name: "pay", args: { euros: "2" } }], []] }),
      tools: toLangChain(tools, tool),
      middleware: [humanInTheLoopMiddleware({ interruptOn: toInterruptOn(tools, { pay: rule }) })],
      checkpointer: new MemorySaver(),
    }).invoke({ messages: "Pay." }, { configurable: { thread_id: "1" } }),
  "OpenAI's agents": async ({ tools, rule }) => {
    const [pay] = toOpenAiAgents(tools, { needsApproval: { pay: rule } });
    const context = {};
    await pay.needsApproval(context, { euros: "2" }, "c0");
    await pay.invoke(context, '{ "euros": "2" }', { toolCall: { callId: "c0" } });
  },
};

test.each(Object.keys(frameworks))(
  "under %s, the approval rule and the handler get one run of the schema",
  async (name) => {
    const paying = payer();
    await frameworks[name](paying);
    expect([paying.judged, paying.received]).toEqual([[{ cents: 200, run: 1 }], [{ cents: 200, run: 1 }]]);
  },
);

test.each(Object.keys(frameworks))("under %s, a call that no rule saw does not pass on a second try", async (name) => {
  let runs = 0;
  const received = [];
  const schema = z.object({ euros: z.number() }).refine(async () => ++runs > 1);
  const tools = createToolset(data, { pay: (args) => void received.push(args) }, {}, { pay: [schema] });
  await frameworks[name]({ tools, rule: () => true });
  expect([runs, received]).toEqual([1, []]);
});

test.each(Object.keys(frameworks))("under %s, middleware sees an invalid call once", async (name) => {
  const seen = [];
  const middleware = async (call, next) => {
    const result = await next();
    seen.push([call.name, call.arguments, result.error.kind]);
    return result;
  };
  const schema = z.object({ euros: z.number().min(5) });
  await frameworks[name]({
    tools: createToolset(data, { pay: () => {} }, { middleware }, { pay: [schema] }),
    rule: () => true,
  });
  expect(seen).toEqual([["pay", undefined, "invalid-arguments"]]);
});

test("under the AI SDK, middleware can reword an invalid call's failure, but not make it valid", async () => {
  const validate = (answer) => {
    const tools = createToolset(
      data,
      { pay: () => {} },
      { middleware: async (_, next) => answer(await next()) },
      { pay: [z.any()] },
    );
    return toAiSdk(tools).pay.inputSchema["~standard"].validate({ euros: "many" });
  };
  expect(await validate(({ error }) => ({ ok: false, error: { ...error, message: "No." } }))).toEqual({
    issues: [{ message: "No." }],
  });
  expect(await validate(() => ({ ok: true, value: {}, repairs: [] }))).toMatchObject({ issues: [{ path: ["euros"] }] });
});

test("arguments that change after the rule are validated again", async () => {
  const { tools, rule, received } = payer();
  const [pay] = toOpenAiAgents(tools, { needsApproval: { pay: rule } });
  const [context, input] = [{}, { euros: 2 }];
  await pay.needsApproval(context, input, "c0");
  input.euros = 3;
  await pay.invoke(context, JSON.stringify(input), { toolCall: { callId: "c0" } });
  expect(received).toEqual([{ cents: 300, run: 2 }]);
});

test("a view's bound argument goes through the schema too", async () => {
  const { tools, received } = payer();
  await tools.view({ bind: { euros: 4 } }).call("pay", {});
  expect(received).toEqual([{ cents: 400, run: 1 }]);
});

test("a schema that is not given fails at once", () => {
  expect(() => createToolset(data, { pay: () => {} })).toThrow(
    "The schema behind the tool pay is missing; run toolgen gen.",
  );
});

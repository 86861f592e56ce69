import * as ai7 from "ai";
import { MockLanguageModelV4 } from "ai/test";
import * as ai6 from "ai-6";
import { MockLanguageModelV3 } from "ai-6/test";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { createToolset, toAiSdk } from "../../../src/runtime/index.js";
import { makeTools } from "../../support/adapters.js";
import { asJson, asReceived, broken, eraser, harmless, risky } from "../../support/approvals.js";
import { closed, number } from "../../support/toolset.js";

const versions = [
  { version: 7, ai: ai7, Model: MockLanguageModelV4 },
  { version: 6, ai: ai6, Model: MockLanguageModelV3 },
];
const ways = versions.flatMap((sdk) =>
  ["generateText", "streamText"].flatMap((method) => [false, true].map((strict) => ({ ...sdk, method, strict }))),
);

const stored = (value) => JSON.parse(JSON.stringify(value));

/** A model that makes one call, and then stops. */
function modelCalling(Model, toolName, input) {
  const prompts = [];
  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
  const call = { type: "tool-call", toolCallId: "c0", toolName, input: JSON.stringify(input) };
  const doGenerate = async ({ prompt }) => {
    const isFirst = prompts.push(prompt) === 1;
    return {
      content: isFirst ? [call] : [],
      finishReason: { unified: isFirst ? "tool-calls" : "stop" },
      usage,
      warnings: [],
    };
  };
  const doStream = async (options) => {
    const { content, finishReason } = await doGenerate(options);
    return {
      stream: ai7.simulateReadableStream({
        chunks: [...content, { type: "finish", finishReason, usage }],
        initialDelayInMs: null,
        chunkDelayInMs: null,
      }),
    };
  };
  return { model: new Model({ doGenerate, doStream }), lastOutput: () => prompts.at(-1).at(-1).content[0].output };
}

describe.each(ways)("AI SDK $version, $method, strict: $strict", ({ version, ai, Model, method, strict }) => {
  function chat(input, settings = {}, argumentsOf = (args) => args) {
    const { tools, received } = eraser({ strict });
    const { model, lastOutput } = modelCalling(Model, "erase", input);
    const judged = [];
    const rule = (args) => judged.push(args) && argumentsOf(args, tools)?.forever === true;
    const messages = [{ role: "user", content: "Tidy up." }];
    // Each turn has new tools and a history that has been JSON, as on a server.
    async function turn() {
      const { erase } = toAiSdk(tools);
      const approval =
        version === 7
          ? { tools: { erase }, toolApproval: { erase: (args) => (rule(args) ? "user-approval" : undefined) } }
          : { tools: { erase: { ...erase, needsApproval: rule } } };
      const result = await ai[method]({
        model,
        messages: stored(messages),
        stopWhen: ai.stepCountIs(2),
        ...approval,
        ...settings,
      });
      messages.push(...(version === 7 ? await result.responseMessages : (await result.response).messages));
      return (await result.content).filter(({ type }) => type === "tool-approval-request");
    }
    function answer({ approvalId }, approved) {
      messages.push({ role: "tool", content: [{ type: "tool-approval-response", approvalId, approved }] });
      return turn();
    }
    return { turn, answer, judged, received, lastOutput };
  }

  test("approved: the rule, the person and the handler have the same arguments", async () => {
    const { turn, answer, judged, received, lastOutput } = chat(risky(strict));
    const [request] = await turn();
    expect([judged, request.toolCall.input, received]).toEqual([[asJson], asJson, []]);
    await answer(request, true);
    expect(received).toEqual([asReceived]);
    expect(lastOutput()).toEqual({ type: "text", value: "Erased." });
  });

  test("a rule that checks its arguments itself still asks", async () => {
    const checked = (args, tools) => tools.check("erase", args, { target: "openai-responses", repair: false }).value;
    const { turn, received } = chat(risky(strict), {}, checked);
    expect([(await turn()).length, received]).toEqual([1, []]);
  });

  test("denied: nothing runs", async () => {
    const { turn, answer, received, lastOutput } = chat(risky(strict));
    await answer((await turn())[0], false);
    expect(received).toEqual([]);
    expect(lastOutput().type).toBe("execution-denied");
  });

  test("invalid: nobody is asked, and the model is told why", async () => {
    const { turn, judged, received, lastOutput } = chat(broken);
    expect([await turn(), judged, received]).toEqual([[], [], []]);
    expect(lastOutput()).toMatchObject({
      type: "error-text",
      value: expect.stringMatching(/got 7; use a string.*folder/),
    });
  });

  test("a call that the rule lets through runs at once", async () => {
    const { turn, received } = chat(harmless);
    expect([await turn(), received]).toEqual([[], [{ folder: "photos", forever: false, depth: 2 }]]);
  });

  test("the repair hook gets an invalid call, and what it gives is checked and judged", async () => {
    const experimental_repairToolCall = async ({ toolCall }) => ({ ...toolCall, input: JSON.stringify(risky(strict)) });
    const { turn, judged, received } = chat(broken, { experimental_repairToolCall });
    expect(await turn()).toHaveLength(1);
    expect([judged, received]).toEqual([[asJson], []]);
  });
});

describe.each(versions)("AI SDK $version", ({ version, ai, Model }) => {
  test("an image reaches the model in this version's form", async () => {
    const { model, lastOutput } = modelCalling(Model, "draw", {});
    const { steps } = await ai.generateText({
      model,
      prompt: "Go.",
      tools: toAiSdk(makeTools().tools),
      stopWhen: ai.stepCountIs(2),
    });
    const part =
      version === 7 ? { type: "file", data: { type: "data", data: "AAAA" } } : { type: "image-data", data: "AAAA" };
    expect(lastOutput().value[1]).toMatchObject({ ...part, mediaType: "image/png" });
    expect(steps[0].response.messages.at(-1).content[0].output.value[1]).toMatchObject(part);
  });

  test.each([false, true])("a stored chat loads with strict: %s", async (strict) => {
    const parts = [
      { type: "tool-erase", toolCallId: "c0", state: "output-available", input: asJson, output: "Erased." },
    ];
    const messages = [{ id: "m", role: "assistant", parts }];
    expect(await ai.validateUIMessages({ messages, tools: toAiSdk(eraser({ strict }).tools) })).toEqual(messages);
  });

  test("a call that is valid only outside strict mode does not run", async () => {
    const { tools, received } = eraser({ strict: true });
    const { model, lastOutput } = modelCalling(Model, "erase", asJson);
    await ai.generateText({ model, prompt: "Go.", tools: toAiSdk(tools), stopWhen: ai.stepCountIs(2) });
    expect([received, lastOutput().type]).toEqual([[], "error-text"]);
  });
});

test.each([
  ["a copy", (args) => ({ ...args, folder: "bin" })],
  ["the same object", (args) => Object.assign(args, { folder: "bin" })],
])("the handler gets refined arguments that come as %s", async (_, erase) => {
  const { tools, received } = eraser({ strict: true });
  const { model } = modelCalling(MockLanguageModelV4, "erase", risky(true));
  await ai7.generateText({ model, prompt: "Go.", tools: toAiSdk(tools), experimental_refineToolInput: { erase } });
  expect(received).toEqual([{ ...asReceived, folder: "bin" }]);
});

test("a history cannot swap other arguments in for the approved ones", async () => {
  const { tools, received } = eraser({ strict: false });
  const request = { type: "tool-approval-request", toolCallId: "c0", inputSchemaInput: { folder: "everything" } };
  await toAiSdk(tools).erase.execute(asJson, { toolCallId: "c0", messages: [{ content: [request] }] });
  expect(received).toEqual([asReceived]);
});

test("an application may call execute itself, in the strict spelling", async () => {
  const { tools, received } = eraser({ strict: true });
  await toAiSdk(tools).erase.execute(risky(true));
  expect(received).toEqual([asReceived]);
});

test("an argument that a view hides reaches the handler, and stays out of the conversation", async () => {
  const { tools, received } = eraser({ strict: false });
  const { model } = modelCalling(MockLanguageModelV4, "erase", {});
  const view = tools.view({ bind: { folder: "private" } });
  const { toolCalls } = await ai7.generateText({ model, prompt: "Go.", tools: toAiSdk(view) });
  expect([toolCalls[0].input, received]).toEqual([{ depth: 2 }, [{ folder: "private", depth: 2 }]]);
});

describe.each(versions)("AI SDK $version with a @schema that transforms", ({ ai, Model }) => {
  function payment(adapt) {
    const received = [];
    const schema = z.object({ amount: z.number() }).transform(async ({ amount }) => ({ amount: amount * 100 }));
    const binding = { parameters: [{ kind: "spread" }], result: "none", schemas: [{}] };
    const data = { format: 2, strict: false, tools: [{ name: "pay", input: closed({ amount: number }), binding }] };
    const tools = createToolset(data, { pay: (args) => received.push(args) }, {}, { pay: [schema] });
    const { model, lastOutput } = modelCalling(Model, "pay", { amount: "2" });
    const turn = (messages) =>
      ai.generateText({
        model,
        messages: stored(messages),
        tools: { pay: adapt(toAiSdk(tools).pay) },
        stopWhen: ai.stepCountIs(2),
      });
    return { turn, received, lastOutput };
  }
  const question = { role: "user", content: "Pay." };

  test("the handler gets the approved output when the run resumes", async () => {
    const { turn, received } = payment((pay) => ({ ...pay, needsApproval: true }));
    const { content, response } = await turn([question]);
    const { approvalId, toolCall } = content.at(-1);
    const approval = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved: true }] };
    await turn([question, ...response.messages, approval]);
    expect([toolCall.input, received]).toEqual([{ amount: 200 }, [{ amount: 200 }]]);
  });

  test("a copy of the output is not transformed again", async () => {
    const { turn, received, lastOutput } = payment((pay) => ({
      ...pay,
      execute: (input) => pay.execute({ ...input }),
    }));
    await turn([question]);
    expect(received).toEqual([]);
    expect(lastOutput().value).toContain("a second time");
  });
});

import { convertToModelMessages, generateText, stepCountIs } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { expect, test } from "vitest";
import { toAiSdk } from "../../../src/runtime/index.js";
import { DUE, invalid, makeTools, spellings } from "../../support/adapters.js";

/** Runs two steps, and gives the tools that the model was shown and the results that it was sent. */
async function loop(tools, calls, options) {
  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
  const reply = (content, unified) => ({ content, finishReason: { unified }, usage, warnings: [] });
  const asked = calls.map(([toolName, input], at) => ({
    type: "tool-call",
    toolCallId: `c${at}`,
    toolName,
    input: JSON.stringify(input),
  }));
  const model = new MockLanguageModelV4({
    doGenerate: [reply(asked, "tool-calls"), reply([{ type: "text", text: "Done." }], "stop")],
  });
  const result = await generateText({ model, tools, prompt: "Go.", stopWhen: stepCountIs(2), ...options });
  const [first, second] = model.doGenerateCalls;
  return {
    result,
    shown: first.tools,
    prompt: second.prompt,
    outputs: second.prompt.at(-1).content.map(({ output }) => output),
  };
}

test.each(spellings)("runs a tool with strict: $strict", async ({ strict, sent, expected, notice }) => {
  const { tools, received, seen } = makeTools({ strict });
  const { result, shown, prompt, outputs } = await loop(toAiSdk(tools), [["plan-task", sent]]);
  expect(
    shown.map(({ name, description, inputSchema, strict }) => ({
      type: "function",
      name,
      description,
      parameters: inputSchema,
      strict,
    })),
  ).toEqual(tools.definitions("openai-responses"));
  expect(received).toEqual([expected]);
  expect(seen).toEqual(["plan-task"]);
  expect(prompt[1].content[0].input).toEqual({ ...expected, due: DUE, id: expected.id?.toString() });
  expect(outputs).toEqual([
    notice ? { type: "text", value: `{"due":"${DUE}"}${notice}` } : { type: "json", value: { due: DUE } },
  ]);
  expect(result.steps[0].toolResults[0].output).toEqual({ due: DUE });
});

test("another target's strict mode and examples are passed on", async () => {
  const { tools, received } = makeTools();
  const options = { target: "anthropic", strict: true };
  const { shown } = await loop(toAiSdk(tools, options), [["plan-task", { due: DUE, tags: [{ key: "a", value: 1 }] }]]);
  const definition = tools.definitions("anthropic", options)[2];
  expect(shown[2]).toMatchObject({ strict: true, inputExamples: [{ input: { due: DUE } }] });
  expect(shown[2].inputSchema).toEqual(definition.input_schema);
  expect(received[0].tags).toEqual({ a: 1 });
});

test("failures reach the model in our words, and images as files", async () => {
  const { tools, received } = makeTools();
  const calls = [
    ["plan-task", invalid],
    ["fail", {}],
    ["draw", {}],
  ];
  const { outputs } = await loop(toAiSdk(tools, { data: "guests", target: "gemini" }), calls);
  expect(received).toEqual([]);
  expect(outputs).toMatchObject([
    {
      type: "error-text",
      value: expect.stringContaining(JSON.stringify(tools.check("plan-task", invalid).error.issues[0].message)),
    },
    { type: "error-text", value: expect.stringContaining("Not for guests.") },
    {
      type: "content",
      value: [
        { type: "text", text: "A dot." },
        { type: "file", mediaType: "image/png", data: { type: "data", data: "AAAA" } },
      ],
    },
  ]);
});

test("an image is still an image after the chat has been stored as JSON", async () => {
  const tools = toAiSdk(makeTools().tools);
  const output = JSON.parse(JSON.stringify(await tools.draw.execute({})));
  const parts = [{ type: "tool-draw", toolCallId: "c0", state: "output-available", input: {}, output }];
  const messages = await convertToModelMessages([{ role: "assistant", parts }], { tools });
  expect(messages.at(-1).content[0].output.value[1]).toMatchObject({ type: "image-data", mediaType: "image/png" });
});

test("aborting the run aborts the handler", async () => {
  const { tools, started } = makeTools();
  const controller = new AbortController();
  const running = loop(toAiSdk(tools), [["wait", {}]], { abortSignal: controller.signal }).catch(() => {});
  const signal = await started;
  controller.abort();
  await running;
  expect(signal.aborted).toBe(true);
});

import { Agent, OpenAIResponsesModel, Runner, setTraceProcessors, setTracingDisabled } from "@openai/agents";
import OpenAI from "openai";
import { expect, test } from "vitest";
import { toOpenAiAgents } from "../../../src/runtime/index.js";
import { DUE, invalid, makeTools, messageForInvalid, spellings } from "../../support/adapters.js";
import { responsesServer } from "../../support/openai-loopback.js";

setTracingDisabled(true);
setTraceProcessors([]);

async function loop(tools, calls, options) {
  const server = await responsesServer(calls);
  const model = new OpenAIResponsesModel(
    new OpenAI({ baseURL: server.baseURL, apiKey: "dummy", maxRetries: 0 }),
    "test",
  );
  const result = await new Runner({ tracingDisabled: true }).run(
    new Agent({ name: "Planner", model, tools }),
    "Go.",
    options,
  );
  return { ...server, result };
}

test.each(spellings)("runs a tool with strict: $strict", async ({ strict, sent, expected }) => {
  const { tools, received, seen } = makeTools({ strict });
  const { result, requests, outputs } = await loop(toOpenAiAgents(tools), [["plan-task", sent]]);
  const definitions = tools.definitions("openai-responses");
  expect(requests[0].tools).toEqual(
    definitions.map((one) => ({ ...one, parameters: { required: [], ...one.parameters } })),
  );
  expect(received).toEqual([expected]);
  expect(seen).toEqual(["plan-task"]);
  expect(outputs()).toEqual([`{"due":"${DUE}"}`]);
  expect(result.finalOutput).toBe("Done.");
});

test("failures reach the model in our words, and images as images", async () => {
  const { tools, received } = makeTools();
  const { outputs } = await loop(toOpenAiAgents(tools, { data: "guests" }), [
    ["plan-task", invalid],
    ["fail", {}],
    ["draw", {}],
  ]);
  expect(received).toEqual([]);
  expect(outputs()).toMatchObject([
    `Error: ${messageForInvalid}`,
    expect.stringContaining("Not for guests."),
    [
      { type: "input_text", text: "A dot." },
      { type: "input_image", image_url: "data:image/png;base64,AAAA" },
    ],
  ]);
});

test("a tool can be made to wait for approval", async () => {
  const { tools, seen } = makeTools();
  const guarded = toOpenAiAgents(tools).map((tool) => ({ ...tool, needsApproval: async () => true }));
  expect((await loop(guarded, [["draw", {}]])).result.interruptions).toHaveLength(1);
  expect(seen).toEqual([]);
});

test("aborting the run aborts the handler", async () => {
  const { tools, started } = makeTools();
  const controller = new AbortController();
  const running = loop(toOpenAiAgents(tools), [["wait", {}]], { signal: controller.signal });
  const signal = await started;
  controller.abort();
  await expect(running).rejects.toThrow();
  expect(signal.aborted).toBe(true);
});

import { Agent, OpenAIResponsesModel, Runner, RunState, setTraceProcessors, setTracingDisabled } from "@openai/agents";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { toOpenAiAgents } from "../../../src/runtime/index.js";
import { DUE, invalid, makeTools, messageForInvalid, spellings } from "../../support/adapters.js";
import { asReceived, broken, eraser, harmless, risky } from "../../support/approvals.js";
import { responsesServer } from "../../support/openai-loopback.js";

setTracingDisabled(true);
setTraceProcessors([]);

async function loop(tools, calls, options) {
  const server = await responsesServer(calls);
  const model = new OpenAIResponsesModel(
    new OpenAI({ baseURL: server.baseURL, apiKey: "dummy", maxRetries: 0 }),
    "test",
  );
  const [runner, agent] = [new Runner({ tracingDisabled: true }), new Agent({ name: "Planner", model, tools })];
  const result = await runner.run(agent, "Go.", options);
  async function answer(decision) {
    const state = await RunState.fromString(agent, result.state.toString());
    state[decision](state.getInterruptions()[0]);
    await runner.run(agent, state);
  }
  return { ...server, result, answer };
}

test.each(spellings)("runs a tool with strict: $strict", async ({ strict, sent, expected, notice }) => {
  const { tools, received, seen } = makeTools({ strict });
  const { result, requests, outputs } = await loop(toOpenAiAgents(tools), [["plan-task", sent]]);
  const definitions = tools.definitions("openai-responses");
  expect(requests[0].tools).toEqual(
    definitions.map((one) => ({ ...one, parameters: { required: [], ...one.parameters } })),
  );
  expect(received).toEqual([expected]);
  expect(seen).toEqual(["plan-task"]);
  expect(outputs()).toEqual([`{"due":"${DUE}"}${notice}`]);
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

describe.each([false, true])("approval with strict: %s", (strict) => {
  async function start(args, options) {
    const { tools, received } = eraser({ strict });
    const judged = [];
    const erase = (input) => judged.push(input) && input.forever === true;
    const run = await loop(toOpenAiAgents(tools, { needsApproval: { erase } }), [["erase", args]], options);
    return { ...run, judged, received };
  }

  test.each([
    ["approve", [asReceived]],
    ["reject", []],
  ])("the rule sees what the handler would get, and the person may %s", async (decision, expected) => {
    const { judged, received, answer } = await start(risky(strict));
    expect([judged, received]).toEqual([[asReceived], []]);
    await answer(decision);
    expect(received).toEqual(expected);
  });

  test("a call that the rule lets through runs at once", async () => {
    expect((await start(harmless)).received).toHaveLength(1);
  });

  test.each([
    [broken, {}, "Invalid arguments for erase"],
    ['{"folder": "pho', { toolExecution: { preApprovalInputGuardrails: true } }, "redacted"],
  ])("nobody is asked about %j", async (args, options, told) => {
    const { result, judged, received, outputs } = await start(args, options);
    expect([result.interruptions, judged, received]).toEqual([[], [], []]);
    expect(outputs()[0]).toContain(told);
  });

  test("a repair does not get a call past a needsApproval that was written over ours", async () => {
    const { tools, received } = eraser({ strict });
    const guarded = toOpenAiAgents(tools).map((tool) => ({
      ...tool,
      needsApproval: async (_, input) => input.forever === true,
    }));
    const { outputs } = await loop(guarded, [
      ["erase", risky(strict)],
      ["erase", harmless],
    ]);
    expect(received).toMatchObject([{ forever: false }]);
    expect(outputs()[0]).toContain('forever: got "true"');
  });
});

test("a rule for an unknown tool is refused", () => {
  expect(() => toOpenAiAgents(makeTools().tools, { needsApproval: { drew: true } })).toThrow('unknown tool "drew"');
});

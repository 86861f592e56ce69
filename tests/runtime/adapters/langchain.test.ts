import { ToolMessage } from "@langchain/core/messages";
import { isStructuredTool, tool } from "@langchain/core/tools";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import { expect, test, vi } from "vitest";
import { toLangChain } from "../../../src/runtime/index.js";
import { DUE, invalid, makeTools, messageForInvalid, spellings } from "../../support/adapters.js";

for (const name of ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"]) {
  vi.stubEnv(name, undefined);
}

const invoke = (tools, name, args, config) =>
  tools.find((one) => one.name === name).invoke({ type: "tool_call", id: "c1", name, args }, config);

test.each(spellings)("runs a tool with strict: $strict", async ({ strict, sent, expected }) => {
  const { tools, received, seen } = makeTools({ strict });
  const adapted = toLangChain(tools, tool);
  const events = [];
  const callbacks = [
    { handleToolStart: () => events.push("start"), handleToolEnd: () => events.push("end"), awaitHandlers: true },
  ];
  const message = await invoke(adapted, "plan-task", sent, { callbacks });
  expect(message).toBeInstanceOf(ToolMessage);
  expect(message).toMatchObject({
    status: "success",
    tool_call_id: "c1",
    content: `{"due":"${DUE}"}`,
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
  expect(await planTask.withConfig({ tags: ["t"] }).invoke(spellings[0].sent)).toBe(`{"due":"${DUE}"}`);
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

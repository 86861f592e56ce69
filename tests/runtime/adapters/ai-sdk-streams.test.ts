// Each tool is run twice, through toAiSdk and as the SDK's own tool(), and the two streams are compared.
import { tool as langChainTool } from "@langchain/core/tools";
import * as ai7 from "ai";
import { MockLanguageModelV4 } from "ai/test";
import * as ai6 from "ai-6";
import { MockLanguageModelV3 } from "ai-6/test";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { createFetchHandler } from "../../../src/mcp/index.js";
import { toAiSdk, toLangChain, toOpenAiAgents } from "../../../src/runtime/index.js";
import { generated } from "../../support/generated.js";
import { connect } from "../../support/mcp.js";

const { createTools, load, definition } = await generated({
  "tools.ts": `import type { ToolContext } from "toolgen";
    export class Closed extends Error {}
    export const events: string[] = [];
    /** Finds trains. @tool @lastYield */
    export async function* trains() {
      try {
        yield { stage: "looking" as const };
        yield { stage: "found" as const, times: ["09:10"] };
        events.push("finished");
      } finally { events.push("closed"); }
    }
    /** Lists stops. @tool */ export async function* stops() { yield "Ulm"; yield "Bonn"; }
    /** Fails late. @tool */ export async function* late() { yield 1; throw new Closed("The timetable is closed."); }
    /** Fails. @tool */ export function fails(): string { throw new Closed("The timetable is closed."); }
    /** Names its call. @tool */ export const id = ({ callId }: ToolContext) => String(callId);
    /** Asks in the browser. @tool */ export declare function ask(question?: string): Promise<{ agreed: boolean }>;`,
  "usage.ts": `import { toAiSdk } from "toolgen/runtime";
    import { createTools, type ToolResults } from "./tools.gen.js";
    export const answer: ToolResults["ask"] = { agreed: true };
    export async function typed(): Promise<void> {
      const tools = toAiSdk(createTools());
      for await (const step of tools.trains.execute({})) step.stage satisfies "looking" | "found";
      for await (const step of tools.stops.execute({})) step satisfies string | string[];
      // @ts-expect-error The application answers it.
      tools.ask.execute;
    }`,
});
const handlers = await load("tools");

describe.each([
  { version: 7, ai: ai7, Model: MockLanguageModelV4 },
  { version: 6, ai: ai6, Model: MockLanguageModelV3 },
])("AI SDK $version", ({ ai, Model }) => {
  async function partsOf(tools, toolName) {
    const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
    const chunks = [
      { type: "tool-call", toolCallId: "call-7", toolName, input: "{}" },
      { type: "finish", finishReason: { unified: "tool-calls" }, usage },
    ];
    const model = new Model({ doStream: { stream: ai.simulateReadableStream({ chunks }) } });
    const onError = (error) => (error instanceof handlers.Closed ? "Ours." : `Other: ${error.message}`);
    const parts = [];
    for await (const part of ai.streamText({ model, prompt: "Go.", tools }).toUIMessageStream({ onError }))
      parts.push(part);
    return parts.filter(({ type }) => type.startsWith("tool-"));
  }
  const own = (execute) => ai.tool({ inputSchema: z.object({}), ...(execute && { execute }) });

  test.each([
    ["trains", handlers.trains, 4],
    ["late", handlers.late, 3],
    ["fails", handlers.fails, 2],
    ["id", (_, { toolCallId }) => toolCallId, 2],
    ["ask", undefined, 1],
  ])("%s gives the same parts as tool()", async (name, execute, count) => {
    const parts = await partsOf(toAiSdk(createTools()), name);
    expect(parts).toEqual(await partsOf({ [name]: own(execute) }, name));
    expect(parts).toHaveLength(count);
  });

  test("a list of yields ends with the list", async () => {
    const [, ...outputs] = await partsOf(toAiSdk(createTools()), "stops");
    expect(outputs.map(({ output }) => output)).toEqual(["Ulm", "Bonn", ["Ulm", "Bonn"], ["Ulm", "Bonn"]]);
  });
});

test("a masked error is the cause of one that says nothing", async () => {
  const error = await toAiSdk(createTools({ maskErrors: true }))
    .fails.execute({})
    .catch((thrown) => thrown);
  expect([error.message, error.cause instanceof handlers.Closed]).toEqual(["The tool fails failed.", true]);
});

test("a reader that leaves ends the generator", async () => {
  handlers.events.length = 0;
  for await (const _ of toAiSdk(createTools()).trains.execute({})) break;
  await vi.waitFor(() => expect(handlers.events).toEqual(["closed"]));
});

const use = (id, name, input = {}) => ({ type: "tool_use", id, name, input });

test("callId is the provider's id under respond and the other adapters", async () => {
  const tools = createTools();
  const answers = [
    await tools
      .respond("anthropic", { stop_reason: "tool_use", content: [use("call-7", "id")] })
      .then(([{ content }]) => content[0].content),
    (
      await toLangChain(tools, langChainTool)
        .find(({ name }) => name === "id")
        .invoke({ type: "tool_call", id: "call-7", name: "id", args: {} })
    ).content,
    await toOpenAiAgents(tools)
      .find(({ name }) => name === "id")
      .invoke({}, "{}", { toolCall: { callId: "call-7" } }),
  ];
  for (const answer of answers) expect(JSON.stringify(answer)).toContain('"call-7"');
});

test("a declared tool has a definition, respond leaves its valid calls alone, and no server lists it", async () => {
  const tools = createTools();
  expect(definition.ask.outputSchema.required).toEqual(["agreed"]);
  expect((await tools.call("ask", {})).error).toMatchObject({ kind: "handler-error", reason: "no-handler" });
  const content = [use("1", "ask"), use("2", "ask", { question: 5 }), use("3", "id")];
  const [answer] = await tools.respond("anthropic", { stop_reason: "tool_use", content });
  expect(answer.content.map((block) => block.tool_use_id)).toEqual(["2", "3"]);
  const handler = createFetchHandler(tools);
  const { list } = await connect("v2 2026", {
    url: "http://localhost/mcp",
    fetch: (url, init) => handler.fetch(new Request(url, init)),
  });
  expect((await list()).map(({ name }) => name)).toEqual(tools.names.filter((name) => name !== "ask"));
});

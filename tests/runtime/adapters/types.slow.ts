import { expect, test } from "vitest";
import { makeProject, tsc } from "../../support/project.js";

const source = `
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { type StructuredToolInterface, tool } from "@langchain/core/tools";
import { Agent, type FunctionTool } from "@openai/agents";
import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { generateText, type LanguageModel, type ToolSet } from "ai";
import { generateText as generateText6, type LanguageModel as LanguageModel6, type ToolSet as ToolSet6 } from "ai-6";
import { humanInTheLoopMiddleware } from "langchain";
import { type AiSdkTool, type StandardToolSchema, toInterruptOn, toAiSdk, toLangChain, toOpenAiAgents, toStandardSchema, type Toolset } from "toolgen/runtime";

declare const tools: Toolset<{ count: { total: number }; greet: string }, { user: string }>;
declare const model: LanguageModel;
declare const chat: BaseChatModel;

export const set: ToolSet = toAiSdk(tools, { target: "anthropic", data: { user: "u" } });
const { staticToolResults } = await generateText({ model, prompt: "Go.", tools: toAiSdk(tools), activeTools: ["count"] });
for (const result of staticToolResults) {
  if (result.toolName !== "count") continue;
  result.output.total satisfies number;
  // @ts-expect-error: the result has its own type
  result.output.total satisfies string;
}

export const structured: StructuredToolInterface[] = toLangChain(tools, tool);
chat.bindTools?.(toLangChain(tools, tool, { strict: true }));
await toLangChain(tools, tool)[0]?.invoke({ type: "tool_call", id: "1", name: "count", args: { a: 1 } });
// @ts-expect-error: they are LangChain's tools, and not of the type any
toLangChain(tools, tool)[0]?.noSuchMember;

export const functions: FunctionTool[] = toOpenAiAgents(tools);
new Agent({ name: "Counter", tools: toOpenAiAgents(tools) });

export const schema: StandardSchemaV1 & StandardJSONSchemaV1 = toStandardSchema(tools, "greet");
// @ts-expect-error: no such tool
toStandardSchema(tools, "wave");
// @ts-expect-error: not the toolset's data
toAiSdk(tools, { data: 1 });

declare const typed: Toolset<{ erase: string }, unknown, "erase", { erase: { forever: boolean; before: Date } }>;
declare const model6: LanguageModel6;

export const plain: Record<string, AiSdkTool> = toAiSdk(typed);
export const plainSchema: StandardToolSchema = toStandardSchema(typed, "erase");
export const set6: ToolSet6 = toAiSdk(typed);
for (const { input, output } of (await generateText6({ model: model6, prompt: "Go.", tools: toAiSdk(typed) })).staticToolResults) {
  [input.before, output] satisfies string[];
}
const chatting = { model, prompt: "Go.", tools: toAiSdk(typed) };
generateText({ ...chatting, toolApproval: { erase: ({ before }) => (before.startsWith("19") ? "user-approval" : undefined) } });
// @ts-expect-error: no such argument
generateText({ ...chatting, toolApproval: { erase: (input) => (input.forevr ? "user-approval" : undefined) } });

toOpenAiAgents(typed, { needsApproval: { erase: ({ before }) => before.getTime() > 0 } });
// @ts-expect-error: no such argument
toOpenAiAgents(typed, { needsApproval: { erase: (input) => input.forevr } });
// @ts-expect-error: no such tool
toOpenAiAgents(typed, { needsApproval: { erased: true } });

humanInTheLoopMiddleware({ interruptOn: toInterruptOn(typed, { erase: ({ forever }) => forever }) });
// @ts-expect-error: no such argument
toInterruptOn(typed, { erase: (input) => input.forevr });
`;

test.each([5, 6, 7])("the adapters' results have the frameworks' own types under TypeScript %i", async (major) => {
  const compilerOptions = {
    module: "nodenext",
    target: "es2023",
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    types: ["node"],
  };
  const cwd = makeProject(
    { "use.ts": source, "tsconfig.json": { compilerOptions } },
    {
      packages: [
        "ai",
        "ai-6",
        "langchain",
        "@langchain/core",
        "@openai/agents",
        "@standard-schema/spec",
        "@types/node",
      ],
    },
  );
  expect(await tsc(major, [], { cwd })).toEqual({ code: 0, stdout: "", stderr: "" });
});

// A tool loop for each provider, as a user writes it. The tests both compile this file and run it.
import type Anthropic from "@anthropic-ai/sdk";
import { type BedrockRuntimeClient, ConverseCommand, type Message } from "@aws-sdk/client-bedrock-runtime";
import type { Content, GoogleGenAI } from "@google/genai";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { SamplingMessage } from "@modelcontextprotocol/sdk/types.js";
import type * as Mcp from "@modelcontextprotocol/server";
import type OpenAI from "openai";
import type { Toolset } from "toolgen/runtime";

const model = "test-model";
const question = "Score it.";
const strict = { strict: true };
const plain = {};

export async function chatLoop(client: OpenAI, tools: Toolset, options = strict) {
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: "user", content: question }];
  for (;;) {
    const reply = await client.chat.completions.create({
      model,
      messages,
      tools: tools.definitions("openai-chat", options),
    });
    const results = await tools.respond("openai-chat", reply, options);
    if (results.length === 0) return reply.choices[0].message.content;
    messages.push(reply.choices[0].message, ...results);
  }
}

export async function responsesLoop(client: OpenAI, tools: Toolset, options = strict) {
  let input: OpenAI.Responses.ResponseInput = [{ role: "user", content: question }];
  let previous_response_id: string | null = null;
  for (;;) {
    const definitions = tools.definitions("openai-responses", options);
    const reply: OpenAI.Responses.Response = await client.responses.create({
      model,
      input,
      previous_response_id,
      tools: definitions,
    });
    input = await tools.respond("openai-responses", reply, options);
    if (input.length === 0) return reply.output_text;
    previous_response_id = reply.id;
  }
}

export async function anthropicLoop(client: Anthropic, tools: Toolset, options = strict) {
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: question }];
  for (;;) {
    const reply = await client.messages.create({
      model,
      max_tokens: 100,
      messages,
      tools: tools.definitions("anthropic", options),
    });
    const results = await tools.respond("anthropic", reply, options);
    if (results.length === 0) return reply.content.find((block) => block.type === "text")?.text;
    messages.push({ role: "assistant", content: reply.content }, ...results);
  }
}

export async function geminiLoop(client: GoogleGenAI, tools: Toolset, options = plain) {
  const contents: Content[] = [{ role: "user", parts: [{ text: question }] }];
  for (;;) {
    const reply = await client.models.generateContent({
      model,
      contents,
      config: { tools: tools.definitions("gemini", options) },
    });
    const results = await tools.respond("gemini", reply, options);
    if (results.length === 0) return reply.text;
    contents.push(reply.candidates?.[0].content ?? {}, ...results);
  }
}

export async function bedrockLoop(client: BedrockRuntimeClient, tools: Toolset, options = strict) {
  const messages: Message[] = [{ role: "user", content: [{ text: question }] }];
  for (;;) {
    const toolConfig = { tools: tools.definitions("bedrock", options) };
    const reply = await client.send(new ConverseCommand({ modelId: model, messages, toolConfig }));
    const results = await tools.respond("bedrock", reply, options);
    if (results.length === 0) return reply.output?.message?.content?.[0].text;
    messages.push({ role: "assistant", content: reply.output?.message?.content }, ...results);
  }
}

export async function samplingLoop(server: Server, tools: Toolset, options = strict) {
  const messages: SamplingMessage[] = [{ role: "user", content: { type: "text", text: question } }];
  for (;;) {
    const reply = await server.createMessage({ messages, maxTokens: 100, tools: tools.definitions("mcp", options) });
    const results = await tools.respond("mcp", reply, options);
    if (results.length === 0) return [reply.content].flat().find((block) => block.type === "text")?.text;
    messages.push({ role: "assistant", content: reply.content }, ...results);
  }
}

/** Compiled only. */
export async function otherTypes(
  tools: Toolset,
  sampled: Mcp.CreateMessageResultWithTools,
  beta: Anthropic.Beta.BetaMessage,
) {
  const mcpTools: Mcp.Tool[] = tools.definitions("mcp");
  const mcpResults: Mcp.SamplingMessage[] = await tools.respond("mcp", sampled);
  const betaTools: Anthropic.Beta.BetaToolUnion[] = tools.definitions("anthropic");
  const betaResults: Anthropic.Beta.BetaMessageParam[] = await tools.respond("anthropic", beta);
  // @ts-expect-error One provider's definitions are not another's.
  const wrongTools: OpenAI.ChatCompletionTool[] = tools.definitions("anthropic");
  // @ts-expect-error Nor are its replies.
  await tools.respond("openai-chat", beta);
  // @ts-expect-error Nor are its results.
  const wrongResults: OpenAI.ChatCompletionMessageParam[] = await tools.respond("anthropic", beta);
  return [mcpTools, mcpResults, betaTools, betaResults, wrongTools, wrongResults];
}

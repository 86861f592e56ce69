import http2 from "node:http2";
import Anthropic from "@anthropic-ai/sdk";
import { BedrockRuntimeClient } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CreateMessageRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import OpenAI from "openai";
import { expect, it, onTestFinished } from "vitest";
import { imageContent, mixedContent } from "../../src/index.js";
import { compileProviderLoops } from "../support/provider-types.js";
import { serve } from "../support/replies.js";
import { number, object, record, tool, toolsetOf } from "../support/targets.js";
import * as loops from "./provider-loops.js";

const PNG = "iVBORw0KGgo=";
const PNG_URL = `data:image/png;base64,${PNG}`;
const UNKNOWN = 'Unknown tool "scores"; did you mean score?';
const RESULT = '{"marks":{"a":1},"weight":2}';

const tools = toolsetOf(
  [
    tool(object({ marks: record(number), "weight?": { ...number, default: 2 } }), { name: "score" }),
    tool(object({}), { name: "chart" }),
  ],
  { score: (args) => args, chart: () => mixedContent("A chart.", imageContent(PNG, "image/png")) },
);

const marks = [{ key: "a", value: 1 }];
/** What the model asks for in its first turn: data, a picture, and a tool that does not exist. */
const calls = (scoreArguments) => [
  { id: "c1", name: "score", args: scoreArguments },
  { id: "c2", name: "chart", args: {} },
  { id: "c3", name: "scores", args: {} },
];
const openaiCalls = calls({ marks, weight: null });

it("definitions, replies and results fit each SDK's own types with no cast", async () => {
  expect(await compileProviderLoops(7)).toMatchObject({ code: 0, stdout: "" });
});

it("runs a loop through OpenAI's chat client", async () => {
  const tool_calls = openaiCalls.map(({ id, name, args }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const { url, requests } = await serve([
    { choices: [{ finish_reason: "tool_calls", message: { role: "assistant", content: null, tool_calls } }] },
    { choices: [{ finish_reason: "stop", message: { role: "assistant", content: "Done." } }] },
  ]);
  expect(await loops.chatLoop(new OpenAI({ baseURL: url, apiKey: "dummy" }), tools)).toBe("Done.");
  expect(requests[0].tools).toEqual(tools.definitions("openai-chat", { strict: true }));
  expect(requests[1].messages.slice(2)).toEqual([
    { role: "tool", tool_call_id: "c1", content: RESULT },
    { role: "tool", tool_call_id: "c2", content: "A chart.\n[attached to the next user message]" },
    { role: "tool", tool_call_id: "c3", content: `Error: ${UNKNOWN}` },
    {
      role: "user",
      content: [
        { type: "text", text: "From the result of tool call c2:" },
        { type: "image_url", image_url: { url: PNG_URL } },
      ],
    },
  ]);
});

it("runs a loop through OpenAI's responses client", async () => {
  const items = openaiCalls.map(({ id, name, args }) => ({
    type: "function_call",
    id: `fc_${id}`,
    call_id: id,
    name,
    arguments: JSON.stringify(args),
  }));
  const { url, requests } = await serve([
    { object: "response", id: "r1", status: "completed", output: [{ type: "reasoning", summary: [] }, ...items] },
    {
      object: "response",
      id: "r2",
      status: "completed",
      output: [{ type: "message", content: [{ type: "output_text", text: "Done." }] }],
    },
  ]);
  expect(await loops.responsesLoop(new OpenAI({ baseURL: url, apiKey: "dummy" }), tools)).toBe("Done.");
  expect(requests[0].tools).toEqual(tools.definitions("openai-responses", { strict: true }));
  expect(requests[1].input).toEqual([
    { type: "function_call_output", call_id: "c1", output: RESULT },
    {
      type: "function_call_output",
      call_id: "c2",
      output: [
        { type: "input_text", text: "A chart." },
        { type: "input_image", image_url: PNG_URL },
      ],
    },
    { type: "function_call_output", call_id: "c3", output: `Error: ${UNKNOWN}` },
  ]);
});

it("runs a loop through Anthropic's client", async () => {
  const uses = calls({ marks }).map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args }));
  const { url, requests } = await serve([
    {
      role: "assistant",
      stop_reason: "tool_use",
      content: [{ type: "server_tool_use", id: "s1", name: "web_search", input: {} }, ...uses],
    },
    { role: "assistant", stop_reason: "end_turn", content: [{ type: "text", text: "Done." }] },
  ]);
  expect(await loops.anthropicLoop(new Anthropic({ baseURL: url, apiKey: "dummy" }), tools)).toBe("Done.");
  expect(requests[0].tools).toEqual(tools.definitions("anthropic", { strict: true }));
  const image = { type: "image", source: { type: "base64", media_type: "image/png", data: PNG } };
  const content = [
    { type: "tool_result", tool_use_id: "c1", content: RESULT },
    { type: "tool_result", tool_use_id: "c2", content: [{ type: "text", text: "A chart." }, image] },
    { type: "tool_result", tool_use_id: "c3", content: UNKNOWN, is_error: true },
  ];
  expect(requests[1].messages.slice(2)).toEqual([{ role: "user", content }]);
});

it("runs a loop through Google's client", async () => {
  const asked = calls({ marks: { a: 1 } }).map((functionCall) => ({ functionCall }));
  const { url, requests } = await serve([
    { candidates: [{ finishReason: "STOP", content: { role: "model", parts: asked } }] },
    { candidates: [{ finishReason: "STOP", content: { role: "model", parts: [{ text: "Done." }] } }] },
  ]);
  const client = new GoogleGenAI({ vertexai: false, apiKey: "dummy", httpOptions: { baseUrl: url } });
  expect(await loops.geminiLoop(client, tools)).toBe("Done.");
  expect(requests[0].tools).toEqual(tools.definitions("gemini"));
  const parts = [
    { id: "c1", name: "score", response: { output: JSON.parse(RESULT) } },
    {
      id: "c2",
      name: "chart",
      response: { output: "A chart." },
      parts: [{ inlineData: { mimeType: "image/png", data: PNG } }],
    },
    { id: "c3", name: "scores", response: { error: UNKNOWN } },
  ].map((functionResponse) => ({ functionResponse }));
  expect(requests[1].contents.slice(2)).toEqual([{ role: "user", parts }]);
});

it("runs a loop through the Bedrock runtime client", async () => {
  const uses = calls({ marks }).map(({ id, name, args }) => ({ toolUse: { toolUseId: id, name, input: args } }));
  const replies = [
    { stopReason: "tool_use", output: { message: { role: "assistant", content: uses } } },
    { stopReason: "end_turn", output: { message: { role: "assistant", content: [{ text: "Done." }] } } },
  ];
  const { url, requests } = await serve(replies, http2);
  const credentials = { accessKeyId: "dummy", secretAccessKey: "dummy" };
  const client = new BedrockRuntimeClient({ endpoint: url, region: "us-east-1", defaultsMode: "legacy", credentials });
  onTestFinished(() => client.destroy());
  expect(await loops.bedrockLoop(client, tools)).toBe("Done.");
  expect(requests[0].toolConfig.tools).toEqual(tools.definitions("bedrock", { strict: true }));
  const content = [
    { toolUseId: "c1", content: [{ text: RESULT }] },
    { toolUseId: "c2", content: [{ text: "A chart." }, { image: { format: "png", source: { bytes: PNG } } }] },
    { toolUseId: "c3", content: [{ text: `Error: ${UNKNOWN}` }] },
  ].map((toolResult) => ({ toolResult }));
  expect(requests[1].messages.slice(2)).toEqual([{ role: "user", content }]);
});

it("runs a sampling loop between the MCP SDK's server and client", async () => {
  const uses = openaiCalls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args }));
  const replies = [
    { stopReason: "toolUse", content: uses },
    { stopReason: "endTurn", content: { type: "text", text: "Done." } },
  ];
  const requests = [];
  const client = new Client({ name: "client", version: "1" }, { capabilities: { sampling: { tools: {} } } });
  client.setRequestHandler(CreateMessageRequestSchema, ({ params }) => ({
    role: "assistant",
    model: "test-model",
    ...replies[requests.push(params) - 1],
  }));
  const server = new Server({ name: "server", version: "1" });
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(serverEnd), client.connect(clientEnd)]);
  onTestFinished(() => client.close());

  expect(await loops.samplingLoop(server, tools)).toBe("Done.");
  expect(requests[0].tools).toEqual(tools.definitions("mcp", { strict: true }));
  expect(requests[1].messages[2].content).toEqual([
    { type: "tool_result", toolUseId: "c1", content: [{ type: "text", text: RESULT }] },
    {
      type: "tool_result",
      toolUseId: "c2",
      content: [
        { type: "text", text: "A chart." },
        { type: "image", mimeType: "image/png", data: PNG },
      ],
    },
    { type: "tool_result", toolUseId: "c3", content: [{ type: "text", text: UNKNOWN }], isError: true },
  ]);
});

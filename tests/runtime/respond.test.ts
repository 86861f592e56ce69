import { setImmediate as tick } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { audioContent, mixedContent, resourceContent, resourceLink } from "../../src/index.js";
import { targetNames } from "../../src/targets/index.js";
import { object, string, tool, toolsetOf } from "../support/targets.js";

const asText = (args) => (typeof args === "string" ? args : JSON.stringify(args));

/** Each provider's reply with calls of the tool `t`; `cut` makes it one that stopped at the token limit. */
const replies = {
  mcp: (list, cut) => ({
    stopReason: cut ? "maxTokens" : "toolUse",
    content: list.map((input, at) => ({ type: "tool_use", id: `c${at}`, name: "t", input })),
  }),
  "openai-chat": (list, cut) => {
    const tool_calls = list.map((args, at) => ({ id: `c${at}`, function: { name: "t", arguments: asText(args) } }));
    return { choices: [{ finish_reason: cut ? "length" : "tool_calls", message: { tool_calls } }] };
  },
  "openai-responses": (list, cut) => ({
    status: cut ? "incomplete" : "completed",
    output: list.map((args, at) => ({ type: "function_call", call_id: `c${at}`, name: "t", arguments: asText(args) })),
  }),
  anthropic: (list, cut) => ({
    stop_reason: cut ? "max_tokens" : "tool_use",
    content: list.map((input, at) => ({ type: "tool_use", id: `c${at}`, name: "t", input })),
  }),
  gemini: (list, cut) => ({
    candidates: [
      {
        finishReason: cut ? "MAX_TOKENS" : "STOP",
        content: { parts: list.map((args) => ({ functionCall: { name: "t", args } })) },
      },
    ],
  }),
  bedrock: (list, cut) => ({
    stopReason: cut ? "max_tokens" : "tool_use",
    output: { message: { content: list.map((input, at) => ({ toolUse: { toolUseId: `c${at}`, name: "t", input } })) } },
  }),
};

const toolsWith = (handler) => toolsetOf([tool(object({ "text?": string }))], { t: handler });
const respondWith = (value, target) => toolsWith(() => value).respond(target, replies[target]([{}]));
const texts = (count) => Array.from({ length: count }, (_, at) => ({ text: String(at) }));

describe.each(targetNames)("%s", (target) => {
  it("gives an empty list when there is no call", async () => {
    expect(await toolsWith(() => "").respond(target, replies[target]([]))).toEqual([]);
  });

  it("does not run the call that the token limit cut off, though its arguments would pass", async () => {
    const ran = [];
    const partial = target.startsWith("openai") ? "" : {};
    const messages = await toolsWith(({ text }) => void ran.push(text)).respond(
      target,
      replies[target]([{ text: "a" }, partial], true),
    );
    expect(ran).toEqual(["a"]);
    expect(JSON.stringify(messages)).toMatch(/gave no output.*was cut off/);
  });

  it("says what it takes when given something else", async () => {
    for (const reply of [undefined, {}, Promise.resolve(replies[target]([]))])
      await expect(toolsWith(() => "").respond(target, reply)).rejects.toThrow(
        `For the target ${target}, respond takes`,
      );
  });

  it("never sends an empty result", async () => {
    for (const value of [undefined, "", " \n"])
      expect(JSON.stringify(await respondWith(value, target))).toContain("gave no output");
  });
});

it("runs a call whose JSON text is whole even if the reply then hit the limit", async () => {
  const [message] = await toolsWith(({ text }) => text).respond(
    "openai-chat",
    replies["openai-chat"]([{ text: "a" }], true),
  );
  expect(message.content).toBe("a");
});

it("turns broken JSON, bad arguments and a thrown error into results, and runs the rest", async () => {
  const tools = toolsWith(({ text }) => text ?? Promise.reject(new Error("No text.")));
  const messages = await tools.respond(
    "openai-chat",
    replies["openai-chat"](['{"text":"a', { text: [] }, {}, { text: "b" }]),
  );
  expect(messages.map(({ content }) => content)).toEqual([
    expect.stringMatching(/^Error: .*cut off/s),
    expect.stringMatching(/^Error: .*- text: /s),
    "Error: No text.",
    "b",
  ]);
});

it.each([
  [undefined, 8],
  [1, 1],
  [3, 3],
  [Infinity, 12],
])("with concurrency %s runs %i at once, and keeps the order", async (concurrency, expected) => {
  let running = 0;
  let most = 0;
  const tools = toolsWith(async ({ text }) => {
    most = Math.max(most, ++running);
    for (let turns = 12 - Number(text); turns > 0; turns--) await tick();
    running--;
    return text;
  });
  const messages = await tools.respond("openai-chat", replies["openai-chat"](texts(12)), { concurrency });
  expect(most).toBe(expected);
  expect(messages).toEqual(texts(12).map(({ text }) => ({ role: "tool", tool_call_id: `c${text}`, content: text })));
});

it.each([0, 1.5, Number.NaN, "2"])("refuses the concurrency %j", async (concurrency) => {
  await expect(toolsWith(() => "").respond("anthropic", replies.anthropic([]), { concurrency })).rejects.toThrow(
    "whole number from 1",
  );
});

it("answers every call after a cancellation, and starts none", async () => {
  const controller = new AbortController();
  const seen = [];
  const tools = toolsWith((_args, { data }) => {
    seen.push(data);
    controller.abort();
  });
  const options = { concurrency: 1, signal: controller.signal, data: "user" };
  const [{ content }] = await tools.respond("anthropic", replies.anthropic(texts(3)), options);
  expect(seen).toEqual(["user"]);
  expect(content.slice(1)).toMatchObject([
    { tool_use_id: "c1", is_error: true },
    { tool_use_id: "c2", is_error: true },
  ]);
});

describe("Gemini", () => {
  it("gets a result that holds a `$ref` key as JSON text", async () => {
    const [{ parts }] = await respondWith({ schemas: [{ $ref: "#/a" }] }, "gemini");
    expect(parts).toEqual([{ functionResponse: { name: "t", response: { output: '{"schemas":[{"$ref":"#/a"}]}' } } }]);
  });

  it("may leave out the arguments, or every candidate", async () => {
    const tools = toolsWith(() => 0);
    const [{ parts }] = await tools.respond("gemini", replies.gemini([undefined]), { repair: false });
    expect(parts[0].functionResponse.response).toEqual({ output: 0 });
    expect(await tools.respond("gemini", { promptFeedback: { blockReason: "SAFETY" } })).toEqual([]);
  });
});

describe("content", () => {
  const bytes = new Uint8Array([37, 80, 68, 70]);
  const data = "JVBERg==";
  const file = { filename: "result.pdf", file_data: `data:application/pdf;base64,${data}` };

  it.each([
    [
      "mcp",
      (m) => m[0].content[0].content,
      [{ type: "resource", resource: { uri: "file:///a.pdf", mimeType: "application/pdf", blob: data } }],
    ],
    ["openai-chat", (m) => m[1].content.slice(1), [{ type: "file", file }]],
    ["openai-responses", (m) => m[0].output, [{ type: "input_file", ...file }]],
    [
      "anthropic",
      (m) => m[0].content[0].content,
      [{ type: "document", source: { type: "base64", media_type: "application/pdf", data } }],
    ],
    ["gemini", (m) => m[0].parts[0].functionResponse.parts, [{ inlineData: { mimeType: "application/pdf", data } }]],
    [
      "bedrock",
      (m) => m[0].content[0].toolResult.content,
      [{ document: { format: "pdf", name: "c0-1", source: { bytes } } }],
    ],
  ])("a PDF reaches %s as a document", async (target, part, expected) => {
    expect(part(await respondWith(resourceContent("file:///a.pdf", bytes, "application/pdf"), target))).toEqual(
      expected,
    );
  });

  it("documents and links become text, and what a provider cannot take is named", async () => {
    const content = mixedContent(
      resourceContent("file:///a.txt", "Hello"),
      resourceLink("file:///b"),
      audioContent(bytes, "audio/wav"),
    );
    const [message] = await respondWith(content, "anthropic");
    expect(message.content[0].content.split("\n")).toEqual([
      "file:///a.txt:",
      "Hello",
      '{"type":"resource_link","uri":"file:///b","name":"file:///b"}',
      "[audio/wav content left out: this API cannot take it in a tool result]",
    ]);
  });
});

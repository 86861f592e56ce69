import Anthropic from "@anthropic-ai/sdk";
import { BedrockRuntimeClient, ConverseCommand } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import OpenAI from "openai";
import { describe, expect, it } from "vitest";
import { convert } from "../../src/compiler.js";
import { readReply } from "../../src/eval/reply.js";
import { completion, evaluateAt, KEY, modelServer, PARCEL_TOOLS, parcelProject } from "../support/model-server.js";

const [system, first, said, prompt] = ["Be brief.", "Where is parcel 6?", "In Köln.", "And parcel 7?"];
const [id, name, args, result] = ["call00001", "trackParcel", { parcel: 6 }, '{"city":"Köln"}'];
const CASES = [
  {
    system,
    messages: [
      { role: "user", content: first },
      { role: "assistant", calls: [{ tool: name, arguments: args, result: { city: "Köln" } }] },
      { role: "assistant", content: said },
    ],
    prompt,
    calls: [{ tool: name, arguments: { parcel: 7 } }],
  },
];
const input = { parcel: 7 };
const BEDROCK_MODEL = "arn:aws:bedrock:eu-west-1:1:inference-profile/eu.model-v1:0";

const openai = (url) => new OpenAI({ baseURL: url, apiKey: KEY, organization: "org", project: null });
// The SDK speaks HTTP/2 unless it is given this handler.
const bedrock = (url, auth) =>
  new BedrockRuntimeClient({ endpoint: url, region: "eu-west-1", requestHandler: new NodeHttpHandler(), ...auth });
const converse = (tools) =>
  new ConverseCommand({
    modelId: BEDROCK_MODEL,
    system: [{ text: system }],
    messages: [
      { role: "user", content: [{ text: first }] },
      { role: "assistant", content: [{ toolUse: { toolUseId: id, name, input: args } }] },
      { role: "user", content: [{ toolResult: { toolUseId: id, content: [{ text: result }] } }] },
      { role: "assistant", content: [{ text: said }] },
      { role: "user", content: [{ text: prompt }] },
    ],
    toolConfig: { tools },
    inferenceConfig: { maxTokens: 4096 },
  });
const ending = [
  { role: "assistant", content: said },
  { role: "user", content: prompt },
];

const PROVIDERS = {
  "openai-chat": {
    env: { OPENAI_API_KEY: KEY, OPENAI_ORG_ID: "org" },
    baseVariable: "OPENAI_BASE_URL",
    reply: completion([[name, input]]),
    send: (url, tools) =>
      openai(url).chat.completions.create({
        model: "m",
        tools,
        messages: [
          { role: "system", content: system },
          { role: "user", content: first },
          {
            role: "assistant",
            content: null,
            tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }],
          },
          { role: "tool", tool_call_id: id, content: result },
          ...ending,
        ],
      }),
  },
  "openai-responses": {
    env: { OPENAI_API_KEY: KEY, OPENAI_ORG_ID: "org" },
    baseVariable: "OPENAI_BASE_URL",
    reply: {
      status: "completed",
      output: [
        { type: "reasoning", summary: [] },
        { type: "function_call", call_id: "c", name, arguments: JSON.stringify(input), status: "completed" },
      ],
      usage: { input_tokens: 30, output_tokens: 5 },
    },
    send: (url, tools) =>
      openai(url).responses.create({
        model: "m",
        tools,
        instructions: system,
        input: [
          { role: "user", content: first },
          { type: "function_call", call_id: id, name, arguments: JSON.stringify(args) },
          { type: "function_call_output", call_id: id, output: result },
          ...ending,
        ],
      }),
  },
  anthropic: {
    env: { ANTHROPIC_API_KEY: KEY },
    baseVariable: "ANTHROPIC_BASE_URL",
    reply: {
      content: [{ type: "tool_use", id: "c", name, input }],
      stop_reason: "tool_use",
      usage: { input_tokens: 20, cache_read_input_tokens: 10, cache_creation_input_tokens: null, output_tokens: 5 },
    },
    send: (url, tools) =>
      new Anthropic({ baseURL: url, apiKey: KEY, authToken: null }).messages.create({
        model: "m",
        max_tokens: 8192,
        tools,
        system,
        messages: [
          { role: "user", content: first },
          { role: "assistant", content: [{ type: "tool_use", id, name, input: args }] },
          { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: result }] },
          ...ending,
        ],
      }),
  },
  gemini: {
    env: { GEMINI_API_KEY: KEY },
    baseVariable: "GOOGLE_GEMINI_BASE_URL",
    reply: {
      candidates: [{ content: { parts: [{ functionCall: { name, args: input } }] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 30, candidatesTokenCount: 2, thoughtsTokenCount: 3 },
    },
    send: (url, tools) =>
      new GoogleGenAI({ apiKey: KEY, vertexai: false, httpOptions: { baseUrl: url } }).models.generateContent({
        model: "m",
        config: { tools, systemInstruction: system },
        contents: [
          { role: "user", parts: [{ text: first }] },
          { role: "model", parts: [{ functionCall: { id, name, args } }] },
          { role: "user", parts: [{ functionResponse: { id, name, response: { output: { city: "Köln" } } } }] },
          { role: "model", parts: [{ text: said }] },
          { role: "user", parts: [{ text: prompt }] },
        ],
      }),
  },
  bedrock: {
    model: BEDROCK_MODEL,
    env: { AWS_BEARER_TOKEN_BEDROCK: KEY },
    baseVariable: "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
    reply: {
      output: { message: { role: "assistant", content: [{ toolUse: { toolUseId: "c", name, input } }] } },
      stopReason: "tool_use",
      usage: { inputTokens: 30, outputTokens: 5 },
    },
    send: (url, tools) =>
      bedrock(url, { token: { token: KEY }, authSchemePreference: ["httpBearerAuth"] }).send(converse(tools)),
  },
};

/** Leaves out the headers that only describe the client or its connection. */
function essentials({ method, url, body, headers }) {
  const noise = /^(x-stainless-|amz-sdk-|sec-|accept)|user-agent$|^(x-goog-api-client|connection|content-length)$/;
  return {
    method,
    url,
    body,
    headers: Object.fromEntries(Object.entries(headers).filter(([key]) => !noise.test(key))),
  };
}

describe.each(Object.entries(PROVIDERS))("%s", (target, { model = "m", env, baseVariable, reply, send }) => {
  it.each([
    ["", false],
    // After a closing slash, AWS's SDK writes a second one.
    [target === "bedrock" ? "/gateway/v1" : "/gateway/v1/", target !== "gemini"],
  ])("sends what the SDK sends to the base URL %j, and scores the reply", async (base, strict) => {
    const server = await modelServer(() => reply);
    const url = server.url + base;
    await send(url, convert(JSON.stringify(PARCEL_TOOLS), { target, strict }).definitions);
    const access = base ? { baseUrl: undefined, env: { ...env, [baseVariable]: url } } : { env };
    const { cases, summary } = await evaluateAt({ url }, parcelProject(CASES), { target, model, strict, ...access });
    const [theirs, ours] = server.requests.map(essentials);
    expect(ours).toEqual(theirs);
    expect(cases[0].runs).toEqual([{ verdict: "pass", calls: [{ tool: name, arguments: input }] }]);
    expect(summary.tokens).toEqual({ input: 30, output: 5 });
  });

  it.each([
    "",
    "<html>",
    "null",
    "[]",
    "{}",
    '{"error":{"message":"busy"}}',
    '{"choices":[],"content":[],"output":[]}',
  ])("takes the body %j for an error, not for a choice", (body) =>
    expect(readReply(target, body).error).toEqual(expect.any(String)),
  );
});

it("signs a request to Bedrock as the SDK's own signer does", async () => {
  const server = await modelServer(() => PROVIDERS.bedrock.reply);
  const credentials = { accessKeyId: "AKIDUMMY00", secretAccessKey: KEY, sessionToken: "dummy-session" };
  const client = bedrock(server.url, { credentials, authSchemePreference: ["sigv4"] });
  await client.send(converse(convert(JSON.stringify(PARCEL_TOOLS), { target: "bedrock" }).definitions));
  const env = {
    AWS_REGION: "eu-west-1",
    AWS_ACCESS_KEY_ID: credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: KEY,
    AWS_SESSION_TOKEN: credentials.sessionToken,
  };
  await evaluateAt(server, parcelProject(CASES), { target: "bedrock", model: BEDROCK_MODEL, env });
  const [theirs, { url, body, raw, headers }] = server.requests;
  expect([url, body]).toEqual([theirs.url, theirs.body]);
  expect(Object.keys(essentials({ headers }).headers).sort()).toEqual(Object.keys(essentials(theirs).headers).sort());

  const signed = /SignedHeaders=([^,]+)/.exec(headers.authorization)[1].split(";");
  const signingDate = new Date(headers["x-amz-date"].replace(/(....)(..)(..T..)(..)/, "$1-$2-$3:$4:"));
  const signer = await client.config.signer();
  const again = await signer.sign(
    { method: "POST", path: url, body: raw, headers: Object.fromEntries(signed.map((key) => [key, headers[key]])) },
    { signingDate },
  );
  expect(headers.authorization).toBe(again.headers.authorization);
  expect(headers["x-amz-security-token"]).toBe("dummy-session");
});

const chat = (finish_reason, message) => ({ choices: [{ finish_reason, message }] });
const output = (content) => [{ type: "message", content: [content] }];
const gemini = (finishReason, parts) => ({ candidates: [{ finishReason, content: { parts } }] });
const converseReply = (stopReason) => ({ output: { message: { content: [{ text: "Hi" }] } }, stopReason });
const message = (stop_reason, content = [{ type: "text", text: "Hi" }]) => ({ content, stop_reason });

it.each([
  ["openai-chat", chat("stop", { content: "Hi" })],
  ["openai-chat", chat(undefined, { content: "Hi" })],
  ["openai-chat", chat("stop", { content: [{ type: "text", text: "Hi" }], tool_calls: null, function_call: null })],
  ["openai-responses", { status: "completed", output: output({ type: "output_text", text: "Hi" }) }],
  ["anthropic", message("end_turn")],
  ["gemini", gemini("STOP", [{ text: "Hm", thought: true }, { text: "Hi" }])],
  ["bedrock", converseReply("end_turn")],
])("%s: %j is a choice not to call", (target, reply) => {
  expect(readReply(target, JSON.stringify(reply))).toMatchObject({ calls: [], text: "Hi", error: undefined });
});

it.each([
  ["openai-chat", chat("length", { content: "I will" }), "cut off"],
  ["openai-chat", chat("length", completion([[name, input]]).choices[0].message), "cut off"],
  ["openai-chat", chat("content_filter", { content: "" }), "content_filter"],
  ["openai-chat", chat(null, { content: "I will" }), "did not end normally"],
  ["openai-chat", chat("stop", { refusal: "No." }), 'refused: "No."'],
  ["openai-chat", chat("tool_calls", { tool_calls: [] }), "holds none"],
  ["openai-chat", chat("tool_calls", { tool_calls: [null] }), "not a chat completion"],
  ["openai-chat", chat("tool_calls", { tool_calls: [{ function: {} }] }), "not complete"],
  [
    "openai-responses",
    { status: "incomplete", incomplete_details: { reason: "max_output_tokens" }, output: [] },
    "cut",
  ],
  ["openai-chat", chat("stop", {}), "malformed"],
  ["openai-chat", chat("stop", { content: 5 }), "not a chat completion"],
  ["openai-chat", chat("stop", { content: "Hi", tool_calls: [{ name, arguments: "{}" }] }), "under `tool_calls`"],
  ["openai-chat", chat("stop", { content: null, function_call: { name, arguments: "{}" } }), "under `tool_calls`"],
  ["openai-chat", { ...chat("stop", { content: "I" }), error: { message: "Upstream died." } }, "Upstream died."],
  ["openai-responses", { status: "completed", output: ["Hi"] }, "malformed"],
  ["openai-responses", { status: "completed", output: [{ type: "function_call", call_id: "a" }] }, "malformed"],
  ["openai-responses", { status: "completed", output: [{ type: "message", status: "incomplete" }] }, "malformed"],
  ["anthropic", message("end_turn", [{ name, input }]), "malformed"],
  ["gemini", gemini("STOP", ["Hi"]), "malformed"],
  ["gemini", { candidates: [{ finishReason: "STOP", content: "Hi" }] }, "malformed"],
  ["bedrock", { stopReason: "end_turn", output: { message: { content: ["Hi"] } } }, "malformed"],
  ["bedrock", { stopReason: "end_turn", output: { message: {} } }, "not the output of a Converse command"],
  ["openai-responses", { status: "failed", output: [] }, "failed"],
  ["openai-responses", { status: "completed", output: output({ type: "refusal", refusal: "No." }) }, "refused"],
  ["anthropic", message("max_tokens"), "cut off"],
  ["anthropic", message("refusal"), "refusal"],
  ["anthropic", message("schema_enforcement_failed", PROVIDERS.anthropic.reply.content), "schema_enforcement"],
  ["gemini", gemini("MALFORMED_FUNCTION_CALL"), "MALFORMED_FUNCTION_CALL"],
  ["gemini", gemini("MAX_TOKENS", []), "cut off"],
  ["gemini", { promptFeedback: { blockReason: "SAFETY" } }, "SAFETY"],
  ["gemini", { usageMetadata: {} }, "empty"],
  ["bedrock", converseReply("guardrail_intervened"), "guardrail"],
  ["bedrock", converseReply("malformed_tool_use"), "malformed_tool_use"],
])("%s: %j is an error", (target, reply, cause) => {
  expect(readReply(target, JSON.stringify(reply)).error).toContain(cause);
});

import { isObject } from "../../support/json.js";
import { GEMINI_STOPS, gemini } from "../../targets/providers/gemini.js";
import { type Api, type Turn, withResults } from "../api.js";

interface Generated {
  candidates?: { content?: { parts?: { text?: string; thought?: boolean }[] }; finishReason?: string }[];
  promptFeedback?: { blockReason?: string };
  usageMetadata?: Record<string, unknown>;
}

function content({ role, text, calls }: Turn): object {
  const parts = calls.map(({ call: { id, name, arguments: args } }) => ({ functionCall: { id, name, args } }));
  return { role: role === "user" ? "user" : "model", parts: text ? [{ text }, ...parts] : parts };
}

export const geminiApi: Api<Generated> = {
  keyVariables: ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
  baseUrlVariables: ["GOOGLE_GEMINI_BASE_URL"],
  defaultBaseUrl: () => "https://generativelanguage.googleapis.com",
  path: (model) => {
    const [, kind = "models", name = model] = /^(models|tunedModels)\/(.*)/.exec(model) ?? [];
    return `/v1/${kind}/${name.split("/").map(encodeURIComponent).join("/")}:generateContent`;
  },
  headers: (key) => ({ "x-goog-api-key": key }),
  body: ({ system, turns, tools }) => ({
    contents: withResults(turns, content, gemini.exchange.messages),
    systemInstruction: system && { role: "user", parts: [{ text: system }] },
    tools,
    generationConfig: {},
  }),
  stopReasons: GEMINI_STOPS,
  read: ({ candidates: [candidate] = [], promptFeedback, usageMetadata: usage }) => ({
    stopReason: candidate?.finishReason,
    isWellFormed: [candidate?.content ?? {}, ...(candidate?.content?.parts ?? [])].every(isObject),
    texts: (candidate?.content?.parts ?? []).map(({ text, thought }) => !thought && text),
    refusal: promptFeedback?.blockReason,
    inputTokens: [usage?.promptTokenCount],
    outputTokens: [usage?.candidatesTokenCount, usage?.thoughtsTokenCount],
  }),
};

import { ANTHROPIC_STOPS, anthropic } from "../../targets/providers/anthropic.js";
import { type Api, bearer, type Turn, withResults } from "../api.js";

/** The API demands a limit. This one leaves a model room to think before it calls. */
const MAX_TOKENS = 8192;

interface Message {
  content: { type?: string; text?: string }[];
  stop_reason?: string | null;
  usage?: Record<string, unknown>;
}

function message({ role, text, calls }: Turn): object {
  if (calls.length === 0) return { role, content: text };
  const uses = calls.map(({ call: { id, name, arguments: input } }) => ({ type: "tool_use", id, name, input }));
  return { role, content: text ? [{ type: "text", text }, ...uses] : uses };
}

export const anthropicApi: Api<Message> = {
  keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
  baseUrlVariables: ["ANTHROPIC_BASE_URL"],
  headersVariable: "ANTHROPIC_CUSTOM_HEADERS",
  defaultBaseUrl: () => "https://api.anthropic.com",
  path: () => "/v1/messages",
  headers: (key) => ({ authorization: bearer(key), "anthropic-version": "2026-10-21" }),
  body: ({ model, system, turns, tools }) => ({
    model,
    max_tokens: MAX_TOKENS,
    system,
    messages: withResults(turns, message, anthropic.exchange.messages),
    tools,
  }),
  stopReasons: ANTHROPIC_STOPS,
  read: ({ content, stop_reason, usage }) => ({
    stopReason: stop_reason,
    isWellFormed: content.every(({ type }) => type),
    texts: content.map(({ text }) => text),
    inputTokens: [usage?.input_tokens, usage?.cache_creation_input_tokens, usage?.cache_read_input_tokens],
    outputTokens: [usage?.output_tokens],
  }),
};

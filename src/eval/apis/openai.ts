import { isText } from "../../support/json.js";
import { CHAT_STOPS, openaiChat } from "../../targets/providers/openai-chat.js";
import { openaiResponses, RESPONSES_STOPS } from "../../targets/providers/openai-responses.js";
import { type Api, bearer, type Turn, withResults } from "../api.js";

const openaiAccess: Omit<Api, "path" | "body" | "stopReasons" | "read"> = {
  keyVariables: ["OPENAI_API_KEY"],
  baseUrlVariables: ["OPENAI_BASE_URL"],
  headersVariable: "OPENAI_CUSTOM_HEADERS",
  defaultBaseUrl: () => "https://api.openai.com/v1",
  headers: (key, variable) => ({
    authorization: bearer(key),
    "openai-organization": variable("OPENAI_ORG_ID"),
    "openai-project": variable("OPENAI_PROJECT_ID"),
  }),
};

interface CompletionMessage {
  /** Some compatible servers give a list of parts. */
  content?: string | { text?: string }[] | null;
  refusal?: unknown;
  tool_calls?: { function?: unknown }[] | null;
}

interface Completion {
  choices: [{ finish_reason?: string | null; message: CompletionMessage }];
  usage?: { prompt_tokens?: number; completion_tokens?: number };
}

function chatMessage({ role, text, calls }: Turn): object {
  if (calls.length === 0) return { role, content: text };
  const tool_calls = calls.map(({ call: { id, name, arguments: args } }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  return { role, content: text || null, tool_calls };
}

export const chatApi: Api<Completion> = {
  ...openaiAccess,
  path: () => "/chat/completions",
  body: ({ model, system, turns, tools }) => ({
    model,
    messages: [
      ...(system ? [{ role: "system", content: system }] : []),
      ...withResults(turns, chatMessage, openaiChat.exchange.messages),
    ],
    tools,
  }),
  stopReasons: CHAT_STOPS,
  read: ({ choices: [{ finish_reason, message }], usage }) => {
    const { content, refusal, tool_calls } = message;
    const hasBody = content !== undefined || Boolean(tool_calls);
    return {
      stopReason: finish_reason,
      isWellFormed: hasBody && (tool_calls ?? []).every((call) => call.function),
      texts: isText(content) ? [content] : (content ?? []).map(({ text }) => text),
      refusal,
      inputTokens: [usage?.prompt_tokens],
      outputTokens: [usage?.completion_tokens],
    };
  },
};

interface ModelResponse {
  output: { type?: string; name?: string; status?: string; content?: { text?: string; refusal?: string }[] }[];
  status?: string;
  incomplete_details?: { reason?: string } | null;
  usage?: { input_tokens?: number; output_tokens?: number };
}

function inputItems({ role, text, calls }: Turn): object[] {
  const items = calls.map(({ call: { id, name, arguments: args } }) => ({
    type: "function_call",
    call_id: id,
    name,
    arguments: JSON.stringify(args),
  }));
  return text ? [{ role, content: text }, ...items] : items;
}

export const responsesApi: Api<ModelResponse> = {
  ...openaiAccess,
  path: () => "/responses",
  body: ({ model, system, turns, tools }) => ({
    model,
    instructions: system,
    input: withResults(turns, inputItems, openaiResponses.exchange.messages),
    tools,
  }),
  stopReasons: RESPONSES_STOPS,
  read: ({ output, status, incomplete_details, usage }) => {
    const parts = output.flatMap(({ type, content }) => (type === "message" && content) || []);
    return {
      stopReason: incomplete_details?.reason || status,
      isWellFormed: output.every((item) =>
        item.type === "function_call" ? item.name : item.type && item.status !== "incomplete",
      ),
      texts: parts.map(({ text }) => text),
      refusal: parts.find(({ refusal }) => refusal)?.refusal,
      inputTokens: [usage?.input_tokens],
      outputTokens: [usage?.output_tokens],
    };
  },
};

import { isObject } from "../../support/json.js";
import type { ObjectSchema } from "../envelope.js";
import {
  type Answer,
  dataUrl,
  isImageType,
  markedText,
  PDF,
  type Piece,
  type StopReasons,
  stateOfCall,
} from "../exchange.js";
import type { Target } from "../target.js";
import { forLocalServers } from "./local-servers.js";
import { openaiRules } from "./openai.js";

export type ChatTool = {
  type: "function";
  function: { name: string; description?: string; parameters: ObjectSchema; strict: boolean };
};

type ChatCall = { id: string; function?: { name: string; arguments: string } };

export type ChatReply = {
  choices: readonly { finish_reason?: string | null; message: { tool_calls?: readonly ChatCall[] | null } }[];
};

type Attachment =
  { type: "image_url"; image_url: { url: string } } | { type: "file"; file: { filename: string; file_data: string } };

export type ChatMessage =
  | { role: "tool"; tool_call_id: string; content: string }
  | { role: "user"; content: ({ type: "text"; text: string } | Attachment)[] };

/** A call that `tool_choice` forced ends with "stop". Compatible servers also write "eos", "tool_call" and "". */
export const CHAT_STOPS: StopReasons = {
  tool_calls: "whole",
  function_call: "whole",
  stop: "whole",
  eos: "whole",
  tool_call: "whole",
  "": "whole",
  length: "cut-off",
};

function toAttachment(piece: Piece): Attachment | undefined {
  if (piece.type === "text") return undefined;
  if (isImageType(piece.mimeType)) return { type: "image_url", image_url: { url: dataUrl(piece) } };
  if (piece.mimeType === PDF) return { type: "file", file: { filename: "result.pdf", file_data: dataUrl(piece) } };
  return undefined;
}

/** A tool message holds only text, so images and files follow in one user message after the last of them. */
function messages(answers: readonly Answer[]): ChatMessage[] {
  const attached: Extract<ChatMessage, { role: "user" }>["content"] = [];
  const results = answers.map((answer): ChatMessage => {
    const pieces = answer.pieces.map((piece): Piece => {
      const attachment = toAttachment(piece);
      if (attachment === undefined) return piece;
      attached.push({ type: "text", text: `From the result of tool call ${answer.call.id}:` }, attachment);
      return { type: "text", text: "[attached to the next user message]" };
    });
    return { role: "tool", tool_call_id: answer.call.id, content: markedText({ ...answer, pieces }) };
  });
  return attached.length === 0 ? results : [...results, { role: "user", content: attached }];
}

export const openaiChat: Target<ChatTool, ChatReply, ChatMessage> = {
  ...openaiRules,
  portable: forLocalServers,
  envelope: {
    recognises: (entry) => isObject(entry.function),
    constants: { type: "function" },
    paths: {
      name: ["function", "name"],
      description: ["function", "description"],
      input: ["function", "parameters"],
      strict: ["function", "strict"],
    },
    alsoRead: { strict: [["strict"]] },
    explicitStrict: true,
    optionalInput: true,
  },
  exchange: {
    expects: "a chat completion, with `choices` and any calls under `tool_calls`",
    calls: ({ choices }) => {
      if (!Array.isArray(choices)) return undefined;
      const [choice]: ChatReply["choices"] = choices;
      if (choice !== undefined && !isObject(choice.message)) return undefined;
      const { tool_calls, toolCalls, function_call, functionCall } = (choice?.message ?? {}) as Record<
        string,
        ChatCall[] | null
      >;
      const calls = tool_calls ?? [];
      // Mistral's SDK renames the key, and the retired `functions` parameter gives another.
      if (calls.length === 0 && (toolCalls?.length || function_call || functionCall)) return undefined;
      if (calls.some((call) => !call.function && !Object(call).custom)) return undefined;
      return calls.flatMap(({ id = "", function: called }, at) => {
        const state = stateOfCall(CHAT_STOPS, choice?.finish_reason, at === calls.length - 1);
        return called ? { id, name: called.name, arguments: called.arguments, state } : [];
      });
    },
    messages,
    takes: () => false,
  },
};

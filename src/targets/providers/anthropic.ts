import type { JsonObject } from "../../support/json.js";
import type { ObjectSchema } from "../envelope.js";
import {
  type Answer,
  asText,
  type ImageType,
  isImageOrPdf,
  isImageType,
  joinText,
  PDF,
  type Piece,
  type StopReasons,
  toolUseCalls,
  type UseBlock,
} from "../exchange.js";
import { anthropicStrict } from "../strict/dialect.js";
import type { Target } from "../target.js";

export type AnthropicTool = {
  name: string;
  description?: string;
  input_schema: ObjectSchema;
  input_examples?: JsonObject[];
  strict?: boolean;
  defer_loading?: boolean;
  cache_control?: { type: "ephemeral" };
};

export type AnthropicReply = { content: readonly UseBlock[]; stop_reason?: string | null };

type AnthropicBlock =
  | { type: "tool_reference"; tool_name: string }
  | { type: "text"; text: string }
  | { type: "image"; source: { type: "base64"; media_type: ImageType; data: string } }
  | { type: "document"; source: { type: "base64"; media_type: "application/pdf"; data: string } };

type ToolResultBlock = {
  type: "tool_result";
  tool_use_id: string;
  content: string | AnthropicBlock[];
  is_error?: true;
};

export type AnthropicMessage = { role: "user"; content: ToolResultBlock[] };

/** Bedrock has the same ones. */
export const ANTHROPIC_STOPS: StopReasons = {
  tool_use: "whole",
  end_turn: "whole",
  stop_sequence: "cut-off",
  max_tokens: "cut-off",
  model_context_window_exceeded: "cut-off",
};

function toAnthropicBlock(piece: Piece): AnthropicBlock {
  if (piece.type === "media") {
    const { mimeType, data } = piece;
    if (isImageType(mimeType)) return { type: "image", source: { type: "base64", media_type: mimeType, data } };
    if (mimeType === PDF) return { type: "document", source: { type: "base64", media_type: mimeType, data } };
  }
  return { type: "text", text: asText(piece) };
}

function toAnthropicResult({ call, failed, pieces, found = [] }: Answer): ToolResultBlock {
  // References cannot stand beside other content.
  const references = found.map(({ name }): AnthropicBlock => ({ type: "tool_reference", tool_name: String(name) }));
  const blocks = references.length > 0 ? references : pieces.map(toAnthropicBlock);
  const content = blocks.every((block) => block.type === "text") ? joinText(pieces) : blocks;
  return { type: "tool_result", tool_use_id: call.id, content, ...(failed && { is_error: true }) };
}

export const anthropic: Target<AnthropicTool, AnthropicReply, AnthropicMessage> = {
  label: "Anthropic",
  envelope: {
    recognises: (entry) => "input_schema" in entry,
    paths: {
      name: ["name"],
      description: ["description"],
      input: ["input_schema"],
      examples: ["input_examples"],
      strict: ["strict"],
    },
    vendor: "anthropic",
    ownKeys: ["defer_loading", "cache_control", "allowed_callers", "eager_input_streaming"],
  },
  toolName: { pattern: /^[\w-]{1,128}$/, allowed: "1 to 128 letters, digits, _ or -" },
  propertyKey: { pattern: /^[\w.-]{1,64}$/, allowed: "1 to 64 letters, digits, _, . or -" },
  refusedAtRoot: ["anyOf", "oneOf", "allOf"],
  strict: anthropicStrict,
  searchEntry: (entry) => entry,
  markCache: (list) => {
    const last = list.findLast((entry) => !entry.defer_loading);
    return list.map((entry) => (entry === last ? { cache_control: { type: "ephemeral" }, ...entry } : entry));
  },
  exchange: {
    expects: "a message, with a `content` list",
    calls: ({ content, stop_reason }) =>
      Array.isArray(content) ? toolUseCalls(content, ANTHROPIC_STOPS, stop_reason) : undefined,
    messages: (answers) => [{ role: "user", content: answers.map(toAnthropicResult) }],
    takes: isImageOrPdf,
  },
};

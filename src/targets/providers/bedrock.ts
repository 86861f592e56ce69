import { fromBase64 } from "../../support/base64.js";
import { isObject } from "../../support/json.js";
import type { ObjectSchema } from "../envelope.js";
import {
  type Answer,
  asText,
  isImageOrPdf,
  isImageType,
  markedText,
  PDF,
  type Piece,
  stateOfCall,
} from "../exchange.js";
import type { Target } from "../target.js";
import { ANTHROPIC_STOPS, anthropic } from "./anthropic.js";

export type BedrockTool = {
  toolSpec: { name: string; description?: string; inputSchema: { json: ObjectSchema }; strict?: boolean };
};

type ToolUse = { toolUseId: string | undefined; name: string | undefined; input: unknown; type?: string | undefined };
type ConverseBlock = { toolUse?: ToolUse | undefined };

export type BedrockReply = {
  output: { message?: { content: readonly ConverseBlock[] | undefined } | undefined } | undefined;
  stopReason?: string | undefined;
};

type ImageFormat = "png" | "jpeg" | "gif" | "webp";

type BedrockBlock =
  | { text: string }
  | { image: { format: ImageFormat; source: { bytes: Uint8Array } } }
  | { document: { format: "pdf"; name: string; source: { bytes: Uint8Array } } };

export type BedrockMessage = {
  role: "user";
  content: { toolResult: { toolUseId: string; content: BedrockBlock[] } }[];
};

function toBedrockBlock(piece: Piece, name: string): BedrockBlock {
  if (piece.type === "media" && isImageType(piece.mimeType))
    return {
      image: {
        format: piece.mimeType.slice("image/".length) as ImageFormat,
        source: { bytes: fromBase64(piece.data) },
      },
    };
  if (piece.type === "media" && piece.mimeType === PDF)
    return { document: { format: "pdf", name, source: { bytes: fromBase64(piece.data) } } };
  return { text: asText(piece) };
}

function toBedrockResult(answer: Answer): BedrockMessage["content"][number] {
  const { call, failed, pieces } = answer;
  // A document's name has a narrow alphabet and must not repeat in a conversation.
  const content = pieces.map((piece, at) =>
    toBedrockBlock(piece, `${call.id.replace(/[^A-Za-z0-9]/g, "-")}-${at + 1}`),
  );
  // Only Claude and Nova take `status`, and the reply does not say which model wrote it.
  return { toolResult: { toolUseId: call.id, content: failed ? [{ text: markedText(answer) }] : content } };
}

/** Claude models on Bedrock apply Anthropic's rules for schemas. */
export const bedrock: Target<BedrockTool, BedrockReply, BedrockMessage, { cachePoint: { type: "default" } }> = {
  label: "Bedrock",
  envelope: {
    recognises: (entry) => isObject(entry.toolSpec),
    paths: {
      name: ["toolSpec", "name"],
      description: ["toolSpec", "description"],
      input: ["toolSpec", "inputSchema", "json"],
      strict: ["toolSpec", "strict"],
    },
    alsoRead: { strict: [["strict"]] },
    ownKeys: [],
  },
  toolName: { pattern: /^[\w-]{1,64}$/, allowed: "1 to 64 letters, digits, _ or -" },
  propertyKey: anthropic.propertyKey,
  refusedAtRoot: anthropic.refusedAtRoot,
  strict: anthropic.strict,
  markCache: (list) => [...list, { cachePoint: { type: "default" } }],
  exchange: {
    expects: "the output of a Converse command, with `output.message`",
    calls: ({ output, stopReason }) => {
      if (!isObject(output?.message)) return undefined;
      const blocks = output.message.content ?? [];
      if (blocks.some((block) => Object(block).tool_use)) return undefined;
      return blocks.flatMap(({ toolUse: use }, at) => {
        if (use === undefined || (use.type ?? "tool_use") !== "tool_use") return [];
        const state = stateOfCall(ANTHROPIC_STOPS, stopReason, at === blocks.length - 1);
        return { id: use.toolUseId ?? "", name: use.name ?? "", arguments: use.input, state };
      });
    },
    messages: (answers) => [{ role: "user", content: answers.map(toBedrockResult) }],
    takes: isImageOrPdf,
  },
};

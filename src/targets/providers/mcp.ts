import type { Annotations } from "../../model/tool.js";
import { isObject } from "../../support/json.js";
import type { ObjectSchema } from "../envelope.js";
import type { Piece } from "../exchange.js";
import { openaiStrict } from "../strict/dialect.js";
import type { Target } from "../target.js";

export type McpTool = {
  name: string;
  title?: string;
  description?: string;
  inputSchema: ObjectSchema;
  outputSchema?: ObjectSchema;
  annotations?: Pick<Annotations, keyof Annotations>;
};

type SamplingBlock = { type: string; id?: string; name?: string; input?: unknown };

/** The result of `sampling/createMessage`, the one place where MCP carries a model's reply. */
export type McpReply = { content: SamplingBlock | readonly SamplingBlock[]; stopReason?: string | undefined };

type Block =
  | { type: "text"; text: string }
  | { type: "image"; data: string; mimeType: string }
  | { type: "audio"; data: string; mimeType: string }
  | { type: "resource"; resource: { uri: string; mimeType: string; blob: string } };

export type McpMessage = {
  role: "user";
  content: { type: "tool_result"; toolUseId: string; content: Block[]; isError?: true }[];
};

function toBlock(piece: Piece): Block {
  if (piece.type === "text") return piece;
  const { data, mimeType, uri } = piece;
  if (uri !== undefined) return { type: "resource", resource: { uri, mimeType, blob: data } };
  return { type: mimeType.startsWith("audio/") ? "audio" : "image", data, mimeType };
}

export const mcp: Target<McpTool, McpReply, McpMessage> = {
  label: "MCP",
  envelope: {
    recognises: (entry) => "inputSchema" in entry,
    paths: {
      name: ["name"],
      title: ["title"],
      description: ["description"],
      input: ["inputSchema"],
      output: ["outputSchema"],
      annotations: ["annotations"],
    },
  },
  toolName: { pattern: /^[\w.-]{1,128}$/, allowed: "1 to 128 letters, digits, _, . or -" },
  strict: openaiStrict,
  exchange: {
    expects: "the result of a sampling request, with `content`",
    calls: ({ content, stopReason }) => {
      if (!isObject(content) && !Array.isArray(content)) return undefined;
      const blocks: SamplingBlock[] = [content].flat();
      const unfinished = stopReason === "maxTokens" ? blocks.at(-1) : undefined;
      return blocks
        .filter((block) => block.type === "tool_use")
        .map((use) => ({ id: use.id ?? "", name: use.name ?? "", arguments: use.input, cutOff: use === unfinished }));
    },
    messages: (answers) => [
      {
        role: "user",
        content: answers.map(({ call, failed, pieces }) => ({
          type: "tool_result",
          toolUseId: call.id,
          content: pieces.map(toBlock),
          ...(failed && { isError: true }),
        })),
      },
    ],
  },
};

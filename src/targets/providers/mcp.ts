import type { Annotations, Icon } from "../../model/tool.js";
import { isContainer } from "../../support/json.js";
import type { ObjectSchema } from "../envelope.js";
import { type Piece, type StopReasons, toolUseCalls, type UseBlock } from "../exchange.js";
import { openaiStrict } from "../strict/dialect.js";
import type { Target } from "../target.js";

export type McpTool = {
  name: string;
  title?: string;
  description?: string;
  inputSchema: ObjectSchema;
  outputSchema?: ObjectSchema;
  annotations?: Pick<Annotations, keyof Annotations>;
  icons?: Icon[];
  _meta?: Record<string, unknown>;
};

/** The result of `sampling/createMessage`, the one place where MCP carries a model's reply. */
export type McpReply = { content: UseBlock | readonly UseBlock[]; stopReason?: string | undefined };

type McpBlock =
  | { type: "text"; text: string }
  | { type: "image"; data: string; mimeType: string }
  | { type: "audio"; data: string; mimeType: string }
  | { type: "resource"; resource: { uri: string; mimeType: string; blob: string } };

export type McpMessage = {
  role: "user";
  content: { type: "tool_result"; toolUseId: string; content: McpBlock[]; isError?: true }[];
};

/** For some models, VS Code keeps only this many characters of a parameter's description. */
export const VS_CODE_CUT = 1024;

const MCP_STOPS: StopReasons = { toolUse: "whole", endTurn: "whole", stopSequence: "cut-off", maxTokens: "cut-off" };

function toMcpBlock(piece: Piece): McpBlock {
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
      icons: ["icons"],
      _meta: ["_meta"],
    },
    alsoRead: { strict: [["strict"]] },
  },
  toolName: { pattern: /^[\w.-]{1,128}$/, allowed: "1 to 128 letters, digits, _, . or -" },
  strict: { ...openaiStrict, longestDescription: VS_CODE_CUT },
  exchange: {
    expects: "the result of a sampling request, with `content`",
    calls: ({ content, stopReason }) =>
      isContainer(content) ? toolUseCalls([content].flat(), MCP_STOPS, stopReason) : undefined,
    messages: (answers) => [
      {
        role: "user",
        content: answers.map(({ call, failed, pieces }) => ({
          type: "tool_result",
          toolUseId: call.id,
          content: pieces.map(toMcpBlock),
          ...(failed && { isError: true }),
        })),
      },
    ],
    takes: () => true,
  },
};

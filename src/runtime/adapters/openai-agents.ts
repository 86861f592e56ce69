import type { JsonObject } from "../../support/json.js";
import { asText, dataUrl, isImageType, joinText, PDF, type Piece } from "../../targets/exchange.js";
import { piecesOf } from "../respond.js";
import type { Toolset } from "../types.js";
import { type AdapterOptions, shownTools } from "./shown.js";

type AgentOutput =
  | { type: "text"; text: string }
  | { type: "image"; image: string }
  | { type: "file"; file: { data: string; mediaType: string; filename: string } };

/** Fits the OpenAI Agents SDK's `FunctionTool`. */
export interface OpenAiAgentsTool {
  type: "function";
  name: string;
  description: string;
  parameters: {
    type: "object";
    properties: Record<string, JsonObject>;
    required: string[];
    additionalProperties: false;
  };
  strict: boolean;
  invoke(
    context: unknown,
    input: string,
    details?: { signal?: AbortSignal | undefined },
  ): Promise<string | AgentOutput[]>;
  needsApproval(): Promise<boolean>;
  isEnabled(): Promise<boolean>;
}

function toOutput(piece: Piece): AgentOutput {
  if (piece.type === "media") {
    if (isImageType(piece.mimeType)) return { type: "image", image: dataUrl(piece) };
    if (piece.mimeType === PDF)
      return { type: "file", file: { data: piece.data, mediaType: PDF, filename: "result.pdf" } };
  }
  return { type: "text", text: asText(piece) };
}

/**
 * The value for an `Agent`'s `tools` in the OpenAI Agents SDK. They are plain objects, since the SDK's `tool` function
 * would rename them and rewrite their schemas and arguments a second time.
 */
export function toOpenAiAgents<Results, Data>(
  tools: Toolset<Results, Data>,
  options: AdapterOptions<Data> = {},
): OpenAiAgentsTool[] {
  return shownTools(tools, options).map(({ name, description, schema, strict = false, call }) => ({
    type: "function",
    name,
    description,
    parameters: {
      ...schema,
      properties: schema.properties ?? {},
      required: schema.required ?? [],
      additionalProperties: false,
    },
    strict,
    invoke: async (_context: unknown, input: string, details?: { signal?: AbortSignal | undefined }) => {
      const result = await call(input, details?.signal);
      if (!result.ok) return `Error: ${result.error.message}`;
      const pieces = piecesOf(result);
      const outputs = pieces.map(toOutput);
      return outputs.every(({ type }) => type === "text") ? joinText(pieces) : outputs;
    },
    needsApproval: async () => false,
    isEnabled: async () => true,
  }));
}

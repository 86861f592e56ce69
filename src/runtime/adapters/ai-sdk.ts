import type { ToolContent } from "../../api/content.js";
import { isObject, type JsonObject } from "../../support/json.js";
import { joinText, type Piece } from "../../targets/exchange.js";
import { piecesOf } from "../respond.js";
import type { Toolset } from "../types.js";
import type { PlainTraits, ToolTraits } from "../view-types.js";
import { type AdapterOptions, type ShownTool, shownTools } from "./shown.js";
import type { StandardToolSchema } from "./standard-schema.js";

type AiSdkPart =
  { type: "text"; text: string } | { type: "file"; data: { type: "data"; data: string }; mediaType: string };

/** Fits the AI SDK's `Tool`. */
export interface AiSdkTool<Value = unknown> {
  description: string;
  inputSchema: StandardToolSchema;
  strict?: boolean;
  inputExamples?: { input: JsonObject }[];
  execute(input: unknown, options?: { abortSignal?: AbortSignal | undefined }): Promise<Value>;
  toModelOutput(result: { output: unknown }): { type: "text"; value: string } | { type: "content"; value: AiSdkPart[] };
}

function toAiSdkPart(piece: Piece): AiSdkPart {
  return piece.type === "text"
    ? piece
    : { type: "file", data: { type: "data", data: piece.data }, mediaType: piece.mimeType };
}

const BLOCK_TYPES: readonly unknown[] = ["text", "image", "audio", "resource_link"];

/** A chat's earlier results come back from the browser as JSON, without the symbol that marks content. */
function isStoredContent(output: unknown): output is ToolContent {
  if (!isObject(output) || output.kind !== "toolgen/content" || !Array.isArray(output.blocks)) return false;
  return output.blocks.every(
    (block) =>
      isObject(block) && (block.type === "resource" ? isObject(block.resource) : BLOCK_TYPES.includes(block.type)),
  );
}

function toModelOutput({ output }: { output: unknown }): ReturnType<AiSdkTool["toModelOutput"]> {
  const pieces = piecesOf({ value: output, ...(isStoredContent(output) && { content: output.blocks }) });
  if (pieces.every(({ type }) => type === "text")) return { type: "text", value: joinText(pieces) };
  return { type: "content", value: pieces.map(toAiSdkPart) };
}

function toAiSdkTool({ description, schema, strict, examples, call }: ShownTool): AiSdkTool {
  // The SDK asks for draft 7, but passes the schema on to the provider, so it gets the provider's form. It may edit it.
  const convert = (): Record<string, unknown> => structuredClone(schema);
  return {
    description,
    inputSchema: {
      "~standard": {
        version: 1,
        vendor: "toolgen",
        // The check is part of `execute`. Done here, it would put revived values into the conversation.
        validate: (value: unknown) => ({ value: value as Record<string, unknown> }),
        jsonSchema: { input: convert, output: convert },
      },
    },
    ...(strict !== undefined && { strict }),
    ...(examples && { inputExamples: examples.map((input) => ({ input })) }),
    execute: async (input: unknown, options?: { abortSignal?: AbortSignal | undefined }) => {
      const result = await call(input, options?.abortSignal);
      // The SDK stores the output and converts it again on a later turn, so the content has to be part of it.
      if (result.ok && result.content) return { kind: "toolgen/content", blocks: result.content, value: result.value };
      if (result.ok) return result.value;
      throw new Error(result.error.message, { cause: result.error });
    },
    toModelOutput,
  };
}

type OutputWithContent<Value> = Value | (ToolContent & { value: Value });

/** The value for `tools` in the AI SDK's `generateText`, `streamText` and agents. */
export function toAiSdk<Results, Data, Traits extends ToolTraits = PlainTraits>(
  tools: Toolset<Results, Data> & { readonly "~traits"?: Traits },
  options: AdapterOptions<Data> = {},
): {
  [Name in keyof Results]: AiSdkTool<
    Name extends Traits["withContent"] ? OutputWithContent<Results[Name]> : Results[Name]
  >;
} {
  const entries = shownTools(tools, options).map((tool) => [tool.name, toAiSdkTool(tool)]);
  return Object.fromEntries(entries);
}

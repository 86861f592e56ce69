import { isToolContent, type ToolContent, textContent } from "../../api/content.js";
import { isObject, type JsonObject } from "../../support/json.js";
import { joinText, type Piece } from "../../targets/exchange.js";
import type { NamedInput } from "../inputs.js";
import type { Encoded } from "../module-types.js";
import type { Returned } from "../respond.js";
import type { PlainTraits, ToolTraits } from "../view-types.js";
import { AiSdkInput, type ExecuteOptions } from "./ai-sdk-input.js";
import { type AdapterOptions, type ShownTool, shownTools, type TypedToolset } from "./shown.js";
import { type StandardToolSchema, standardIssues } from "./standard-schema.js";

// biome-ignore lint/suspicious/noExplicitAny: A part's form depends on the SDK's version, and must fit each one's types.
type AiSdkPart = any;

/** Fits `Tool` in the AI SDK 6 and 7. */
export interface AiSdkTool<Value = unknown, Input = Record<string, unknown>> {
  description: string;
  inputSchema: StandardToolSchema<Input>;
  strict?: boolean;
  inputExamples?: { input: Input & JsonObject }[];
  execute(input: unknown, options?: { abortSignal?: AbortSignal | undefined }): Promise<Value>;
  toModelOutput(result: { output: unknown }): { type: "text"; value: string } | { type: "content"; value: AiSdkPart[] };
}

/** Only version 7 knows a "file" part. It takes the older parts too, but warns that they are deprecated. */
function toAiSdkPart(piece: Piece, knowsFileParts: boolean): AiSdkPart {
  if (piece.type === "text") return piece;
  const { data, mimeType: mediaType } = piece;
  if (knowsFileParts) return { type: "file", data: { type: "data", data }, mediaType };
  return { type: mediaType.startsWith("image/") ? "image-data" : "file-data", data, mediaType };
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

/** The SDK stores an output and converts it again on later turns, so what the model reads has to be part of it. */
function toStoredOutput({ value, content }: Returned): unknown {
  // Data that only looks like content is wrapped too, or it would be taken for content then.
  const isLookalike = isStoredContent(value) && !isToolContent(value);
  const blocks = content ?? (isLookalike ? textContent(JSON.stringify(value)).blocks : undefined);
  return blocks ? { kind: "toolgen/content", blocks, value } : value;
}

function toAiSdkTool(tool: ShownTool): AiSdkTool {
  const { description, schema, strict, examples } = tool;
  const input = new AiSdkInput(tool);
  let knowsFileParts = false;
  // The SDK asks for draft 7, but passes the schema on to the provider, so it gets the provider's form. It may edit it.
  const convert = (): Record<string, unknown> => structuredClone(schema);
  const validate = async (sent: unknown): Promise<object> => {
    const result = await input.validate(sent);
    return result.ok ? { value: result.value } : { issues: standardIssues(result.error) };
  };
  return {
    description,
    inputSchema: {
      "~standard": {
        version: 1,
        vendor: "toolgen",
        validate: validate as never,
        jsonSchema: { input: convert, output: convert },
      },
    },
    ...(strict !== undefined && { strict }),
    ...(examples && { inputExamples: examples.map((example) => ({ input: example })) }),
    execute: async (args: unknown, options: ExecuteOptions = {}) => {
      // Version 6 calls this key `experimental_context`.
      knowsFileParts = "context" in options;
      const result = await input.execute(args, options);
      if (result.ok) return toStoredOutput(result);
      throw new Error(result.error.message, { cause: result.error });
    },
    toModelOutput: ({ output }) => {
      const pieces = tool.pieces({ value: output, ...(isStoredContent(output) && { content: output.blocks }) });
      if (pieces.every(({ type }) => type === "text")) return { type: "text", value: joinText(pieces) };
      return { type: "content", value: pieces.map((piece) => toAiSdkPart(piece, knowsFileParts)) };
    },
  };
}

type OutputWithContent<Value> = Value | (ToolContent & { value: Value });

/** The value for `tools` in the AI SDK's `generateText`, `streamText` and agents. */
export function toAiSdk<Results, Data, Traits extends ToolTraits = PlainTraits, Inputs = unknown>(
  tools: TypedToolset<Results, Data, Inputs> & { readonly "~traits"?: Traits },
  options: AdapterOptions<Data> = {},
): {
  [Name in keyof Results]: AiSdkTool<
    Name extends Traits["withContent"] ? OutputWithContent<Results[Name]> : Results[Name],
    Encoded<NamedInput<Inputs, Name>>
  >;
} {
  const entries = shownTools(tools, options).map((tool) => [tool.name, toAiSdkTool(tool)]);
  return Object.fromEntries(entries);
}

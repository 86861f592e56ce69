import type { ObjectSchema } from "../envelope.js";
import { type Answer, asText, dataUrl, isImageType, markedText, PDF, type Piece } from "../exchange.js";
import type { Target } from "../target.js";
import { openaiRules } from "./openai.js";

export type ResponsesTool = {
  type: "function";
  name: string;
  description?: string;
  parameters: ObjectSchema;
  strict: boolean;
};

type OutputItem = { type?: string; call_id?: unknown; name?: unknown; arguments?: unknown; status?: unknown };

export type ResponsesReply = { output: readonly OutputItem[]; status?: string | undefined };

type OutputPart =
  | { type: "input_text"; text: string }
  | { type: "input_image"; image_url: string }
  | { type: "input_file"; filename: string; file_data: string };

export type ResponsesMessage = { type: "function_call_output"; call_id: string; output: string | OutputPart[] };

function toPart(piece: Piece): OutputPart {
  if (piece.type === "media") {
    if (isImageType(piece.mimeType)) return { type: "input_image", image_url: dataUrl(piece) };
    if (piece.mimeType === PDF) return { type: "input_file", filename: "result.pdf", file_data: dataUrl(piece) };
  }
  return { type: "input_text", text: asText(piece) };
}

function toMessage(answer: Answer): ResponsesMessage {
  const parts = answer.pieces.map(toPart);
  const output = parts.every((part) => part.type === "input_text") ? markedText(answer) : parts;
  return { type: "function_call_output", call_id: answer.call.id, output };
}

export const openaiResponses: Target<ResponsesTool, ResponsesReply, ResponsesMessage> = {
  ...openaiRules,
  envelope: {
    recognises: (entry) => entry.type === "function" && !("function" in entry),
    constants: { type: "function" },
    paths: { name: ["name"], description: ["description"], input: ["parameters"], strict: ["strict"] },
    alsoRead: { output: [["output_schema"]] },
    explicitStrict: true,
    strictByDefault: true,
    optionalInput: true,
  },
  exchange: {
    expects: "a response, with `output`",
    calls: ({ output, status }) => {
      if (!Array.isArray(output)) return undefined;
      const items: readonly OutputItem[] = output;
      const unfinished = status === "incomplete" ? items.at(-1) : undefined;
      return items
        .filter((item) => item.type === "function_call")
        .map((item) => ({
          id: String(item.call_id),
          name: String(item.name),
          arguments: item.arguments,
          cutOff: item.status === "incomplete" || (item === unfinished && item.status !== "completed"),
        }));
    },
    messages: (answers) => answers.map(toMessage),
  },
};

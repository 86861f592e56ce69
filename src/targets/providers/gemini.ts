import { isObject, type Json, type JsonObject } from "../../support/json.js";
import type { ObjectSchema } from "../envelope.js";
import {
  type Answer,
  isImageOrPdf,
  joinText,
  type MediaPiece,
  type Piece,
  type StopReasons,
  stateOfCall,
} from "../exchange.js";
import type { Target } from "../target.js";
import { checkGeminiSchema, toGeminiSchema } from "./gemini-schema.js";

export type GeminiTool = {
  functionDeclarations: { name: string; description?: string; parametersJsonSchema: ObjectSchema }[];
};

type ReplyPart = {
  functionCall?: {
    id?: string;
    name?: string;
    args?: unknown;
    partialArgs?: readonly unknown[];
    willContinue?: boolean;
  };
};

export type GeminiReply = {
  candidates?: readonly { content?: { parts?: readonly ReplyPart[] }; finishReason?: string }[];
  modelVersion?: string;
  promptFeedback?: unknown;
  usageMetadata?: unknown;
};

type FunctionResponse = {
  id?: string;
  name: string;
  response: JsonObject;
  parts?: { inlineData: { mimeType: string; data: string } }[];
};

export type GeminiMessage = { role: "user"; parts: { functionResponse: FunctionResponse }[] };

export const GEMINI_STOPS: StopReasons = { STOP: "whole", MAX_TOKENS: "cut-off" };

function hasRefKey(value: Json): boolean {
  if (typeof value !== "object" || value === null) return false;
  return Object.hasOwn(value, "$ref") || Object.values(value).some(hasRefKey);
}

const geminiTakes = (mimeType: string): boolean => isImageOrPdf(mimeType) && mimeType !== "image/gif";
const isAttachable = (piece: Piece): piece is MediaPiece => piece.type === "media" && geminiTakes(piece.mimeType);

function toResponse({ call, failed, pieces, value }: Answer): FunctionResponse {
  // Gemini reads a `$ref` key as a link to an attachment and refuses the request, so such a result goes as JSON text.
  const isData = value !== undefined && !hasRefKey(value);
  const result = isData ? value : joinText(pieces.filter((piece) => !isAttachable(piece)));
  const parts = pieces.filter(isAttachable).map(({ mimeType, data }) => ({ inlineData: { mimeType, data } }));
  return {
    ...(call.id !== "" && { id: call.id }),
    name: call.name,
    response: failed ? { error: result } : { output: result },
    ...(parts.length > 0 && { parts }),
  };
}

/** Models before Gemini 3 refuse media inside a response, so there it follows the responses. */
function toGeminiMessage(answers: readonly Answer[]): GeminiMessage {
  const responses = answers.map(toResponse);
  const isOlder = /gemini-[12]\./.test(answers[0]?.call.model ?? "");
  const media = isOlder ? responses.flatMap(({ parts = [] }) => parts) : [];
  const parts = responses.map(({ parts, ...rest }) => ({
    functionResponse: { ...rest, ...(!isOlder && parts && { parts }) },
  }));
  return { role: "user", parts: [...parts, ...(media as never[])] };
}

export const gemini: Target<GeminiTool, GeminiReply, GeminiMessage> = {
  label: "Gemini",
  envelope: {
    recognises: (entry) =>
      ["functionDeclarations", "parametersJsonSchema", "parameters_json_schema"].some((key) => key in entry),
    paths: { name: ["name"], description: ["description"], input: ["parametersJsonSchema"] },
    alsoRead: { input: [["parameters"]], output: [["responseJsonSchema"], ["response"]], strict: [["strict"]] },
    group: "functionDeclarations",
    optionalInput: true,
  },
  toolName: {
    pattern: /^[A-Za-z_][\w.:-]{0,127}$/,
    allowed: "1 to 128 letters, digits, _, ., : or -, starting with a letter or _",
  },
  propertyKey: { pattern: /^[A-Za-z_]\w{0,63}$/, allowed: "1 to 64 letters, digits or _, starting with a letter or _" },
  maxTools: 512,
  dialect: toGeminiSchema,
  check: checkGeminiSchema,
  exchange: {
    expects: "the result of generateContent, with `candidates`",
    calls: ({ candidates, promptFeedback, usageMetadata, modelVersion: model }) => {
      // A blocked prompt gives a reply without candidates.
      if (candidates === undefined) return isObject(promptFeedback ?? usageMetadata) ? [] : undefined;
      const parts = candidates[0]?.content?.parts ?? [];
      if (parts.some((part) => Object(part).function_call)) return undefined;
      return parts.flatMap(({ functionCall: call }, at) => {
        if (call === undefined) return [];
        const isFragment = call.willContinue || call.partialArgs?.length;
        const state = isFragment
          ? "unfinished"
          : stateOfCall(GEMINI_STOPS, candidates[0]?.finishReason, at === parts.length - 1);
        return { id: call.id ?? "", name: call.name ?? "", arguments: call.args, state, model };
      });
    },
    messages: (answers) => [toGeminiMessage(answers)],
    takes: geminiTakes,
  },
};

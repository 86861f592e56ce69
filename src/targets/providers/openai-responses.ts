import type { ObjectSchema } from "../envelope.js";
import {
  type Answer,
  asText,
  dataUrl,
  isImageOrPdf,
  isImageType,
  markedText,
  PDF,
  type Piece,
  type RequestedCall,
  type StopReasons,
  stateOfCall,
} from "../exchange.js";
import { SEARCH_TOOL } from "../search-tools.js";
import type { Target } from "../target.js";
import { openaiRules } from "./openai.js";

export type ResponsesTool = {
  type: "function";
  name: string;
  description?: string;
  parameters: ObjectSchema;
  strict: boolean;
  defer_loading?: boolean;
};

type SearchEntry = { type: "tool_search"; execution: "client"; description: string; parameters: ObjectSchema };

export type SearchOutput = { type: "tool_search_output"; execution: "client"; call_id: string; tools: ResponsesTool[] };

type OutputItem = {
  type?: string;
  call_id?: unknown;
  name?: unknown;
  arguments?: unknown;
  status?: unknown;
  caller?: unknown;
  namespace?: unknown;
  execution?: unknown;
};

export type ResponsesReply = {
  output: readonly OutputItem[];
  status?: string | undefined;
  incomplete_details?: { reason?: string | undefined } | null | undefined;
};

type OutputPart =
  | { type: "input_text"; text: string }
  | { type: "input_image"; image_url: string }
  | { type: "input_audio"; audio_url: string }
  | { type: "input_file"; filename: string; file_data: string };

type CallOrigin = { type: "direct" } | { type: "program"; caller_id: string };

export type ResponsesMessage = {
  type: "function_call_output";
  call_id: string;
  output: string | OutputPart[];
  caller?: CallOrigin;
};

/** A response's status or, if that is "incomplete" and a reason is given, the reason. */
export const RESPONSES_STOPS: StopReasons = { completed: "whole", incomplete: "cut-off", max_output_tokens: "cut-off" };

function responsesCalls({ output, status, incomplete_details }: ResponsesReply): RequestedCall[] | undefined {
  // A framework's copy of the reply has the id under another key.
  if (output.some(({ type = "", call_id }) => /^(?:function|tool_search)_call$/.test(type) && call_id === undefined))
    return undefined;
  const reason = (status === "incomplete" && incomplete_details?.reason) || status;
  return output.flatMap((item, at) => {
    const isSearch = item.type === "tool_search_call" && item.execution === "client";
    // A deferred function outside any namespace has its own name as one. Any other namespace is not the toolset's.
    if (!isSearch && (item.type !== "function_call" || (item.namespace || item.name) !== item.name)) return [];
    const isFinished = (item.status ?? "completed") === "completed";
    const mayBeCut = at === output.length - 1 && item.status !== "completed";
    const state: RequestedCall["state"] = isFinished ? stateOfCall(RESPONSES_STOPS, reason, mayBeCut) : "unfinished";
    const call = { id: String(item.call_id), arguments: item.arguments, state, caller: item.caller };
    return isSearch ? { ...call, name: SEARCH_TOOL, isSearch } : { ...call, name: String(item.name) };
  });
}

const isAudio = (mimeType: string): boolean => /^audio\/(?:wav|mpeg|mp3)$/.test(mimeType);

function toPart(piece: Piece): OutputPart {
  if (piece.type === "media") {
    if (isImageType(piece.mimeType)) return { type: "input_image", image_url: dataUrl(piece) };
    if (isAudio(piece.mimeType)) return { type: "input_audio", audio_url: dataUrl(piece) };
    if (piece.mimeType === PDF) return { type: "input_file", filename: "result.pdf", file_data: dataUrl(piece) };
  }
  return { type: "input_text", text: asText(piece) };
}

function toMessage(answer: Answer): ResponsesMessage | SearchOutput {
  const { call, found = [] } = answer;
  if (call.isSearch)
    return { type: "tool_search_output", execution: "client", call_id: call.id, tools: found as ResponsesTool[] };
  const parts = answer.pieces.map(toPart);
  const output = parts.every((part) => part.type === "input_text") ? markedText(answer) : parts;
  const caller = answer.call.caller as CallOrigin | null | undefined;
  return { type: "function_call_output", call_id: answer.call.id, output, ...(caller && { caller }) };
}

export const openaiResponses: Target<ResponsesTool, ResponsesReply, ResponsesMessage | SearchOutput, SearchEntry> = {
  ...openaiRules,
  envelope: {
    recognises: (entry) => entry.type === "function" && !("function" in entry),
    constants: { type: "function" },
    paths: { name: ["name"], description: ["description"], input: ["parameters"], strict: ["strict"] },
    alsoRead: { output: [["output_schema"]] },
    explicitStrict: true,
    strictByDefault: true,
    optionalInput: true,
    vendor: "openai",
    ownKeys: ["defer_loading", "allowed_callers", "output_schema"],
  },
  searchEntry: ({ description = "", parameters = {} }) => ({
    type: "tool_search",
    execution: "client",
    description,
    parameters,
  }),
  exchange: {
    expects: "a response, with `output`",
    calls: (reply) => (Array.isArray(reply.output) ? responsesCalls(reply) : undefined),
    messages: (answers) => answers.map(toMessage),
    takes: isImageOrPdf,
  },
};

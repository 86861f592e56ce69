import { getOwn, type Json, type JsonObject } from "../support/json.js";

/**
 * - `whole`: the model finished the call, and the reply stands.
 * - `cut-off`: a limit ended the reply during this call, so arguments that parse may still be incomplete.
 * - `unfinished`: the provider says that this call is not complete.
 * - `discarded`: the reply failed, was refused or is still being written.
 */
type CallState = "whole" | "cut-off" | "unfinished" | "discarded";

/** The stop reasons under which calls may run, each with the state that it leaves the reply's last part in. */
export type StopReasons = Readonly<Record<string, "whole" | "cut-off">>;

/** A reply built by hand has no stop reason. `null` is not that: it marks a stream that has not ended. */
export function stateOfCall(allowed: StopReasons, reason: string | null | undefined, isLast: boolean): CallState {
  if (reason === undefined) return "whole";
  const last = getOwn(allowed, String(reason));
  return last === undefined ? "discarded" : isLast ? last : "whole";
}

/** One call that a model asked for. */
export interface RequestedCall {
  /** Empty where the provider gives none. */
  id: string;
  name: string;
  /** An object, or JSON text. */
  arguments: unknown;
  state: CallState;
  /** The hosted program that made the call, which the provider resumes with the answer. */
  caller?: unknown;
  /** It came as the provider's own kind of search, and not as a call to a function. */
  isSearch?: true;
  /** The model that made the call, where the reply says. */
  model?: string | undefined;
}

interface TextPiece {
  type: "text";
  text: string;
}

export interface MediaPiece {
  type: "media";
  mimeType: string;
  /** Base64. */
  data: string;
  uri?: string;
}

export type Piece = TextPiece | MediaPiece;

/** What came of a call, before any provider's format. */
export interface Answer {
  call: RequestedCall;
  failed: boolean;
  pieces: Piece[];
  /** The result as data, when `pieces` is only its JSON text. */
  value?: Json;
  /** For a search in the provider's own way: the entries of the tools that it found. */
  found?: JsonObject[];
}

/** How a provider asks for calls and takes their results. */
export interface Exchange<Reply, Message> {
  /** What a reply is, for the error about something else. */
  expects: string;
  /** Undefined if this is not the provider's reply. */
  calls(reply: Reply): RequestedCall[] | undefined;
  /** Never called without an answer. */
  messages(answers: readonly Answer[]): Message[];
  /** Whether a tool result itself can hold media of this type. */
  takes(mimeType: string): boolean;
}

/** A content block of a reply, as Anthropic and MCP both write it. */
export type UseBlock = { type: string; id?: unknown; name?: unknown; input?: unknown; toolset_name?: unknown };

/** The calls among a reply's blocks, but for those to a toolset of the provider's own, such as its browser. */
export function toolUseCalls(
  blocks: readonly UseBlock[],
  allowed: StopReasons,
  reason: string | null | undefined,
): RequestedCall[] | undefined {
  // A framework's copy of the reply has its calls in another form.
  if (blocks.some(({ type }) => /^tool.?call$/i.test(type))) return undefined;
  return blocks.flatMap(({ type, id, name, input, toolset_name }, at) => {
    if (type !== "tool_use" || toolset_name) return [];
    const state = stateOfCall(allowed, reason, at === blocks.length - 1);
    return { id: String(id ?? ""), name: String(name ?? ""), arguments: input, state };
  });
}

export type ImageType = "image/png" | "image/jpeg" | "image/gif" | "image/webp";

export function isImageType(mimeType: string): mimeType is ImageType {
  return /^image\/(png|jpeg|gif|webp)$/.test(mimeType);
}

export const PDF = "application/pdf";

export const isImageOrPdf = (mimeType: string): boolean => isImageType(mimeType) || mimeType === PDF;

export function dataUrl({ mimeType, data }: MediaPiece): string {
  return `data:${mimeType};base64,${data}`;
}

/** A piece as text. Media that a provider cannot take is named, so that the model knows what it has not seen. */
export function asText(piece: Piece): string {
  if (piece.type === "text") return piece.text;
  return `[${piece.mimeType} content${piece.uri ? ` at ${piece.uri}` : ""} left out: this API cannot take it in a tool result]`;
}

export function joinText(pieces: readonly Piece[]): string {
  return pieces.map(asText).join("\n");
}

/** The whole answer as text, for providers that have no flag for a failure. */
export function markedText({ failed, pieces }: Answer): string {
  return failed ? `Error: ${joinText(pieces)}` : joinText(pieces);
}

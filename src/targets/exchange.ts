import type { Json } from "../support/json.js";

/** One call that a model asked for. */
export interface RequestedCall {
  /** Empty where the provider gives none. */
  id: string;
  name: string;
  /** An object, or JSON text. */
  arguments: unknown;
  /** The reply ended while this call was being written, so arguments that parse may still be incomplete. */
  cutOff: boolean;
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
}

/** How a provider asks for calls and takes their results. */
export interface Exchange<Reply, Message> {
  /** What a reply is, for the error about something else. */
  expects: string;
  /** Undefined if this is not the provider's reply. */
  calls(reply: Reply): RequestedCall[] | undefined;
  /** Never called without an answer. */
  messages(answers: readonly Answer[]): Message[];
}

/** A content block of a reply, as Anthropic and MCP both write it. */
export type UseBlock = { type: string; id?: unknown; name?: unknown; input?: unknown };

/** The calls among a reply's blocks. Only the last block of an interrupted reply can be cut off. */
export function toolUseCalls(blocks: readonly UseBlock[], isInterrupted: boolean): RequestedCall[] {
  return blocks.flatMap(({ type, id, name, input }, at) => {
    const cutOff = isInterrupted && at === blocks.length - 1;
    return type === "tool_use" ? { id: String(id ?? ""), name: String(name ?? ""), arguments: input, cutOff } : [];
  });
}

export type ImageType = "image/png" | "image/jpeg" | "image/gif" | "image/webp";

export function isImageType(mimeType: string): mimeType is ImageType {
  return /^image\/(png|jpeg|gif|webp)$/.test(mimeType);
}

export const PDF = "application/pdf";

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

import { toBase64 } from "../support/base64.js";

const CONTENT_BRAND = Symbol.for("toolgen.content");

/** One part of a result, in MCP's form. `data` and `blob` are base64. */
export type ContentBlock =
  | { type: "text"; text: string }
  | { type: "image"; data: string; mimeType: string }
  | { type: "audio"; data: string; mimeType: string }
  | { type: "resource"; resource: { uri: string; mimeType?: string } & ({ text: string } | { blob: string }) }
  | { type: "resource_link"; uri: string; name: string; title?: string; description?: string; mimeType?: string };

/** A result made of content blocks rather than data. The content helpers make one. */
export interface ToolContent {
  readonly kind: "toolgen/content";
  readonly blocks: readonly ContentBlock[];
}

/** Bytes, or their base64 text. */
type Bytes = Uint8Array | ArrayBuffer | string;
type Uri = string | { readonly href: string };

function brandContent(blocks: ContentBlock[]): ToolContent {
  const content = { kind: "toolgen/content", blocks, [CONTENT_BRAND]: true } as const;
  return content;
}

/** True for what the helpers of any copy of the package made, and false for data that only has the same fields. */
export function isToolContent(value: unknown): value is ToolContent {
  return typeof value === "object" && value !== null && CONTENT_BRAND in value;
}

function base64Of(data: Bytes): string {
  if (typeof data !== "string") return toBase64(ArrayBuffer.isView(data) ? data : new Uint8Array(data));
  try {
    return btoa(atob(data));
  } catch {
    throw new TypeError("Content must be bytes or base64 text, without a data: prefix.");
  }
}

const hrefOf = (uri: Uri): string => (typeof uri === "string" ? uri : uri.href);

export function textContent(text: string): ToolContent {
  return brandContent([{ type: "text", text }]);
}

export function imageContent(data: Bytes, mimeType: string): ToolContent {
  return brandContent([{ type: "image", data: base64Of(data), mimeType }]);
}

export function audioContent(data: Bytes, mimeType: string): ToolContent {
  return brandContent([{ type: "audio", data: base64Of(data), mimeType }]);
}

/** Embeds a document. A string is its text; bytes travel as base64. */
export function resourceContent(uri: Uri, body: string | Uint8Array | ArrayBuffer, mimeType?: string): ToolContent {
  const payload = typeof body === "string" ? { text: body } : { blob: base64Of(body) };
  return brandContent([
    { type: "resource", resource: { uri: hrefOf(uri), ...(mimeType && { mimeType }), ...payload } },
  ]);
}

/** Points to a document that the client can fetch. Its name is the address unless one is given. */
export function resourceLink(
  uri: Uri,
  details: { name?: string; title?: string; description?: string; mimeType?: string } = {},
): ToolContent {
  return brandContent([{ type: "resource_link", ...details, uri: hrefOf(uri), name: details.name ?? hrefOf(uri) }]);
}

/** Joins several parts into one result, in order. */
export function mixedContent(...parts: (ToolContent | string)[]): ToolContent {
  return brandContent(parts.flatMap((part) => (typeof part === "string" ? textContent(part) : part).blocks));
}

import { toBase64 } from "../support/base64.js";

const BRAND = Symbol.for("toolgen.content");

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
type Address = string | { readonly href: string };

function contentOf(blocks: ContentBlock[]): ToolContent {
  const content = { kind: "toolgen/content", blocks, [BRAND]: true } as const;
  return content;
}

/** Data that merely looks like content, such as a model's own argument sent back, does not pass. */
export function isToolContent(value: unknown): value is ToolContent {
  return typeof value === "object" && value !== null && BRAND in value;
}

function base64Of(data: Bytes): string {
  if (typeof data !== "string") return toBase64(ArrayBuffer.isView(data) ? data : new Uint8Array(data));
  try {
    return btoa(atob(data));
  } catch {
    throw new TypeError("Content must be bytes or base64 text, without a data: prefix.");
  }
}

const hrefOf = (uri: Address): string => (typeof uri === "string" ? uri : uri.href);

export function textContent(text: string): ToolContent {
  return contentOf([{ type: "text", text }]);
}

export function imageContent(data: Bytes, mimeType: string): ToolContent {
  return contentOf([{ type: "image", data: base64Of(data), mimeType }]);
}

export function audioContent(data: Bytes, mimeType: string): ToolContent {
  return contentOf([{ type: "audio", data: base64Of(data), mimeType }]);
}

/** Embeds a document. A string is its text; bytes travel as base64. */
export function resourceContent(uri: Address, body: string | Uint8Array | ArrayBuffer, mimeType?: string): ToolContent {
  const payload = typeof body === "string" ? { text: body } : { blob: base64Of(body) };
  return contentOf([{ type: "resource", resource: { uri: hrefOf(uri), ...(mimeType && { mimeType }), ...payload } }]);
}

/** Points to a document that the client can fetch. Its name is the address unless one is given. */
export function resourceLink(
  uri: Address,
  details: { name?: string; title?: string; description?: string; mimeType?: string } = {},
): ToolContent {
  return contentOf([{ type: "resource_link", ...details, uri: hrefOf(uri), name: details.name ?? hrefOf(uri) }]);
}

/** Joins several parts into one result, in order. */
export function mixedContent(...parts: (ToolContent | string)[]): ToolContent {
  return contentOf(parts.flatMap((part) => (typeof part === "string" ? textContent(part) : part).blocks));
}

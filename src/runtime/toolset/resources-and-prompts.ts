import { type ContentBlock, isToolContent, type ToolContent } from "../../api/content.js";
import type { ResourceOrPrompt } from "../../model/resource-or-prompt.js";
import { toBase64 } from "../../support/base64.js";
import { isObject } from "../../support/json.js";
import type { Issue } from "../../validate/issue.js";
import { UnreadableValue } from "../arguments/limits.js";
import { checkedBlocks, encodeResult, type Outcome } from "../results/result.js";
import type { CallOptions, CallResult } from "../types.js";
import type { StoredTool } from "./data.js";
import type { BoundTool } from "./handlers.js";

export type BoundResourceOrPrompt<Kind = ResourceOrPrompt["kind"]> = BoundTool & {
  offer: Extract<ResourceOrPrompt, { kind: Kind }>;
};

export interface ResourcesAndPrompts {
  list(): BoundResourceOrPrompt[];
  /** A resource gives a list of `ResourcePart`, which is empty if it is not there. A prompt gives MCP's result. */
  call(key: string, args: unknown, options: CallOptions): Promise<CallResult>;
}

/** Its `uri` is the one that was asked for, unless it has its own. */
export type ResourcePart = { uri?: string; mimeType?: string } & ({ text: string } | { blob: string });

function unfit(message: string): never {
  throw new UnreadableValue(undefined, message);
}

function partOf(block: ContentBlock, mimeType = "text/plain"): ResourcePart {
  if (block.type === "text") return { mimeType, text: block.text };
  if (block.type === "resource") return block.resource;
  if (block.type === "resource_link") return unfit("is a link; return the document, with resourceContent");
  return { mimeType: block.mimeType, blob: block.data };
}

function resourceParts(returned: unknown, tool: StoredTool, mimeType: string | undefined): Outcome {
  if (returned === undefined || returned === null) return { value: [] };
  if (typeof returned === "string")
    return { value: [partOf({ type: "text", text: returned.toWellFormed() }, mimeType)] };
  if (ArrayBuffer.isView(returned))
    return { value: [{ mimeType: mimeType ?? "application/octet-stream", blob: toBase64(returned as Uint8Array) }] };
  const { value, content = isToolContent(value) ? value.blocks : undefined, warnings } = encodeResult(returned, tool);
  const parts = content?.map((block) => partOf(block, mimeType));
  return { value: parts ?? [{ mimeType: mimeType ?? "application/json", text: JSON.stringify(value) }], warnings };
}

/** MCP gives each message one block, so content with several becomes several messages. */
function messagesOf(part: unknown): { role: string; content: ContentBlock }[] {
  const { role, content } = isObject(part) && "role" in part ? part : { role: "user", content: part };
  if (role !== "user" && role !== "assistant") return unfit('has a message whose role is not "user" or "assistant"');
  const blocks =
    typeof content === "string" ? [{ type: "text", text: content }] : ((content as ToolContent)?.blocks ?? [content]);
  const faults: Issue[] = [];
  const messages = checkedBlocks(blocks, faults).map((block) => ({ role, content: block }));
  return faults[0] ? unfit(`${faults[0].path}: ${faults[0].message}`) : messages;
}

function promptResult(returned: unknown): object {
  const { messages, description } =
    isObject(returned) && "messages" in returned ? returned : ({ messages: returned } as Record<string, unknown>);
  return {
    ...(typeof description === "string" && { description: description.toWellFormed() }),
    messages: [messages].flat().flatMap(messagesOf),
  };
}

/** Turns what the handler of a resource or a prompt returned into the call's value. It throws if that does not fit. */
export function encodeOffer(returned: unknown, tool: StoredTool, offer: ResourceOrPrompt): Outcome {
  return offer.kind === "prompt" ? { value: promptResult(returned) } : resourceParts(returned, tool, offer.mimeType);
}

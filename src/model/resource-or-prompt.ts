// A resource or a prompt is read, checked and run as a tool is. That tool's `offer` says how MCP lists it.

import { countOf } from "../support/wording.js";

export type ResourceOrPrompt =
  | { kind: "prompt"; name: string }
  /** `uri` may be a template. */
  | { kind: "resource"; name: string; uri: string; mimeType?: string };

/** The internal tool name of a resource or prompt, such as `prompt review`. The space keeps it apart from real tools' names. */
export function offerKey(offer: ResourceOrPrompt): string {
  return `${offer.kind} ${offer.kind === "resource" ? offer.uri : offer.name}`;
}

export const isOfferKey = (name: string): boolean => /^(?:resource|prompt) /.test(name);

/** Such as "2 tools, 1 prompt", from tools' names and `offerKey`s. */
export function countByKind(names: readonly string[]): string {
  const offers = ["resource", "prompt"].flatMap((kind) => {
    const { length } = names.filter((name) => name.startsWith(`${kind} `));
    return length > 0 ? countOf(length, kind) : [];
  });
  return [countOf(names.filter((name) => !isOfferKey(name)).length, "tool"), ...offers].join(", ");
}

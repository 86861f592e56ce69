// Resources and prompts are read, checked and run as tools are. An offer says how one is served instead.

import { countOf } from "../support/wording.js";

export type ResourceOrPrompt =
  | { kind: "prompt"; name: string }
  /** `uri` may be a template. */
  | { kind: "resource"; name: string; uri: string; mimeType?: string };

/** The name under which an offer stands among the tools. It has a space, which no tool's name may have. */
export function offerKey(offer: ResourceOrPrompt): string {
  return `${offer.kind} ${offer.kind === "resource" ? offer.uri : offer.name}`;
}

export const isOfferKey = (name: string): boolean => /^(?:resource|prompt) /.test(name);

/** Such as "2 tools, 1 prompt", from the names of tools and the keys of offers. */
export function countByKind(names: readonly string[]): string {
  const offers = ["resource", "prompt"].flatMap((kind) => {
    const { length } = names.filter((name) => name.startsWith(`${kind} `));
    return length > 0 ? countOf(length, kind) : [];
  });
  return [countOf(names.filter((name) => !isOfferKey(name)).length, "tool"), ...offers].join(", ");
}

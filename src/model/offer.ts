// Resources and prompts are read, checked and run as tools are. An offer says how one is served instead.

import { countOf } from "../support/wording.js";

export type Offer =
  | { kind: "prompt"; name: string }
  /** `uri` may be a template. */
  | { kind: "resource"; name: string; uri: string; mimeType?: string };

/** The name under which an offer stands among the tools. It has a space, which no tool's name may have. */
export function offerKey(offer: Offer): string {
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

/** An expression of a URI template (RFC 6570): its operator, and its variables. */
export const URI_EXPRESSION = /\{([+#./;?&]?)([^{}]*)\}/g;

export function variablesOf(template: string): string[] {
  return [...template.matchAll(URI_EXPRESSION)].flatMap(([, , names = ""]) => names.replaceAll("*", "").split(","));
}

/** Splits off a closing `{?a,b}`, whose variables may come in any order or not at all. */
export function splitQuery(template: string): { path: string; query: string[] } {
  const [expression = ""] = /\{\?[^{}]*\}$/.exec(template) ?? [];
  return { path: template.slice(0, template.length - expression.length), query: variablesOf(expression) };
}

import type { JsonNode } from "../../disk/jsonc.js";
import type { ResolvedRef } from "../../schema/references.js";
import type { Editor } from "./editor.js";

/** The schemas that cannot be made nullable in place, as a reference names them, or a member of their `allOf`. */
export function pinnedSchemas(references: readonly ResolvedRef[]): Set<unknown> {
  const pinned = new Set<unknown>();
  for (const { target, steps } of references) {
    pinned.add(target);
    for (const [at, { value }] of steps.entries()) if (steps[at + 1]?.key === "allOf") pinned.add(value);
  }
  return pinned;
}

/** Rewrites each pointer that leads to or through a schema which is now the first member of an `anyOf`. */
export function followWrapped(
  editor: Editor,
  references: readonly ResolvedRef[],
  wrapped: ReadonlySet<unknown>,
  nodeOf: (pointer: string) => JsonNode | undefined,
): void {
  for (const { from, keyword, steps } of references) {
    const node = steps.some(({ value }) => wrapped.has(value)) ? nodeOf(`${from.pointer}/${keyword}`) : undefined;
    if (!node) continue;
    // The written segments are kept, with their escapes. The first is what comes before the pointer.
    const [address = "", fragment = ""] = String(node.value).split(/#(.*)/s);
    const segments = fragment.split(/\/|%2F/i).slice(1);
    const moved = segments.map((segment, at) => (wrapped.has(steps[at]?.value) ? `${segment}/anyOf/0` : segment));
    editor.replace(node, `${address}#/${moved.join("/")}`);
  }
}

import { ts } from "../typescript.js";
import type { Services } from "./context.js";
import type { Site } from "./draft.js";
import type { WrittenType } from "./leaf.js";

const FINGERPRINT_DEPTH = 5;
const MOST_FINGERPRINT_PARTS = 100;

/** Tells uses of one type apart. `Box<Port>` and `Box<number>` are one type to the checker, but `Port` may have tags. */
export function writtenFingerprint(
  { written, docs }: Services,
  start: WrittenType,
  isUnion: boolean,
  { at }: Site,
): string {
  let partsLeft = MOST_FINGERPRINT_PARTS;
  const print = (leaves: WrittenType, depth: number, withOwnNames: boolean): string => {
    if (depth === 0) return "";
    const prints = leaves.map((leaf) => {
      if (leaf.names.length === 0 && ts.isLiteralTypeNode(leaf.node)) return "";
      const names = withOwnNames ? leaf.names.filter((name) => docs.along(name)) : [];
      const parts = partsLeft < 0 ? [] : [...written.componentsOf(leaf), leaf.unfollowed?.() ?? []];
      if (depth < FINGERPRINT_DEPTH) partsLeft -= parts.filter((part) => part.length > 0).length;
      const inside = parts.map((part) => print(part, depth - 1, true));
      const own = names.map((name) => `${name.getSourceFile().fileName}:${name.pos}`).join();
      return own + (inside.some(Boolean) ? `(${inside})` : "");
    });
    return prints.some(Boolean) ? prints.join("|") : "";
  };
  const text = print(start, FINGERPRINT_DEPTH, isUnion);
  // A library's inferred type, such as zod's, branches almost without end. It is shared only within one declaration.
  return partsLeft < 0 ? `${text} ${at.file}:${at.line}:${at.column}` : text;
}

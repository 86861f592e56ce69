import { isInstalled, ts } from "../../typescript.js";
import type { Services } from "../context.js";
import type { Site } from "../draft.js";
import { originOf, type WrittenType } from "./leaf.js";

/** A library's inferred type, such as zod's, branches almost without end. Past this, uses are told apart by their place. */
const MOST_PARTS_COMPARED = 100;

/**
 * Tells uses of one type apart. `Box<Port>` and `Box<number>` are one type to the checker, but `Port` may have tags.
 * It lists the declarations with comments among the type's arguments, at any depth, each in its place.
 */
export function writtenFingerprint(
  { written, docs }: Services,
  start: WrittenType,
  isUnion: boolean,
  { at }: Site,
): string {
  let partsLeft = MOST_PARTS_COMPARED;
  const open = new Set<string>();
  const print = (leaves: WrittenType, withOwnNames: boolean): string => {
    const prints = leaves.map((leaf) => {
      if (leaf.names.length === 0 && ts.isLiteralTypeNode(leaf.node)) return "";
      const names = withOwnNames ? leaf.names.filter((name) => docs.along(name)) : [];
      // Types that the walk did not follow count too, since `LostLimits` reports on their members.
      const left = leaf.unfollowed?.() ?? [];
      const owners = left.flatMap(({ node }) =>
        "members" in node && !isInstalled(node.getSourceFile().fileName) ? node : [],
      );
      const own = [...names, ...owners].map((name) => `${name.getSourceFile().fileName}:${name.pos}`).join();
      const parts = partsLeft < 0 ? [] : [...written.componentsOf(leaf), left];
      const origin = parts.some(({ length }) => length > 0) ? originOf(leaf) : "";
      // A type that holds itself adds nothing the second time.
      if (!origin || open.has(origin)) return own;
      partsLeft -= open.size > 0 ? parts.filter(({ length }) => length > 0).length : 0;
      open.add(origin);
      const inside = parts.map((part) => print(part, true));
      open.delete(origin);
      return own + (inside.some(Boolean) ? `(${inside})` : "");
    });
    return prints.some(Boolean) ? [...new Set(prints)].join("|") : "";
  };
  const text = print(start, isUnion);
  return partsLeft < 0 ? `${text} ${at.file}:${at.line}:${at.column}` : text;
}

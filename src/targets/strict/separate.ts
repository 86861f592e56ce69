import type { Schema } from "../../schema/schema.js";
import { mapChildren, schemaNodes } from "../../schema/walk.js";
import { keysOf } from "../../support/json.js";
import { alternativesOf, EXCLUSIVE, freeName, NOTES, notesOf, spellingOf, wrapper } from "./marks.js";
import { Overlaps } from "./overlap.js";

const LABEL_NOTE = "The one key only names this alternative.";
const EXCLUSIVE_NOTE = "Must fit exactly one alternative.";

function labelFor(member: Schema, root: Schema): string {
  const [first = {}] = alternativesOf(member, root);
  const spelling = spellingOf(first);
  if (spelling === "entries") return "as_map";
  return `as_${spelling === "tuple" || spelling === "json" ? spelling : first.type}`;
}

/** Picks the members to wrap in a label, so that no two others are ambiguous. It prefers one that is already respelled. */
function chooseLabelled(members: readonly Schema[], overlaps: Overlaps): Set<number> {
  const labelled = new Set<number>();
  for (const [later, member] of members.entries()) {
    for (let earlier = 0; earlier < later && !labelled.has(later); earlier++) {
      const other = members[earlier] as Schema;
      if (labelled.has(earlier) || !overlaps.ambiguous(other, member)) continue;
      labelled.add(spellingOf(other) !== undefined && spellingOf(member) === undefined ? earlier : later);
    }
  }
  return labelled;
}

/**
 * Spelling can make the members of a union look alike: an empty record and an empty array are both `[]`. Such a member
 * is put in an object with one key. No other object in the schema has that key, so labels cause no new ambiguity.
 */
export function separateUnions(root: Schema): Schema {
  const keys = new Set(schemaNodes(root).flatMap(({ schema }) => keysOf(schema.properties)));
  const overlaps = new Overlaps(root);
  const separate = (node: Schema): Schema => {
    const copy = mapChildren(node, separate);
    const members = node.anyOf;
    if (members === undefined) return copy;
    const labelled = chooseLabelled(members, overlaps);
    const used = new Set<string>();
    copy.anyOf = copy.anyOf?.map((member, at) => {
      if (!labelled.has(at)) return member;
      const label = freeName(labelFor(member, root), (name) => keys.has(name) || used.has(name));
      used.add(label);
      return { ...wrapper(label, member), [NOTES]: [LABEL_NOTE] };
    });
    if (node[EXCLUSIVE] && members.some((a, at) => members.slice(0, at).some((b) => overlaps.overlap(a, b))))
      copy[NOTES] = [...notesOf(node), EXCLUSIVE_NOTE];
    return copy;
  };
  return separate(root);
}

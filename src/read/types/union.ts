import { groupBy } from "../../support/groups.js";
import { canonicalText, type Json } from "../../support/json.js";
import { type Draft, isPlaceholder, NOTES, PLACEHOLDER, withNotes } from "./draft.js";

function isLiteral(draft: Draft): boolean {
  return draft.const !== undefined;
}

function mergeLiterals(group: Draft[]): Draft {
  const [{ const: _first, ...keywords } = {}] = group;
  const values = [...new Set(group.map((draft) => draft.const as Json))];
  const addenda = [...new Set(group.flatMap((draft) => draft[NOTES]?.addenda ?? []))];
  const isBoolean = keywords.type === "boolean" && values.length === 2;
  const merged: Draft = isBoolean
    ? keywords
    : values.length === 1
      ? { ...keywords, const: values[0] }
      : { ...keywords, enum: values };
  return withNotes(merged, { addenda });
}

/** Alternatives with one key are the same scalar, or literals that belong in one `enum`. */
function groupKey(draft: Draft): unknown {
  const hasParts = draft[NOTES]?.shared || draft.anyOf || draft.type === "object" || draft.type === "array";
  if (hasParts) return draft;
  const isBare = isLiteral(draft) && Object.keys(draft).length === 2;
  return isBare ? draft.type : `${isLiteral(draft)}${canonicalText({ ...draft, const: undefined })}`;
}

/** The plainest schema for a choice: literals of one type become an enum, and a lone alternative stands alone. */
export function unionOf(alternatives: readonly Draft[]): Draft {
  // A member that could not be read has been reported, and as `{}` it would swallow the others.
  const readable = alternatives.filter((draft) => !isPlaceholder(draft));
  if (readable.length < alternatives.length) return readable.length > 0 ? unionOf(readable) : PLACEHOLDER;
  const flat = alternatives.flatMap((draft) =>
    draft.anyOf && Object.keys(draft).length === 1 ? draft.anyOf : [draft],
  );
  const groups = groupBy(flat, groupKey);
  const members = [...groups.values()].flatMap((group): Draft[] =>
    group.some(isLiteral) ? [mergeLiterals(group)] : group.slice(0, 1),
  );
  const [only] = members;
  if (only && members.length === 1) return only;
  // What the members' comments say is about the value as a whole.
  const addenda = [
    ...alternatives.filter((draft) => !flat.includes(draft)),
    ...members.filter((member) => !member.description),
  ].flatMap((draft) => draft[NOTES]?.addenda ?? []);
  const anyOf = members.map((member) => (member.description ? member : withNotes(member, { addenda: [] })));
  return withNotes(
    { anyOf: anyOf.toSorted((a, b) => Number(a.type === "null") - Number(b.type === "null")) },
    { addenda },
  );
}

import { groupBy } from "../../../support/groups.js";
import { canonicalText, type Json } from "../../../support/json.js";
import { type Draft, isAnyOfOnly, isPlaceholder, META, PLACEHOLDER, withMeta } from "../draft.js";

function isLiteral(draft: Draft): boolean {
  return draft.const !== undefined;
}

function mergeLiterals(group: Draft[]): Draft {
  const [{ const: _first, ...keywords } = {}] = group;
  const values = [...new Set(group.map((draft) => draft.const as Json))];
  const extraLines = [...new Set(group.flatMap((draft) => draft[META]?.extraLines ?? []))];
  const isBoolean = keywords.type === "boolean" && values.length === 2;
  const literals: Draft = values.length === 1 ? { const: values[0] } : { enum: values };
  return withMeta(isBoolean ? keywords : { ...keywords, ...literals }, { extraLines });
}

/** Alternatives get the same key if they are the same scalar, or literals that belong in one `enum`. */
function groupKey(draft: Draft): unknown {
  const hasParts = draft[META]?.shared || draft.anyOf || draft.type === "object" || draft.type === "array";
  if (hasParts) return draft;
  const isBare = isLiteral(draft) && Object.keys(draft).length === 2;
  return isBare ? draft.type : `${isLiteral(draft)}${canonicalText({ ...draft, const: undefined })}`;
}

/** The simplest schema for a union: literals of one type become an `enum`, and one alternative needs no `anyOf`. */
export function unionDraft(alternatives: readonly Draft[]): Draft {
  // A member that could not be read has been reported, and as `{}` it would swallow the others.
  const readable = alternatives.filter((draft) => !isPlaceholder(draft));
  if (readable.length < alternatives.length) {
    const rest = readable.length > 0 ? unionDraft(readable) : PLACEHOLDER;
    // One literal that is left over would be taken for a constant.
    return isLiteral(rest) ? PLACEHOLDER : rest;
  }
  const flat = alternatives.flatMap((draft) => (isAnyOfOnly(draft) ? (draft.anyOf ?? []) : [draft]));
  const groups = groupBy(flat, groupKey);
  const members = [...groups.values()].flatMap((group): Draft[] =>
    group.some(isLiteral) ? [mergeLiterals(group)] : group.slice(0, 1),
  );
  const [only] = members;
  if (only && members.length === 1) return only;
  // The lines that explain literals move up into the description of the whole union.
  const extraLines = [...alternatives.filter(isAnyOfOnly), ...members.filter((member) => !member.description)].flatMap(
    (draft) => draft[META]?.extraLines ?? [],
  );
  const anyOf = members.map((member) => (member.description ? member : withMeta(member, { extraLines: [] })));
  return withMeta(
    { anyOf: anyOf.toSorted((a, b) => Number(a.type === "null") - Number(b.type === "null")) },
    { extraLines },
  );
}

import { pathTo } from "../../schema/pointer.js";
import { canonicalText, setOwn } from "../../support/json.js";
import { checkSpelling } from "../doc/docs.js";
import { ignoredBy, type ValueDoc } from "../doc/value-doc.js";
import { editableLocationOf, locationAt } from "../location.js";
import { internals, isInstalled, type ts } from "../typescript.js";
import { applyAnnotations, applyConstraints, type DocUse } from "./apply-doc.js";
import type { Initial } from "./constant.js";
import { type Draft, isPlaceholder, NOTES, type Notes, type Site, subjectOf, withNotes } from "./draft.js";
import { isAbsent, isNull, isUntyped, membersOf } from "./kinds.js";
import type { Written } from "./leaf.js";
import { type Reading, unresolved } from "./reading.js";

/** A parameter or a property: one key of an object in the schema. */
export interface Member {
  key: string;
  type: ts.Type;
  written: Written;
  optional: boolean;
  declaration: ts.Node | undefined;
  /** The type is no longer the declared one, as after `{ [K in keyof T]: boolean }`. */
  retyped?: boolean;
  /** Its own comments, then those it inherits. */
  docs: { doc: ValueDoc; borrowed: boolean }[];
  initial?: Initial | undefined;
}

function isIgnored(reading: Reading, uses: DocUse[], optional: boolean): boolean {
  for (const { doc, site } of uses) {
    const tag = doc.tags.find(({ name }) => name === "ignore");
    if (!tag) continue;
    if (optional) return true;
    if (isInstalled(doc.file.fileName)) continue;
    const message = `${subjectOf(site)} is required, so @ignore would leave it without a value`;
    reading.complain(
      "invalid-tag",
      { ...site, at: locationAt(doc.file, tag.position) },
      message,
      "make it optional, or remove @ignore",
    );
  }
  return false;
}

function withInitial(reading: Reading, draft: Draft, { value, at }: Initial, uses: DocUse[], site: Site): Draft {
  const tagged = draft[NOTES]?.keywords?.default;
  const isOwnTag = uses.some(({ doc, borrowed }) => !borrowed && doc.tags.some(({ name }) => name === "default"));
  if (tagged && isOwnTag && canonicalText(draft.default) !== canonicalText(value)) {
    const message = `@default says ${JSON.stringify(draft.default)}, but the initializer gives ${JSON.stringify(value)}`;
    reading.complain("invalid-tag", { ...site, at: tagged }, message, "remove the tag: the initializer is the default");
  }
  return withNotes({ ...draft, default: value }, { keywords: { ...draft[NOTES]?.keywords, default: at } });
}

/** Reads a member into `object`. One that is ignored, or that can hold nothing, is left out. */
export function addMember(reading: Reading, object: Draft, member: Member, parent: Site): void {
  const { key, type, declaration } = member;
  parent.override?.keysSeen.add(key);
  const override = parent.override?.inside.get(key);
  const docs = override ? [...override.docs.map((doc) => ({ doc, borrowed: false })), ...member.docs] : member.docs;
  const ignore: string[] = [];
  for (const { doc } of docs) ignore.push(...ignoredBy(doc.tags));
  const at = editableLocationOf(declaration);
  const site: Site = {
    path: pathTo(parent.path, key),
    at: at ?? parent.at,
    declaration: declaration ?? parent.declaration,
    ignored: [...parent.ignored, ...ignore],
    depth: parent.depth + 1,
    override: override?.inside.size ? override : undefined,
  };
  const uses = docs.map(({ doc, borrowed }): DocUse => ({ doc, site, complain: reading.complain, borrowed }));
  for (const { doc } of docs) checkSpelling(doc, site, reading.complain);

  const alternatives = membersOf(reading.checker, type);
  const optional = member.optional || override?.optional === true || alternatives.some(isAbsent);
  if (override) override.skipped = true;
  if (isIgnored(reading, uses, optional) || (optional && alternatives.every(isAbsent))) return;

  const annotation = declaration && !member.retyped ? internals.getEffectiveTypeAnnotationNode(declaration) : undefined;
  const missing = annotation && reading.unresolved.inType(annotation);
  let draft = missing ? unresolved(reading, site, missing) : reading.read(type, member.written, site);
  // The type is at fault already, and no tag can fit a placeholder.
  const isFaulty = isPlaceholder(draft);
  if (override) override.skipped = isFaulty;
  for (const use of isFaulty ? [] : uses.toReversed()) {
    if (use.doc.tags.length > 0) draft = applyAnnotations(applyConstraints([draft], use)[0] ?? draft, use);
  }
  const initial = override?.initial ?? (optional ? member.initial : undefined);
  // Without strictNullChecks, `owner: string = null` only says that the argument may be left out.
  if (initial && (initial.value !== null || alternatives.some((member) => isNull(member) || isUntyped(member))))
    draft = withInitial(reading, draft, initial, override?.initial && !override.docs.length ? [] : uses, site);

  const description = docs.find(({ doc }) => doc.description !== "")?.doc.description;
  const notes: Notes = { at, ignore: [...ignore, ...(draft[NOTES]?.ignore ?? [])] };
  if (description) notes.inheritedDescription = false;
  const property = withNotes(draft, notes);
  if (description) property.description = description;
  object.properties ??= {};
  setOwn(object.properties, key, property);
  if (optional) return;
  object.required ??= [];
  object.required.push(key);
}

import { isConstraint } from "../../../schema/keywords.js";
import { compareText, setOwn } from "../../../support/json.js";
import { ts } from "../../typescript.js";
import { childSite, type ReadContext, unsupported } from "../context.js";
import { type Draft, describeSite, META, type Site } from "../draft.js";
import { isAbsent, unionMembers } from "../kinds.js";
import type { WrittenType } from "../trace/leaf.js";
import { anchored, DECIMAL, INTEGER } from "./pattern.js";

export interface Entries {
  key: ts.Type;
  value: ts.Type;
  writtenKey: WrittenType;
  writtenValue: WrittenType;
}

function valueSite(site: Site): Site {
  return childSite(site, site.path === "" ? "*" : `${site.path}.*`);
}

function keyAlternatives(context: ReadContext, { key, writtenKey }: Entries, site: Site): Draft[] {
  const draft = context.read(key, writtenKey, { ...childSite(site, site.path), override: undefined });
  return (draft.anyOf ?? [draft]).map(
    ({ description: _description, default: _default, examples: _examples, ...rest }) => rest,
  );
}

/** Adds an index signature, or the entries of a Map, to an object's schema. */
function addEntries(context: ReadContext, draft: Draft, entries: Entries, site: Site): void {
  const keys = keyAlternatives(context, entries, site);
  if (unionMembers(context.checker, entries.value).every(isAbsent)) return;
  const value = context.read(entries.value, entries.writtenValue, valueSite(site));
  for (const { type, ...limits } of keys) {
    let isLimited = false;
    const literals = limits.enum ?? (limits.const === undefined ? undefined : [limits.const]);
    const solePattern = Object.keys(limits).join() === "pattern" ? limits.pattern : undefined;
    const pattern = type === "string" ? solePattern : anchored(type === "integer" ? INTEGER : DECIMAL);
    if (literals) {
      isLimited = true;
      draft.properties ??= {};
      for (const literal of literals) setOwn(draft.properties, String(literal), value);
    } else if (pattern !== undefined) {
      isLimited = type === "string";
      draft.patternProperties = { ...draft.patternProperties, [pattern]: value };
    } else {
      draft.additionalProperties = value;
      // `propertyNames` also applies to named properties, so it is used only when there are none.
      isLimited = Object.keys(limits).length > 0 && keys.length === 1 && !draft.properties;
      if (isLimited) draft.propertyNames = { type, ...limits };
    }
    for (const [keyword, at] of Object.entries(isLimited ? {} : (limits[META]?.keywords ?? {}))) {
      if (keyword === "type" || !isConstraint(keyword)) continue;
      const message = `@${keyword} is not applied to the keys of ${describeSite(site)}`;
      const hint = "limit the keys with one @pattern on a string type, or take a list of objects";
      context.report("unapplied-tag", { ...site, at }, message, hint, true);
    }
  }
}

export function addIndexSignatures(context: ReadContext, draft: Draft, all: Entries[], site: Site): void {
  const { checker } = context;
  const named = all.filter(({ key }) => !(key.flags & ts.TypeFlags.ESSymbolLike));
  const sorted = named.toSorted((a, b) => compareText(checker.typeToString(a.key), checker.typeToString(b.key)));
  const anyText = sorted.find(({ key }) => key.flags & ts.TypeFlags.String);
  for (const entries of sorted) {
    if (anyText && entries !== anyText && entries.value === anyText.value) continue;
    addEntries(context, draft, entries, site);
  }
}

export function readMap(context: ReadContext, entries: Entries, site: Site): Draft {
  const isText = (key: ts.Type): boolean => context.checker.isTypeAssignableTo(key, context.checker.getStringType());
  if (!isText(entries.key) || entries.key.flags & ts.TypeFlags.Any) {
    const what = "is a Map whose keys are not strings, which JSON cannot carry";
    const placeholder = unsupported(context, site, what, "use string keys, or a list of objects");
    // A result with number keys is still sent, so its values are cut down to their fields.
    if (context.side === "input") return placeholder;
    return readMap(context, { ...entries, key: context.checker.getStringType(), writtenKey: [] }, site);
  }
  const draft: Draft = { type: "object", "x-toolgen-native": "Map" };
  addEntries(context, draft, entries, site);
  if (context.side === "input") draft.additionalProperties ??= false;
  return draft;
}

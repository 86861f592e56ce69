import { compareText, setOwn } from "../../support/json.js";
import { ts } from "../typescript.js";
import type { Draft, Site } from "./draft.js";
import { isAbsent, membersOf } from "./kinds.js";
import type { Written } from "./leaf.js";
import { anchored, DECIMAL, INTEGER } from "./pattern.js";
import { below, type Reading, unsupported } from "./reading.js";

export interface Entries {
  key: ts.Type;
  value: ts.Type;
  writtenKey: Written;
  writtenValue: Written;
}

function valueSite(site: Site): Site {
  return below(site, site.path === "" ? "*" : `${site.path}.*`);
}

function keyAlternatives(reading: Reading, { key, writtenKey }: Entries, site: Site): Draft[] {
  const draft = reading.read(key, writtenKey, { ...below(site, site.path), override: undefined });
  return (draft.anyOf ?? [draft]).map(
    ({ description: _description, default: _default, examples: _examples, ...rest }) => rest,
  );
}

/** Adds an index signature, or the entries of a Map, to an object's schema. */
function addEntries(reading: Reading, draft: Draft, entries: Entries, keys: Draft[], site: Site): void {
  if (membersOf(reading.checker, entries.value).every(isAbsent)) return;
  const value = reading.read(entries.value, entries.writtenValue, valueSite(site));
  for (const { type, ...limits } of keys) {
    const literals = limits.enum ?? (limits.const === undefined ? undefined : [limits.const]);
    const isPatternOnly = Object.keys(limits).join() === "pattern";
    const pattern =
      type === "string"
        ? isPatternOnly
          ? limits.pattern
          : undefined
        : anchored(type === "integer" ? INTEGER : DECIMAL);
    if (literals) {
      draft.properties ??= {};
      for (const literal of literals) setOwn(draft.properties, String(literal), value);
    } else if (pattern !== undefined) {
      draft.patternProperties = { ...draft.patternProperties, [pattern]: value };
    } else {
      draft.additionalProperties = value;
      // `propertyNames` would bind the fixed properties too.
      if (Object.keys(limits).length > 0 && keys.length === 1 && !draft.properties)
        draft.propertyNames = { type, ...limits };
    }
  }
}

export function addIndexSignatures(reading: Reading, draft: Draft, all: Entries[], site: Site): void {
  const { checker } = reading;
  const named = all.filter(({ key }) => !(key.flags & ts.TypeFlags.ESSymbolLike));
  const sorted = named.toSorted((a, b) => compareText(checker.typeToString(a.key), checker.typeToString(b.key)));
  const anyText = sorted.find(({ key }) => key.flags & ts.TypeFlags.String);
  for (const entries of sorted) {
    if (anyText && entries !== anyText && entries.value === anyText.value) continue;
    addEntries(reading, draft, entries, keyAlternatives(reading, entries, site), site);
  }
}

export function readMap(reading: Reading, entries: Entries, site: Site): Draft {
  const isText = (key: ts.Type): boolean => reading.checker.isTypeAssignableTo(key, reading.checker.getStringType());
  if (!isText(entries.key) || entries.key.flags & ts.TypeFlags.Any) {
    return unsupported(
      reading,
      site,
      "is a Map whose keys are not strings, which JSON cannot carry",
      "use string keys, or a list of objects",
    );
  }
  const draft: Draft = { type: "object", "x-toolgen-native": "Map" };
  addEntries(reading, draft, entries, keyAlternatives(reading, entries, site), site);
  if (reading.side === "input") draft.additionalProperties ??= false;
  return draft;
}

import type { Location, Origin } from "../../../model/tool.js";
import { appendPointer } from "../../../schema/pointer.js";
import type { Schema } from "../../../schema/schema.js";
import { mapChildren, slotPointer } from "../../../schema/walk.js";
import { getOrInsert } from "../../../support/groups.js";
import { setOwn } from "../../../support/json.js";
import { merged } from "../../merged.js";
import { type Draft, expanded, expandedOnce, isAnyOfOnly, META, type SharedType } from "../draft.js";
import { isEnumNameLine } from "./describe-literal.js";
import { chooseDefinitions } from "./sharing.js";

const KEYWORD_ORDER = [
  ...["$ref", "type", "title", "description", "const", "enum", "anyOf", "format", "contentEncoding", "pattern"],
  ...["minLength", "maxLength", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf"],
  ...["prefixItems", "items", "minItems", "maxItems", "uniqueItems"],
  ...[
    "properties",
    "required",
    "propertyNames",
    "patternProperties",
    "additionalProperties",
    "minProperties",
    "maxProperties",
  ],
  ...[
    "default",
    "examples",
    "deprecated",
    "x-toolgen-native",
    "x-toolgen-omit",
    "x-toolgen-open",
    "x-toolgen-schema-default",
    "x-toolgen-computed-default",
    "x-toolgen-enforces",
    "x-toolgen-class",
  ],
];

const KEYWORD_RANKS: ReadonlyMap<string, number> = new Map(KEYWORD_ORDER.map((keyword, rank) => [keyword, rank]));

function inKeywordOrder(node: Draft): Schema {
  const ranked: string[] = [];
  for (const keyword in node) {
    const rank = KEYWORD_RANKS.get(keyword);
    if (rank !== undefined && node[keyword] !== undefined) ranked[rank] = keyword;
  }
  const schema: Schema = {};
  ranked.forEach((keyword) => {
    schema[keyword] = node[keyword];
  });
  return schema;
}

function descriptionOf({ description, [META]: meta }: Draft): string | undefined {
  if (!meta?.extraLines?.length) return description || undefined;
  const parts = [description ?? "", ...meta.extraLines].filter((part) => part !== "");
  // The lines of a list stay together, and anything else is a paragraph.
  return !description && parts.every(isEnumNameLine)
    ? undefined
    : parts.reduce((text, part) => text + (part.startsWith("- ") ? "\n" : "\n\n") + part);
}

/** The name for an entry in `$defs`. An anonymous type is named after the property that holds it. */
function baseName({ name, path }: SharedType): string {
  const text = (name ?? path.split(".").findLast((key) => key !== "*") ?? "").replace(/[^A-Za-z0-9_]/g, "");
  return text === "" ? "Value" : text.charAt(0).toUpperCase() + text.slice(1);
}

/** Turns a draft into its schema, and records in `origins` where each node below `rootPointer` came from. */
export function finish(draft: Draft, rootPointer: string, origins: Record<string, Origin>, fallback: Location): Schema {
  const root = expanded(draft);
  const chosen = chooseDefinitions(root);
  const names = new Map<SharedType, string>();
  const firstUses = new Map<SharedType, Origin>();
  const descriptions = new Map<SharedType, string>();

  const nameOf = (shared: SharedType): string =>
    getOrInsert(names, shared, () => {
      const taken = new Set(names.values());
      let name = baseName(shared);
      for (let count = 2; taken.has(name); count++) name = `${baseName(shared)}${count}`;
      return name;
    });

  const inlined = (node: Draft): Draft => {
    const shared = node[META]?.shared;
    const whole = shared && !chosen.has(shared) ? inlined(expandedOnce(node)) : node;
    if (!whole.anyOf) return whole;
    const members = whole.anyOf.map(inlined);
    const extraLines = [...members.filter(isAnyOfOnly), whole].flatMap((union) => union[META]?.extraLines ?? []);
    const anyOf = members.flatMap((member) => (isAnyOfOnly(member) ? (member.anyOf ?? []) : [member]));
    return { ...whole, anyOf, [META]: { ...whole[META], extraLines } };
  };

  const emit = (start: Draft, pointer: string, outer: Origin, isProperty: boolean): Schema => {
    const node = merged(inlined(start));
    const { shared, at, keywords, ignore = [], inheritedDescription, describedAt } = node[META] ?? {};
    const inherits = inheritedDescription || (node.description === undefined && descriptionOf(node) !== undefined);
    const { file, line, column } = at ?? outer;
    const silenced = [...(outer.ignore ?? []), ...ignore];
    const origin: Origin = silenced.length > 0 ? { file, line, column, ignore: silenced } : { file, line, column };
    if (describedAt) origin.describedAt = describedAt;
    if (at || inherits || ignore.length > 0)
      origins[pointer] = inherits ? merged(origin, { inheritedDescription: true }) : origin;
    if (keywords) for (const [keyword, place] of Object.entries(keywords)) origins[`${pointer}/${keyword}`] = place;
    if (shared) {
      node.$ref = `#/$defs/${nameOf(shared)}`;
      if (!firstUses.has(shared)) firstUses.set(shared, origin);
      // A type's own description goes into its `$defs` entry once, instead of beside every `$ref` to it.
      if (
        inheritedDescription &&
        !isProperty &&
        node.description &&
        (descriptions.get(shared) ?? node.description) === node.description
      ) {
        descriptions.set(shared, node.description);
        node.description = undefined;
      }
    }
    node.description = descriptionOf(node);
    node["x-toolgen-enforces"] = node[META]?.enforces;
    // A default that a tag gives is toolgen's to apply, even where it replaces a schema's own.
    if (keywords?.default) delete node["x-toolgen-schema-default"];
    const schema = inKeywordOrder(node);
    if (schema.type !== "object" && schema.type !== "array" && !schema.anyOf) return schema;
    return mapChildren(schema, (child, slot) =>
      emit(child, slotPointer(pointer, slot), origin, slot.keyword === "properties"),
    );
  };

  const schema = emit(root, rootPointer, fallback, false);
  const definitions = new Map<SharedType, Schema>();
  for (const [shared, name] of names) {
    const pointer = appendPointer(rootPointer, "$defs", name);
    const use = firstUses.get(shared) ?? fallback;
    origins[pointer] = { ...use, ...shared.draft?.[META]?.declaredAt };
    definitions.set(shared, emit(shared.draft ?? {}, pointer, origins[pointer], false));
  }
  for (const [shared, { type, ...rest }] of definitions) {
    const description = [descriptions.get(shared), rest.description].filter(Boolean).join("\n");
    schema.$defs ??= {};
    setOwn(schema.$defs, nameOf(shared), {
      ...(type && { type }),
      ...(description && { description }),
      ...rest,
      ...(description && { description }),
    });
  }
  return schema;
}

import { isConstraint, keywordInfo } from "../../schema/keywords.js";
import type { Schema, SchemaType, Subschema } from "../../schema/schema.js";
import { asJsonType, commonLiterals, literalsOf, typesOf } from "../../schema/types.js";
import { canonicalText, getOwn, isObject, setOwn } from "../../support/json.js";
import { Refusal, Unsatisfiable } from "./refusal.js";

const MERGE_BY_HAND = "write the combined schema out as one";

/** Only wraps the two in `allOf`. They are merged when the normaliser reaches them. */
function both(a: Subschema | undefined, b: Subschema | undefined): Subschema | undefined {
  if (a === false || b === false) return false;
  if (isObject(a) && isObject(b)) return { allOf: [a, b] };
  return isObject(a) ? a : (b ?? a);
}

function commonTypes(a: Schema, b: Schema): SchemaType[] {
  const [ofA, ofB] = [typesOf(a), typesOf(b)];
  const admits = (types: SchemaType[], type: SchemaType): boolean =>
    types.includes(type) || types.includes(asJsonType(type));
  return [...new Set([...ofA, ...ofB])].filter((type) => admits(ofA, type) && admits(ofB, type));
}

/** Each side's `additionalProperties` also governs the properties that only the other side lists. */
function commonProperties(a: Schema, b: Schema): Record<string, Schema> {
  const keys = new Set([...Object.keys(a.properties ?? {}), ...Object.keys(b.properties ?? {})]);
  const of = (side: Schema, key: string): Subschema | undefined =>
    getOwn(side.properties, key) ?? side.additionalProperties;
  return Object.fromEntries([...keys].map((key) => [key, both(of(a, key), of(b, key)) as Schema]));
}

function combine(keyword: string, a: Schema, b: Schema, pointer: string): unknown {
  const [first, second] = [a[keyword], b[keyword]];
  if (!isConstraint(keyword) || keyword === "properties" || keyword === "enum" || keyword === "const") return first;
  const { limit } = keywordInfo(keyword);
  if (limit) return (limit === "lower" ? Math.max : Math.min)(Number(first), Number(second));
  switch (keyword) {
    case "type": {
      const types = commonTypes(a, b);
      if (types.length === 0) throw new Unsatisfiable(pointer, "its parts have no type in common");
      return types;
    }
    case "required":
      return [...new Set([...(a.required ?? []), ...(b.required ?? [])])];
    case "uniqueItems":
      return first || second;
    case "items":
    case "additionalProperties":
    case "propertyNames":
      return both(first as Subschema, second as Subschema);
    case "anyOf":
      return a.anyOf?.map((member) => both(member, { anyOf: b.anyOf }));
  }
  if (canonicalText(first) === canonicalText(second)) return first;
  throw new Refusal(pointer, `two of its parts set \`${keyword}\` differently`, MERGE_BY_HAND);
}

/** Whether one side lists positions or patterns that the other side's catch-all would have to apply to. */
function crossesCatchAll(a: Schema, b: Schema): boolean {
  if (a.prefixItems !== undefined && b.items !== undefined) return true;
  return a.patternProperties !== undefined && (b.additionalProperties !== undefined || b.properties !== undefined);
}

/** One schema for the values that fit both. Where annotations differ, those of `a` stay. */
export function intersect(a: Schema, b: Schema, pointer: string): Schema {
  if (crossesCatchAll(a, b) || crossesCatchAll(b, a))
    throw new Refusal(pointer, "a tuple or patterned keys are combined with another schema", MERGE_BY_HAND);
  const merged: Schema = { ...a };
  for (const keyword of Object.keys(b))
    setOwn(merged, keyword, getOwn(a, keyword) === undefined ? b[keyword] : combine(keyword, a, b, pointer));
  if (merged.properties !== undefined) merged.properties = commonProperties(a, b);

  const values = literalsOf(a) && literalsOf(b) && commonLiterals([a, b]);
  if (values === undefined) return merged;
  if (values.length === 0) throw new Unsatisfiable(pointer, "its parts have no listed value in common");
  const { const: _const, enum: _enum, ...rest } = merged;
  return values.length === 1 ? { ...rest, const: values[0] } : { ...rest, enum: values };
}

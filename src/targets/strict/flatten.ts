import {
  findMalformed,
  hasAnyKeyword,
  isConstraint,
  keywordInfo,
  keywordsWhere,
  partition,
} from "../../schema/keywords.js";
import { modernise } from "../../schema/modernise.js";
import { appendPointer, resolveRef } from "../../schema/pointer.js";
import { isPrivate, type Schema, type SchemaType, type Subschema } from "../../schema/schema.js";
import { asJsonType, commonLiterals, literalsOf, typesOf } from "../../schema/types.js";
import { getOrInsert } from "../../support/groups.js";
import { canonicalText, getOwn, isObject, setOwn } from "../../support/json.js";
import { EXCLUSIVE, originOf } from "./marks.js";
import { CircularDefinition, Refusal, Unsatisfiable } from "./refusal.js";

const MERGE_BY_HAND = "write the combined schema out as one";

/** Only wraps the two in `allOf`. They are merged when the normaliser reaches them. */
function both(a: Subschema | undefined, b: Subschema | undefined): Subschema | undefined {
  if (a === false || b === false) return false;
  if (isObject(a) && isObject(b)) return a === b ? a : { allOf: [a, b] };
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
  if (first === second && keyword !== "type") return first;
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
function intersect(a: Schema, b: Schema, pointer: string): Schema {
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

/** Keywords that cannot stay beside a `$ref`, because they change the shape of what it refers to. */
const STRUCTURAL = keywordsWhere(({ isStructural }) => isStructural);

export function isNever(raw: unknown): boolean {
  if (!isObject(raw)) return raw === false;
  return raw.not === true || (isObject(raw.not) && Object.keys(raw.not).every(isPrivate));
}

export function resolveOrRefuse(root: Schema, ref: unknown, pointer: string): Schema {
  const target = resolveRef(root, ref);
  if (target !== undefined) return target;
  const reason = `\`$ref\` ${JSON.stringify(ref)} does not lead to a schema object in this definition`;
  throw new Refusal(pointer, reason, "put the schema under `$defs` and refer to it there");
}

/** Strict mode has no `oneOf`, so it becomes an `anyOf` that is marked as exclusive. Definitions are hoisted later. */
function withoutOneOf({ $defs: _defs, definitions: _definitions, oneOf, ...node }: Schema): Schema {
  return oneOf === undefined ? node : { ...node, allOf: [...(node.allOf ?? []), { anyOf: oneOf }], [EXCLUSIVE]: true };
}

/** `allOf` may reach one base by very many routes, so each schema is merged once. The keys are the normaliser's own copies. */
const flattened = new WeakMap<Schema, Schema>();

/** A part with its `$ref` replaced by the keywords of what it refers to. */
export function inlineRef(part: Schema, root: Schema, pointer: string, inlining: readonly Schema[] = []): Schema {
  const { $ref, ...own } = part;
  if ($ref === undefined) return part;
  const target = resolveOrRefuse(root, $ref, pointer);
  if (inlining.includes(target)) throw new CircularDefinition(pointer);
  const inside = [...inlining, target];
  return intersect(own, inlineRef(flatten(target, root, pointer, inside), root, pointer, inside), pointer);
}

/** One node's keywords with its `allOf` merged in. A `$ref` stays unless something beside it changes its shape. */
export function flatten(raw: unknown, root: Schema, at: string, inlining: readonly Schema[] = []): Schema {
  if (raw === true) return {};
  const pointer = (isObject(raw) && originOf(raw)) || at;
  if (!isObject(raw) || isNever(raw)) throw new Unsatisfiable(pointer, "it allows nothing");
  return getOrInsert(flattened, raw, () => mergeParts(raw, root, pointer, inlining));
}

function mergeParts(raw: Schema, root: Schema, pointer: string, inlining: readonly Schema[]): Schema {
  const malformed = findMalformed(raw);
  if (malformed !== undefined) {
    const reason = `the value of \`${malformed}\` is not valid JSON Schema`;
    throw new Refusal(appendPointer(pointer, malformed), reason, "correct it");
  }
  if (!hasAnyKeyword(raw, ["$ref", "allOf", "oneOf", "$defs", "definitions"])) return modernise(raw);
  const { allOf = [], ...rest } = modernise(withoutOneOf(raw));
  const [own] = partition(rest, (keyword) => keyword !== "type" || resolveRef(root, rest.$ref)?.type !== rest.type);
  if (allOf.length === 0 && own.$ref === undefined) return own;

  const parts = [own, ...allOf.map((part) => flatten(part, root, pointer, inlining))];
  const keepsRef =
    parts.filter((part) => part.$ref !== undefined).length === 1 &&
    parts.every((part) => !hasAnyKeyword(part, STRUCTURAL));
  return parts
    .map((part) => (keepsRef ? part : inlineRef(part, root, pointer, inlining)))
    .reduce((merged, part) => intersect(merged, part, pointer));
}

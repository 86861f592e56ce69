import { isConstraint, keywordInfo, partition } from "../../schema/keywords.js";
import { appendPointer, pointerSegments, refPointer } from "../../schema/pointer.js";
import { withPointerRefs } from "../../schema/references.js";
import { isPrivate, type Schema, type SchemaType } from "../../schema/schema.js";
import { asJsonType, hasType, jsonTypeOf, literalsOf, typesOf } from "../../schema/types.js";
import { mapChildren, slotPointer } from "../../schema/walk.js";
import { getOwn, isObject, type Json, setOwn } from "../../support/json.js";
import { findEmptyLoop } from "../cycles.js";
import { extendDescription } from "../words.js";
import { flatten, inlineRef, isNever, resolveOrRefuse } from "./flatten.js";
import { freeName, ORIGIN, originOf } from "./marks.js";
import { CircularDefinition, Refusal, Unsatisfiable } from "./refusal.js";

/** Merging can multiply a schema, or go on for ever. Both limits are far past what any provider takes. */
const MOST_NODES = 50_000;
const MOST_LEVELS = 300;

function withOrigins(schema: Schema, pointer: string): Schema {
  const [kept] = partition(schema, (keyword) => !isPrivate(keyword) || keyword === "x-toolgen-native");
  kept[ORIGIN] = pointer;
  return mapChildren(kept, (child, slot) => withOrigins(child, slotPointer(pointer, slot)));
}

/** The declared types, or those that the other keywords imply. None means any value. */
function impliedTypes(node: Schema): SchemaType[] {
  const listed = node.type === undefined ? literalsOf(node)?.map(jsonTypeOf) : typesOf(node);
  if (listed !== undefined) return [...new Set(listed)];
  if ((node.properties ?? node.additionalProperties ?? node.patternProperties) !== undefined) return ["object"];
  return (node.items ?? node.prefixItems) !== undefined ? ["array"] : [];
}

function isBareUnion(node: Schema): boolean {
  return node.anyOf !== undefined && Object.keys(node).every((keyword) => keyword === "anyOf" || keyword === ORIGIN);
}

/** Whether `propertyNames` alone says what the keys of a record may be. */
export function hasKeySchema({ propertyNames, patternProperties, additionalProperties }: Schema): boolean {
  return isObject(propertyNames) && patternProperties === undefined && isObject(additionalProperties);
}

class Normaliser {
  readonly #root: Schema;
  readonly #names = new Map<Schema, string>();
  readonly #takenNames = new Set<string>();
  #nodes = 0;
  #level = 0;

  constructor(input: Schema) {
    this.#root = withOrigins(withPointerRefs(input), "/input");
  }

  run(): Schema {
    const { nullable: _nullable, ...own } = this.#root;
    const flat = inlineRef(flatten(own, this.#root, "/input"), this.#root, "/input");
    // At the top, an object without properties is a tool without arguments rather than a free-form value.
    const root = this.#node({ type: "object", ...flat, additionalProperties: flat.additionalProperties ?? false }, "");
    if (root.type !== "object" || literalsOf(root) !== undefined)
      throw new Refusal("/input", "the arguments are not one object", "make them one object");
    const definitions: Record<string, Schema> = {};
    // The map grows as definitions refer to further ones.
    for (const [target, name] of this.#names) setOwn(definitions, name, this.#node(target, "/input"));
    if (this.#names.size === 0) return root;
    const whole = { ...root, $defs: definitions };
    const loop = findEmptyLoop(whole);
    if (loop !== undefined) throw new CircularDefinition(originOf(loop) ?? "/input");
    return whole;
  }

  #node(raw: unknown, at: string): Schema {
    if (++this.#nodes > MOST_NODES || this.#level > MOST_LEVELS)
      throw new Refusal("/input", "it is too large, or grows without end as its parts are merged", "simplify it");
    this.#level++;
    try {
      const flat = flatten(raw, this.#root, at);
      const pointer = originOf(flat) ?? at;
      return this.#flat(originOf(flat) === undefined ? { ...flat, [ORIGIN]: pointer } : flat, pointer);
    } finally {
      this.#level--;
    }
  }

  #flat(node: Schema, pointer: string): Schema {
    if ((node.$dynamicRef ?? node.$recursiveRef) !== undefined)
      throw new Refusal(pointer, "it uses a dynamic reference", "use `$ref`");
    if (node.$ref !== undefined) return { ...node, $ref: this.#hoist(node.$ref, pointer) };
    const types = impliedTypes(node);
    if (node.anyOf === undefined && types.length <= 1) return types[0] ? this.#typed(node, types[0], pointer) : node;

    const [{ anyOf, ...shared }, annotations] = partition(node, isConstraint);
    const members = anyOf
      ? anyOf.map((member) => (Object.keys(shared).length === 0 ? member : { allOf: [member, shared] }))
      : types.map((type) => ({ ...shared, type }));
    return this.#union(members, annotations, pointer);
  }

  /** Moves the target of a `$ref` into `$defs`, since a pointer to any other place breaks when that is encoded. */
  #hoist(ref: string, pointer: string): string {
    const target = resolveOrRefuse(this.#root, ref, pointer);
    if (target === this.#root) return "#";
    let name = this.#names.get(target);
    if (name === undefined) {
      const last = pointerSegments(refPointer(ref) ?? "").at(-1) || "Type";
      name = freeName(last.replace(/[^\w.$-]/g, "_"), (candidate) => this.#takenNames.has(candidate));
      this.#names.set(target, name);
      this.#takenNames.add(name);
    }
    return `#/$defs/${name}`;
  }

  #union(raws: readonly unknown[], annotations: Schema, pointer: string): Schema {
    const members = raws.flatMap((raw) => {
      try {
        const member = this.#node(raw, pointer);
        return isBareUnion(member) ? (member.anyOf ?? []) : [member];
      } catch (error) {
        if (error instanceof Unsatisfiable) return [];
        throw error;
      }
    });
    const nulls = members.filter(({ type }) => type === "null");
    const anyOf = [...members.filter(({ type }) => type !== "null"), ...nulls.slice(0, 1)];
    const [only] = anyOf;
    if (only === undefined) throw new Unsatisfiable(pointer, "none fits any of its alternatives");
    if (anyOf.length > 1) return { anyOf, ...annotations };
    const description = extendDescription(annotations.description, [only.description ?? ""]);
    return { ...only, ...annotations, description };
  }

  #typed(untyped: Schema, type: SchemaType, pointer: string): Schema {
    const isKept = (keyword: string): boolean =>
      type === "null" ? !isConstraint(keyword) : [undefined, asJsonType(type)].includes(keywordInfo(keyword).type);
    const node: Schema = Object.assign({ type }, partition(untyped, isKept)[0], { type });
    const fits = (value: Json): boolean => hasType(value, type);
    if (literalsOf(untyped)?.some(fits) === false)
      throw new Unsatisfiable(pointer, `none of its listed values has the type ${type}`);
    if (node.enum !== undefined) node.enum = node.enum.filter(fits);
    if (type === "array") return this.#array(node, pointer);
    return type === "object" ? this.#object(node, pointer) : node;
  }

  #array(node: Schema, pointer: string): Schema {
    const prefixItems = node.prefixItems?.map((item) => this.#node(item, pointer));
    const items = this.#node(isNever(node.items) ? true : (node.items ?? true), pointer);
    const array: Schema = { ...node, items, prefixItems: prefixItems?.length ? prefixItems : undefined };
    if (isNever(node.items)) array.maxItems = Math.min(node.maxItems ?? Infinity, prefixItems?.length ?? 0);
    return array;
  }

  #object(node: Schema, pointer: string): Schema {
    const { unevaluatedProperties, ...object } = node;
    const listed = { ...node.properties };
    const declared = node.additionalProperties ?? unevaluatedProperties;
    for (const key of node.required ?? []) {
      if (getOwn(listed, key) !== undefined) continue;
      const reason = `\`required\` names ${JSON.stringify(key)}, which is not declared`;
      if (!declared) throw new Refusal(appendPointer(pointer, "required"), reason, "add it to `properties`");
      setOwn(listed, key, declared as Schema);
    }
    const each = (map: Record<string, Schema>, required: readonly string[] = []): Record<string, Schema> =>
      Object.fromEntries(
        Object.entries(map)
          .filter(([key, raw]) => !isNever(raw) || required.includes(key))
          .map(([key, raw]) => [key, this.#node(raw, pointer)]),
      );
    // An object that lists its keys and says nothing of others is meant to have no others.
    const others = declared ?? (Object.keys(listed).length === 0 && node.patternProperties === undefined);
    if (hasKeySchema({ ...node, additionalProperties: isNever(others) ? false : {} }))
      object.propertyNames = this.#node({ allOf: [{ type: "string" }, node.propertyNames] }, pointer);
    return {
      ...object,
      properties: each(listed, node.required),
      patternProperties: node.patternProperties && each(node.patternProperties),
      additionalProperties: isNever(others) ? false : this.#node(isObject(others) ? others : true, pointer),
    };
  }
}

/**
 * Any schema in the few forms that the strict encoding knows: a `$ref` to the root or into `$defs`, a bare `anyOf`,
 * a node of one type, or a node of no type. Each remembers its origin. Throws a Refusal where that cannot be done.
 */
export function normalise(input: Schema): Schema {
  return new Normaliser(input).run();
}

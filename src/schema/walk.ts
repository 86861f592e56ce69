import { isObject, setOwn } from "../support/json.js";
import { appendPointer } from "./pointer.js";
import type { Schema } from "./schema.js";

const MAP_KEYWORDS = new Set(["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"]);
const CHILD_KEYWORDS = new Set([
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames"],
  ...["anyOf", "oneOf", "allOf", "not", "if", "then", "else"],
]);

/** Where a schema sits in its parent: under `keyword`, and at `key` when that holds a map or a list. */
export interface Slot {
  keyword: string;
  key?: string | number;
}

export interface Visit extends Partial<Slot> {
  schema: Schema;
  pointer: string;
  parent?: Visit;
}

/** A copy of `schema` with each direct subschema replaced. Booleans and malformed values are kept as they are. */
export function mapChildren(schema: Schema, replace: (child: Schema, slot: Slot) => Schema): Schema {
  const copy: Schema = { ...schema };
  const at = (child: unknown, slot: Slot): unknown => (isObject(child) ? replace(child, slot) : child);
  for (const keyword of Object.keys(schema)) {
    const value = schema[keyword];
    if (CHILD_KEYWORDS.has(keyword)) {
      copy[keyword] = Array.isArray(value)
        ? value.map((child, key) => at(child, { keyword, key }))
        : at(value, { keyword });
    } else if (MAP_KEYWORDS.has(keyword) && isObject(value)) {
      const children: Record<string, unknown> = {};
      for (const key of Object.keys(value)) setOwn(children, key, at(value[key], { keyword, key }));
      copy[keyword] = children;
    }
  }
  return copy;
}

export function forEachChild(schema: Schema, visit: (child: Schema, slot: Slot) => void): void {
  for (const keyword of Object.keys(schema)) {
    const value = schema[keyword];
    if (CHILD_KEYWORDS.has(keyword)) {
      if (isObject(value)) visit(value, { keyword });
      if (!Array.isArray(value)) continue;
      for (const [key, child] of value.entries()) if (isObject(child)) visit(child, { keyword, key });
    } else if (MAP_KEYWORDS.has(keyword) && isObject(value)) {
      for (const key of Object.keys(value)) if (isObject(value[key])) visit(value[key], { keyword, key });
    }
  }
}

export function slotPointer(parent: string, { keyword, key }: Slot): string {
  return key === undefined ? appendPointer(parent, keyword) : appendPointer(parent, keyword, key);
}

/** Visits every node once, parents first. It enters `$defs` and does not follow `$ref`. */
export function walkSchema(root: Schema, rootPointer: string, visit: (node: Visit) => void): void {
  const enter = (node: Visit): void => {
    visit(node);
    forEachChild(node.schema, (schema, slot) =>
      enter({ schema, pointer: slotPointer(node.pointer, slot), parent: node, ...slot }),
    );
  };
  enter({ schema: root, pointer: rootPointer });
}

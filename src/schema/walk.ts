import { isObject, setOwn } from "../support/json.js";
import { keywordInfo, partition } from "./keywords.js";
import { appendPointer } from "./pointer.js";
import { isPrivate, type Schema } from "./schema.js";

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

/** Visits each direct subschema. Booleans and malformed values are passed over. */
export function forEachChild(schema: Schema, visit: (child: Schema, slot: Slot) => void): void {
  for (const keyword of Object.keys(schema)) {
    const { holds } = keywordInfo(keyword);
    const value = schema[keyword];
    if (holds === undefined) continue;
    if (Array.isArray(value) && holds !== "map") {
      for (const [key, child] of value.entries()) if (isObject(child)) visit(child, { keyword, key });
    } else if (isObject(value) && holds === "map") {
      for (const key of Object.keys(value)) if (isObject(value[key])) visit(value[key], { keyword, key });
    } else if (isObject(value)) visit(value, { keyword });
  }
}

/** A copy of `schema` with each direct subschema replaced. */
export function mapChildren(schema: Schema, replace: (child: Schema, slot: Slot) => Schema): Schema {
  const copy: Schema = { ...schema };
  forEachChild(schema, (child, slot) => {
    const { keyword, key } = slot;
    const holder = schema[keyword] as object;
    if (key !== undefined && copy[keyword] === holder)
      copy[keyword] = Array.isArray(holder) ? [...holder] : { ...holder };
    setOwn(key === undefined ? copy : (copy[keyword] as Schema), String(key ?? keyword), replace(child, slot));
  });
  return copy;
}

export function withoutPrivateKeys(schema: Schema): Schema {
  return mapChildren(partition(schema, isPrivate)[1], withoutPrivateKeys);
}

export function slotPointer(parent: string, { keyword, key }: Slot): string {
  return key === undefined ? appendPointer(parent, keyword) : appendPointer(parent, keyword, key);
}

/** Every node once, parents first. It enters `$defs` and does not follow `$ref`. */
export function schemaNodes(root: Schema, rootPointer = ""): Visit[] {
  const nodes: Visit[] = [];
  walkSchema(root, rootPointer, (node) => nodes.push(node));
  return nodes;
}

export function walkSchema(root: Schema, rootPointer: string, visit: (node: Visit) => void): void {
  const enter = (node: Visit): void => {
    visit(node);
    forEachChild(node.schema, (schema, slot) =>
      enter({ schema, pointer: slotPointer(node.pointer, slot), parent: node, ...slot }),
    );
  };
  enter({ schema: root, pointer: rootPointer });
}

import { COMBINATORS, partition } from "../schema/keywords.js";
import { propertiesOf } from "../schema/members.js";
import { partsOf } from "../schema/parts.js";
import type { Schema } from "../schema/schema.js";
import { mapChildren, schemaNodes, slotPointer } from "../schema/walk.js";
import { normalise } from "../targets/strict/normalise.js";
import { Refusal } from "../targets/strict/refusal.js";

/** A required key that is not declared may hold anything. */
function withRequiredDeclared(schema: Schema): Schema {
  const copy = mapChildren(schema, withRequiredDeclared);
  const isAlone = copy.type === "object" && copy.$ref === undefined && !COMBINATORS.some((keyword) => keyword in copy);
  if (!isAlone || !Array.isArray(copy.required) || copy.additionalProperties !== undefined) return copy;
  const properties = propertiesOf(copy);
  const missing = copy.required.filter((key) => !Object.hasOwn(properties, key)).map((key) => [key, {}]);
  return { ...copy, properties: { ...properties, ...Object.fromEntries(missing) } };
}

/** The root as one object: of a choice between objects, all the properties. */
function asOneObject(root: Schema): Schema {
  const properties = Object.fromEntries(partsOf(root, root).flatMap((part) => Object.entries(propertiesOf(part))));
  const required = Array.isArray(root.required) ? root.required.filter((key) => Object.hasOwn(properties, key)) : [];
  return { ...partition(root, (keyword) => /^(?:\$defs|definitions)$/.test(keyword))[0], properties, required };
}

function without(schema: Schema, pointer: string, lost: string): Schema {
  return pointer === lost ? {} : mapChildren(schema, (child, slot) => without(child, slotPointer(pointer, slot), lost));
}

/** A schema in the few forms of `normalise`. A part that has no such form takes any value. */
export function simplify(schema: Schema): Schema {
  let root = withRequiredDeclared(schema);
  const tried = new Set<string>();
  for (;;) {
    try {
      return normalise(root);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const around = schemaNodes(root, "/input").filter(({ pointer }) => `${error.pointer}/`.startsWith(`${pointer}/`));
      const lost = around.findLast(({ pointer }) => !tried.has(pointer))?.pointer;
      if (lost === undefined) return normalise({});
      tried.add(lost);
      root = lost === "/input" ? asOneObject(root) : without(root, "/input", lost);
    }
  }
}

import { getOrInsert } from "../support/groups.js";
import { isBoolean, isNumber } from "../support/json.js";
import { hasAnyKeyword, isConstraint, partition } from "./keywords.js";
import { isSchema, type Schema } from "./schema.js";

const EXCLUSIVE_FLAGS = { exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" };
/** These can refuse null, and have no list that it could be added to. */
const CLOSED_TO_NULL = ["const", "$ref", "oneOf", "allOf", "not", "if"];

const modernised = new WeakMap<Schema, Schema>();

/** Allows null besides whatever the node allows, in place where possible, so that subschemas keep their pointers. */
function orNull(node: Schema): Schema {
  const { type, enum: values, anyOf } = node;
  if (hasAnyKeyword(node, CLOSED_TO_NULL) || (type ?? values ?? anyOf) === undefined) {
    const [constraints, rest] = partition(node, isConstraint);
    return Object.keys(constraints).length === 0 ? node : { anyOf: [constraints, { type: "null" }], ...rest };
  }
  if (type !== undefined && ![type].flat().includes("null")) node.type = [type, "null" as const].flat();
  if (Array.isArray(values) && !values.includes(null)) node.enum = [...values, null];
  if (Array.isArray(anyOf)) node.anyOf = [...anyOf, { type: "null" }];
  return node;
}

function rewriteOldForms({ nullable, additionalItems, ...node }: Schema): Schema {
  if (Array.isArray(node.items)) {
    node.prefixItems = node.items;
    if (isSchema(additionalItems)) node.items = additionalItems as Schema;
    else delete node.items;
  }
  for (const [flag, bound] of Object.entries(EXCLUSIVE_FLAGS)) {
    if (node[flag] === true && isNumber(node[bound])) {
      node[flag] = node[bound];
      delete node[bound];
    } else if (isBoolean(node[flag])) delete node[flag];
  }
  return nullable === true ? orNull(node) : node;
}

/**
 * One node in the forms of 2020-12: without OpenAPI's `nullable`, draft 7's list under `items` or draft 4's exclusive
 * flags. It leaves subschemas alone, so call it on entering each node. A node that has no such form is returned itself.
 */
export function modernise(schema: Schema): Schema {
  const { nullable, items, additionalItems, exclusiveMinimum, exclusiveMaximum } = schema;
  const hasFlag = nullable !== undefined || isBoolean(exclusiveMinimum) || isBoolean(exclusiveMaximum);
  const isOld = hasFlag || Array.isArray(items) || additionalItems !== undefined;
  return isOld ? getOrInsert(modernised, schema, () => rewriteOldForms(schema)) : schema;
}

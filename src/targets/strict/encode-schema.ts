import { isConstraint, partition } from "../../schema/keywords.js";
import type { Schema } from "../../schema/schema.js";
import { declaresType, literalsOf } from "../../schema/types.js";
import { getOwn, isObject, setOwn } from "../../support/json.js";
import { allInWords } from "../words.js";
import type { StrictDialect } from "./dialect.js";
import {
  acceptsNull,
  alternativesOf,
  closedObject,
  DEFAULT,
  ENCODING,
  type Encoding,
  EXAMPLES,
  EXCLUSIVE,
  freeName,
  NOTES,
  OMITTABLE,
  ORIGIN,
  originOf,
  TUPLE_REST,
  wrapper,
} from "./marks.js";
import { hasKeySchema } from "./normalise.js";

interface EncodingContext {
  /** The normalised schema. */
  root: Schema;
  dialect: StrictDialect;
}

const EXTRAS_KEY = "other_properties";
const OBJECT_SHAPE = ["type", "properties", "required", "additionalProperties", "patternProperties"];

function travelsAsText(node: Schema): boolean {
  if (node.type === undefined) return true;
  return (node.type === "object" || node.type === "array") && literalsOf(node) !== undefined;
}

function hasOpenKeys(node: Schema): boolean {
  return isObject(node.additionalProperties) || Object.keys(node.patternProperties ?? {}).length > 0;
}

function changesShape(node: Schema): boolean {
  return travelsAsText(node) || node.prefixItems !== undefined || hasOpenKeys(node);
}

/**
 * Replaces `node` with `shape`, keeping its annotations. Constraints that are not `absorbed` by the new shape move into
 * the description. They are still enforced, once the value has been turned back into its declared form.
 */
function standIn(node: Schema, shape: Schema, absorbed: readonly string[]): Schema {
  const [, left] = partition(node, (keyword) => absorbed.includes(keyword) || keyword === "x-toolgen-native");
  const [constraints, annotations] = partition(left, isConstraint);
  return { ...shape, ...annotations, [NOTES]: allInWords(constraints) };
}

function encodeOptional(node: Schema, context: EncodingContext): Schema {
  const nullable = acceptsNull(node, context.root);
  // Where null is no value of the type, `default: null` says only that the property may be left out.
  const isEmptyDefault = node.default === null && !nullable && declaresType(node);
  const encoded = encode(isEmptyDefault ? { ...node, default: undefined } : node, context);
  if (!context.dialect.requiresEveryProperty) return encoded;
  // Leaving it out gives null too, so there is nothing to tell apart.
  if (nullable && node.default === null) return encoded;

  const ofValue = [ENCODING, NOTES, EXCLUSIVE, "x-toolgen-native"];
  const [own, annotations] = partition(encoded, (keyword) => isConstraint(keyword) || ofValue.includes(keyword));
  const value: Schema = { ...own, [ORIGIN]: originOf(node) };
  const members = nullable ? [wrapper("value", value)] : (value.anyOf ?? [value]);
  const exclusive = !nullable && value[EXCLUSIVE];
  return { anyOf: [...members, { type: "null" }], ...annotations, [OMITTABLE]: true, [EXCLUSIVE]: exclusive };
}

function encodeMembers(
  members: [string, Schema][],
  isRequired: (key: string) => boolean,
  context: EncodingContext,
): Schema {
  const properties = Object.fromEntries(
    members.map(([key, member]) => [key, isRequired(key) ? encode(member, context) : encodeOptional(member, context)]),
  );
  const object = closedObject(properties);
  return context.dialect.requiresEveryProperty ? object : { ...object, required: object.required?.filter(isRequired) };
}

function addRequired(object: Schema, key: string, member: Schema): void {
  setOwn(object.properties ?? {}, key, member);
  object.required?.push(key);
}

function encodeEntries(node: Schema, encoding: Encoding, context: EncodingContext): Schema {
  const entry = (key: Schema, value: Schema): Schema => closedObject({ key, value: encode(value, context) });
  const entries = Object.entries(node.patternProperties ?? {}).map(([pattern, value]) =>
    entry({ type: "string", pattern }, value),
  );
  const key: Schema =
    node.propertyNames && hasKeySchema(node) ? encode(node.propertyNames, context) : { type: "string" };
  if (isObject(node.additionalProperties)) entries.push(entry(key, node.additionalProperties));
  const items = entries.length === 1 ? entries[0] : { anyOf: entries };
  return { type: "array", items, [ENCODING]: encoding, [ORIGIN]: originOf(node) };
}

function encodeObject(node: Schema, context: EncodingContext): Schema {
  const members = Object.entries(node.properties ?? {});
  const absorbed = hasKeySchema(node) ? [...OBJECT_SHAPE, "propertyNames"] : OBJECT_SHAPE;
  if (hasOpenKeys(node) && members.length === 0 && originOf(node) !== originOf(context.root)) {
    const list = {
      ...encodeEntries(node, "entries", context),
      minItems: node.minProperties,
      maxItems: node.maxProperties,
    };
    return standIn(node, list as Schema, [...absorbed, "minProperties", "maxProperties"]);
  }
  const required = new Set(node.required);
  const object = encodeMembers(members, (key) => required.has(key), context);
  if (hasOpenKeys(node)) {
    const key = freeName(EXTRAS_KEY, (name) => getOwn(node.properties, name) !== undefined);
    addRequired(object, key, encodeEntries(node, "extras", context));
  }
  return standIn(node, object, absorbed);
}

function encodeTuple(node: Schema, positions: readonly Schema[], context: EncodingContext): Schema {
  const { minItems = 0, maxItems = Infinity } = node;
  const members = positions.slice(0, maxItems).map((position, at): [string, Schema] => [String(at), position]);
  const object = encodeMembers(members, (key) => Number(key) < minItems, context);
  if (maxItems > positions.length) {
    addRequired(object, TUPLE_REST, {
      type: "array",
      items: encode(node.items ?? {}, context),
      minItems: minItems > positions.length ? minItems - positions.length : undefined,
      maxItems: maxItems < Infinity ? maxItems - positions.length : undefined,
    });
  }
  return standIn(node, { ...object, [ENCODING]: "tuple" }, ["type", "prefixItems", "items", "minItems", "maxItems"]);
}

function encodeShape(node: Schema, context: EncodingContext): Schema {
  if (node.$ref !== undefined)
    return alternativesOf(node, context.root).some(changesShape) ? standIn(node, { $ref: node.$ref }, ["$ref"]) : node;
  if (node.anyOf !== undefined) return { ...node, anyOf: node.anyOf.map((member) => encode(member, context)) };
  if (travelsAsText(node)) return standIn(node, { type: "string", [ENCODING]: "json" }, [...OBJECT_SHAPE, "items"]);
  if (node.type === "object") return encodeObject(node, context);
  if (node.prefixItems !== undefined) return encodeTuple(node, node.prefixItems, context);
  return node.items === undefined ? node : { ...node, items: encode(node.items, context) };
}

function encode(node: Schema, context: EncodingContext): Schema {
  const [values, encoded] = partition(encodeShape(node, context), (key) => key === "default" || key === "examples");
  if (values.default !== undefined) encoded[DEFAULT] = values.default;
  if (values.examples !== undefined) encoded[EXAMPLES] = values.examples;
  return encoded;
}

/** Rewrites a normalised schema in the shapes that a dialect takes. It keeps every constraint, and marks what it changed. */
export function encodeSchema(root: Schema, dialect: StrictDialect): Schema {
  const context = { root, dialect };
  const { $defs, ...own } = root;
  const encoded = encode(own, context);
  if ($defs === undefined) return encoded;
  const definitions = Object.entries($defs).map(([name, node]) => [name, encode(node, context)]);
  return { ...encoded, $defs: Object.fromEntries(definitions) };
}

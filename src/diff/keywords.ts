import { isSchema, isSchemaList, isSchemaMap, isSchemaType, type Schema } from "../schema/schema.js";
import { isNumber, isText } from "../support/json.js";

const isFlag = (value: unknown): boolean => typeof value === "boolean";

function isPattern(value: unknown): boolean {
  try {
    return typeof value === "string" && Boolean(new RegExp(value, "u"));
  } catch {
    return false;
  }
}

/** The keywords that the comparison reasons about, each with the form that its value must have. */
const UNDERSTOOD = new Map<string, (value: unknown) => boolean>(
  Object.entries({
    type: (value: unknown) => [value].flat().every(isSchemaType),
    nullable: isFlag,
    const: () => true,
    enum: Array.isArray,
    minimum: isNumber,
    maximum: isNumber,
    exclusiveMinimum: isNumber,
    exclusiveMaximum: isNumber,
    multipleOf: (value: unknown) => typeof value === "number" && value > 0,
    minLength: isNumber,
    maxLength: isNumber,
    pattern: isPattern,
    format: isText,
    contentEncoding: isText,
    prefixItems: isSchemaList,
    items: (value: unknown) => isSchema(value) || isSchemaList(value),
    additionalItems: isSchema,
    minItems: isNumber,
    maxItems: isNumber,
    uniqueItems: isFlag,
    properties: isSchemaMap,
    required: (value: unknown) => Array.isArray(value) && value.every(isText),
    patternProperties: (value: unknown) => isSchemaMap(value) && Object.keys(value as object).every(isPattern),
    additionalProperties: isSchema,
    propertyNames: isSchema,
    minProperties: isNumber,
    maxProperties: isNumber,
    anyOf: isSchemaList,
    oneOf: isSchemaList,
    allOf: isSchemaList,
    $ref: isText,
  }),
);

/** Keywords that refuse values in ways that can only be compared for equality. Those of one group work together. */
const OPAQUE_GROUPS = [
  ["not"],
  ["if", "then", "else"],
  ["contains", "minContains", "maxContains"],
  ["dependentRequired"],
  ["dependentSchemas"],
  ["dependencies"],
  ["$dynamicRef"],
  ["$recursiveRef"],
];
/** What these refuse depends on every other keyword of their node. */
const WHOLE_NODE = ["unevaluatedProperties", "unevaluatedItems"];
const BOOKKEEPING = ["$schema", "$id", "$anchor", "$dynamicAnchor", "$defs", "definitions"];
const NOT_NOTES = new Set([...UNDERSTOOD.keys(), ...OPAQUE_GROUPS.flat(), ...WHOLE_NODE, ...BOOKKEEPING]);

/** Whether a keyword only tells the reader something, as `description` and `default` do. */
export function isNote(keyword: string): boolean {
  return !NOT_NOTES.has(keyword);
}

/** Splits a node into the keywords that can be reasoned about and, by keyword, the fragments that cannot. */
export function splitKeywords(schema: Schema): { plain: Schema; opaque: [keyword: string, fragment: Schema][] } {
  const plain: Schema = {};
  const opaque: [string, Schema][] = [];
  for (const [keyword, value] of Object.entries(schema)) {
    const isWellFormed = UNDERSTOOD.get(keyword)?.(value);
    if (isWellFormed) plain[keyword] = value;
    else if (isWellFormed === false) opaque.push([keyword, { [keyword]: value }]);
    else if (WHOLE_NODE.includes(keyword)) opaque.push([keyword, schema]);
  }
  for (const group of OPAQUE_GROUPS) {
    const present = group.filter((keyword) => keyword in schema);
    if (present[0]) opaque.push([present[0], Object.fromEntries(present.map((keyword) => [keyword, schema[keyword]]))]);
  }
  return { plain, opaque };
}

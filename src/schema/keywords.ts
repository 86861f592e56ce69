import { getOwn, isNumber, isText, setOwn } from "../support/json.js";
import { isSchema, isSchemaList, isSchemaMap, isSchemaType, type Schema, type SchemaType } from "./schema.js";

const KEYWORDS_OF_TYPE = {
  number: ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
  string: ["minLength", "maxLength", "pattern", "contentEncoding", "contentMediaType", "contentSchema"],
  array: [
    ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "minItems", "maxItems", "uniqueItems"],
    ...["contains", "minContains", "maxContains"],
  ],
  object: [
    ...["properties", "required", "additionalProperties", "patternProperties", "unevaluatedProperties"],
    ...["propertyNames", "minProperties", "maxProperties", "dependentRequired", "dependentSchemas", "dependencies"],
  ],
};

const TYPE_OF_KEYWORD = new Map(
  Object.entries(KEYWORDS_OF_TYPE).flatMap(([type, keywords]) => keywords.map((keyword) => [keyword, type])),
);

const FOR_ANY_TYPE = new Set([
  ...["type", "enum", "const", "format", "$ref", "$dynamicRef", "$recursiveRef"],
  ...["anyOf", "oneOf", "allOf", "not", "if", "then", "else"],
]);

/** Whether a keyword narrows what a value may be. All others are annotations. */
export function isConstraint(keyword: string): boolean {
  return FOR_ANY_TYPE.has(keyword) || TYPE_OF_KEYWORD.has(keyword);
}

export function appliesTo(keyword: string, type: SchemaType): boolean {
  const owner = TYPE_OF_KEYWORD.get(keyword);
  return owner === undefined || owner === (type === "integer" ? "number" : type);
}

/** The keywords that pass the test, and the rest. */
export function partition(schema: Schema, test: (keyword: string) => boolean): [Schema, Schema] {
  const passed: Schema = {};
  const rest: Schema = {};
  for (const keyword of Object.keys(schema)) {
    const value = schema[keyword];
    if (value !== undefined) setOwn(test(keyword) ? passed : rest, keyword, value);
  }
  return [passed, rest];
}

/** The values of `const` or `enum`. */
export function literalsOf(schema: Schema): Schema["enum"] {
  return schema.const === undefined ? schema.enum : [schema.const];
}

type Test = (value: unknown) => boolean;

const isFilled: Test = (value) => Array.isArray(value) && value.length > 0;

function each(keywords: readonly string[], test: Test): Record<string, Test> {
  return Object.fromEntries(keywords.map((keyword) => [keyword, test]));
}

const SHAPES: Record<string, Test> = {
  ...each(["title", "description", "pattern", "format", "$ref"], isText),
  ...each([...KEYWORDS_OF_TYPE.number, "minLength", "maxLength", "minItems", "maxItems"], isNumber),
  ...each(["minProperties", "maxProperties"], isNumber),
  ...each(["properties", "patternProperties", "$defs", "definitions"], isSchemaMap),
  ...each(["additionalProperties", "additionalItems", "propertyNames"], isSchema),
  ...each(["anyOf", "oneOf", "allOf"], (value) => isFilled(value) && isSchemaList(value)),
  type: (value) => isSchemaType(value) || (isFilled(value) && [value].flat().every(isSchemaType)),
  enum: isFilled,
  required: (value) => Array.isArray(value) && value.every(isText),
  prefixItems: isSchemaList,
  items: (value) => isSchema(value) || isSchemaList(value),
};

/** A keyword whose value is not of the kind that JSON Schema defines for it. */
export function findMalformed(schema: Schema): string | undefined {
  return Object.keys(schema).find(
    (keyword) => schema[keyword] !== undefined && getOwn(SHAPES, keyword)?.(schema[keyword]) === false,
  );
}

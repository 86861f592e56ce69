import { keywordsWhere } from "../schema/keywords.js";
import { modernise } from "../schema/modernise.js";
import type { Schema, SchemaType } from "../schema/schema.js";
import { mapChildren } from "../schema/walk.js";
import { quote } from "../support/quote.js";

const COUNTS = keywordsWhere(({ type, limit }) => limit && type !== "number");
const KEYWORDS = new Set([
  ...["type", "nullable", "format", "title", "description", "default", "example", "enum", "anyOf", "items"],
  ...["properties", "required", "propertyOrdering", "pattern", "minimum", "maximum", ...COUNTS],
]);

const camelCase = (keyword: string): string =>
  keyword.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());

/** The JSON Schema that a schema in the OpenAPI subset means. */
export function fromOpenApi(schema: Schema): Schema {
  const plain = mapChildren(schema, fromOpenApi);
  if (typeof plain.type === "string") plain.type = plain.type.toLowerCase() as SchemaType;
  for (const keyword of COUNTS) {
    if (typeof plain[keyword] === "string" && /^\d+$/.test(plain[keyword])) plain[keyword] = Number(plain[keyword]);
  }
  // The subset's enums hold only strings, so it writes numbers that way too.
  if (Array.isArray(plain.enum) && (plain.type === "integer" || plain.type === "number")) {
    plain.enum = plain.enum.map((value) =>
      typeof value === "string" && /^-?\d+(?:\.\d+)?$/.test(value) ? Number(value) : value,
    );
  }
  return modernise(plain);
}

/** What one node, as written, uses beyond the subset: each keyword, with its fault in words. */
export function* beyondOpenApi(schema: Schema): Generator<[keyword: string, what: string]> {
  for (const keyword of Object.keys(schema)) if (!KEYWORDS.has(camelCase(keyword))) yield [keyword, quote(keyword)];
  if (Array.isArray(schema.type)) yield ["type", "a list of types"];
  if (Array.isArray(schema.enum) && schema.enum.some((value) => typeof value !== "string" || value === "")) {
    yield ["enum", "an enum of anything but non-empty strings"];
  }
}
